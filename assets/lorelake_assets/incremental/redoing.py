"""Redoes one step for the sources whose input, settings or code changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import itemgetter

import polars as pl

from lorelake_assets.incremental.buckets import BUCKET
from lorelake_assets.incremental.jobs import Job, Output, Result, compute_result, pack
from lorelake_assets.incremental.plan import Plan, is_among
from lorelake_assets.incremental.run import Run
from lorelake_assets.incremental.step import Attachments, SourceStep
from lorelake_assets.library.identity import LibraryFile
from lorelake_assets.library.scan import NOUNS
from lorelake_core.workers.jobs import Failure, perform
from lorelake_io.writer import Batches, Commit, Dropped, SourceRows
from lorelake_sql import Query
from lorelake_warehouse.arrow import split_by_source
from lorelake_warehouse.connection import fetch, open_database
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.segments import SEGMENT_BYTES, LedgerEntry

MAX_BATCH_SOURCES = 2000


def chosen_tasks(step: SourceStep, plan: Plan, run: Run) -> pl.DataFrame:
    """The stale tasks that this run is to compute."""
    stale = plan.stale(step)
    if step.is_partitioned:
        stale = stale.filter(BUCKET.is_in(list(run.buckets)))
    return stale if run.only is None else stale.filter(is_among(run.only))


def redo_stale(step: SourceStep, run: Run) -> Batches:
    plan = run.plan()
    yield from _redo(step, plan, run)
    if (before := plan.attachments(step)).is_provisional:
        yield Commit()
        plan = run.plan()
        changed = {source_id for source_id, _ in before.digests.items() ^ plan.attachments(step).digests.items()}
        yield from _redo(step, plan, replace(run, only=changed))


def _redo(step: SourceStep, plan: Plan, run: Run) -> Batches:
    yield Dropped(plan.obsolete(step)["source_id"].to_list())
    tasks = chosen_tasks(step, plan, run)
    if tasks.is_empty():
        return
    kinds = tasks["kind"]
    run.progress.start(step.name, step.activity, {NOUNS[kind]: int((kinds == kind).sum()) for kind in step.compute})
    digests = dict(tasks["source_id", "wanted_digest"].rows())
    for source_id, file, result in _results(step, plan, run, tasks):
        if (result.status == "failed" or step.reads_file) and not file.is_as_scanned():
            run.progress.notice(f"{file.path} changed or went away while it was read. The next run reads it.")
        else:
            if result.error and step.reads_file and (earlier := _earlier_result(step, plan, source_id)):
                run.progress.notice(f"{file.path} could not be read again, and keeps its rows. {result.error}")
                result = replace(earlier, error=result.error)
            elif result.error and step.is_optional:
                run.progress.notice(f"{file.path} is indexed without its {step.name}. {result.error}")
            entry = LedgerEntry(
                step=step.name,
                source_id=source_id,
                input_digest=digests[source_id],
                output_digest=result.digest,
                size_bytes=sum(data.get_total_buffer_size() for data in result.tables.values()),
                status=result.status,
                error=result.error,
                waiting_for=plan.limits_digest if result.error else result.waiting_for,
                row_counts=[len(result.tables.get(table.name, ())) for table in step.tables],
            )
            yield SourceRows(entry, result.tables)
        run.progress.advance(step.name, source_id, NOUNS[file.kind])
    if plan.sources["is_last_good"].any():
        # Only now is it known which of the files that took their places are good.
        yield Commit()
        yield Dropped(plan.sources.join(run.plan().sources, on="source_id", how="anti")["source_id"].to_list())


def _results(step: SourceStep, plan: Plan, run: Run, tasks: pl.DataFrame) -> Iterator[tuple[str, LibraryFile, Result]]:
    for kind, compute in step.compute.items():
        of_kind = tasks.filter(kind=kind)
        if isinstance(compute, Query):
            for source_ids in _batches(of_kind):
                yield from _query_results(step, compute, plan, source_ids)
            continue
        work, jobs = partial(compute_result, compute), load_jobs(plan, of_kind, step.reads, plan.attachments(step))
        results = run.workers.map(work, jobs) if step.uses_workers else ((job, perform(work, job)) for job in jobs)
        for job, result in results:
            yield (
                job.source_id,
                job.file,
                Result("failed", error=result.cause) if isinstance(result, Failure) else result,
            )


def load_jobs(plan: Plan, tasks: pl.DataFrame, reads: Sequence[Table], attachments: Attachments) -> Iterator[Job]:
    """A job for each task, with its rows of these tables. They are read a batch at a time."""
    for source_ids in _batches(tasks):
        files, wanted = plan.files(source_ids), set(source_ids)
        tables = {table.name: split_by_source(plan.snapshot.read_sources(table, wanted)) for table in reads}
        attached = attachments.load(attachments.digests.keys() & wanted)
        for source_id in source_ids:
            inputs = {name: by_source.pop(source_id) for name, by_source in tables.items() if source_id in by_source}
            lake = str(plan.snapshot.store)
            yield Job(source_id, files[source_id], plan.settings, inputs, attached.get(source_id), lake)


def _batches(tasks: pl.DataFrame) -> list[list[str]]:
    """Groups of source ids whose input fits in memory together."""
    # Each source counts for a least size, which bounds how many a batch has.
    size = pl.col("input_bytes").clip(SEGMENT_BYTES // MAX_BATCH_SOURCES)
    batch = (size.cum_sum() - size) // SEGMENT_BYTES
    return tasks.group_by(batch, maintain_order=True).agg("source_id")["source_id"].to_list()


def _query_results(
    step: SourceStep, query: Query, plan: Plan, source_ids: list[str]
) -> Iterator[tuple[str, LibraryFile, Result]]:
    """Run a query over only these sources' rows. It must order its own by source."""
    with open_database() as database:
        for table in step.reads:
            database.register(table.name, plan.snapshot.read_sources(table, set(source_ids)))
        records = fetch(database, query.text).records()
    by_source = {source_id: list(rows) for source_id, rows in groupby(records, key=itemgetter("source_id"))}
    for source_id, file in plan.files(source_ids).items():
        yield source_id, file, pack(source_id, Output({step.tables[0]: by_source.get(source_id, [])}))


def _earlier_result(step: SourceStep, plan: Plan, source_id: str) -> Result | None:
    """What the same bytes gave before. A fault of new code or of OCR must not cost a book its rows."""
    entries = plan.tasks(step).filter(pl.col("status") != "failed", source_id=source_id)
    if entries.is_empty():
        return None
    tables = {table.name: plan.snapshot.read_sources(table, {source_id}) for table in step.tables}
    return Result(entries["status"].item(), tables, entries["output_digest"].item())
