"""Redoes a step for the sources whose input, settings or code changed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from lorelake_assets.incremental.jobs import Compute, Job, Output, Result, pack, perform
from lorelake_assets.incremental.plan import Plan, Task
from lorelake_assets.incremental.run import Run
from lorelake_assets.incremental.step import Step
from lorelake_io.writer import StepWriter
from lorelake_sql import Query
from lorelake_warehouse.arrow import split_by_source
from lorelake_warehouse.connection import fetch, open_database
from lorelake_warehouse.ledger import LedgerEntry
from lorelake_warehouse.segments import SEGMENT_BYTES
from lorelake_warehouse.snapshot import Snapshot

BUCKETS = tuple("0123456789abcdef")  # the first digit of a source's id
MAX_BATCH_SOURCES = 2000


def refresh(
    step: Step,
    steps: Sequence[Step],
    run: Run,
    writer: StepWriter,
    buckets: Collection[str],
    only: Collection[str] | None = None,
) -> int:
    """Returns how many sources it read: of those in these buckets, and among `only` if that is given."""
    plan = Plan(steps, Snapshot(run.store), run.settings)
    count = _refresh(step, plan, run, writer, buckets, only)
    if (attached := plan.attachments(step)).is_provisional:
        writer.commit()
        plan = Plan(steps, Snapshot(run.store), run.settings)
        changed = {source_id for source_id, _ in attached.digests.items() ^ plan.attachments(step).digests.items()}
        _refresh(step, plan, run, writer, buckets, changed)
    return count


def _refresh(
    step: Step, plan: Plan, run: Run, writer: StepWriter, buckets: Collection[str], only: Collection[str] | None
) -> int:
    due = plan.due(step)
    writer.drop(plan.snapshot.ledger(step.name).keys() - due.keys())
    chosen = (task for task in due.values() if only is None or task.source_id in only)
    stale = [task for task in plan.stale(step, chosen) if task.source_id[0] in buckets]
    if stale:
        run.progress.start(step.name, len(stale))
    for result in compute_step(step, plan, run, stale):
        file = plan.files[result.source_id]
        if (result.status == "failed" or not step.reads) and not file.is_as_scanned():
            run.progress.notice(f"{file.path} changed or went away while it was read. The next run reads it.")
        else:
            if result.error and not step.reads and (earlier := _earlier_result(step, plan.snapshot, result)):
                run.progress.notice(f"{file.path} could not be read again, and keeps its rows. {result.error}")
                result = earlier
            writer.put(_ledger_entry(step, plan, due[result.source_id], result), result.tables)
        run.progress.advance(step.name, result.source_id)
    if plan.last_good and stale:
        # Only now is it known which of the files that took their places are good.
        writer.commit()
        writer.drop(plan.last_good.keys() - Plan(plan.steps, Snapshot(run.store), run.settings).files.keys())
    return len(stale)


def compute_step(step: Step, plan: Plan, run: Run, tasks: Sequence[Task]) -> Iterable[Result]:
    if isinstance(step.compute, Query):
        query = step.compute
        return (result for batch in _batches(tasks) for result in _query_batch(step, query, plan.snapshot, batch))
    compute: Compute = step.compute
    jobs = (job for batch in _batches(tasks) for job in _jobs(step, plan, batch))
    return run.workers.map(compute, jobs) if step.uses_workers else (perform(compute, job) for job in jobs)


def _batches(tasks: Sequence[Task]) -> Iterator[list[str]]:
    """Groups of sources whose input fits in memory together."""
    batch: list[str] = []
    size_bytes = 0
    for task in tasks:
        batch.append(task.source_id)
        size_bytes += task.input_bytes
        if size_bytes >= SEGMENT_BYTES or len(batch) >= MAX_BATCH_SOURCES:
            yield batch
            batch, size_bytes = [], 0
    if batch:
        yield batch


def _jobs(step: Step, plan: Plan, source_ids: list[str]) -> Iterator[Job]:
    tables = {table.name: split_by_source(plan.snapshot.read_sources(table, set(source_ids))) for table in step.reads}
    attachments = plan.attachments(step)
    attached = attachments.load(attachments.digests.keys() & source_ids)
    for source_id in source_ids:
        inputs = {name: by_source.pop(source_id) for name, by_source in tables.items() if source_id in by_source}
        yield Job(source_id, plan.files[source_id], plan.settings, inputs, attached.get(source_id))


def _query_batch(step: Step, query: Query, snapshot: Snapshot, source_ids: list[str]) -> Iterator[Result]:
    """The query sees only these sources' rows, and must order its own by source."""
    with open_database() as database:
        for table in step.reads:
            database.register(table.name, snapshot.read_sources(table, set(source_ids)))
        records = fetch(database, query.text).records()
    by_source = {source_id: list(rows) for source_id, rows in groupby(records, key=itemgetter("source_id"))}
    for source_id in source_ids:
        yield pack(source_id, Output({step.tables[0]: by_source.get(source_id, [])}))


def _earlier_result(step: Step, snapshot: Snapshot, failure: Result) -> Result | None:
    """What the same bytes gave before, with the new failure's cause: new code or OCR must not cost a book its rows."""
    entry = snapshot.ledger(step.name).get(failure.source_id)
    if entry is None or entry.status == "failed":
        return None
    tables = {table.name: snapshot.read_sources(table, {failure.source_id}) for table in step.tables}
    return Result(failure.source_id, entry.status, tables, entry.output_digest, failure.error)


def _ledger_entry(step: Step, plan: Plan, task: Task, result: Result) -> LedgerEntry:
    return LedgerEntry(
        step=step.name,
        source_id=result.source_id,
        input_digest=task.input_digest,
        output_digest=result.digest,
        size_bytes=sum(data.get_total_buffer_size() for data in result.tables.values()),
        status=result.status,
        error=result.error,
        waiting_for=plan.other_limits if result.error else result.waiting_for,
    )
