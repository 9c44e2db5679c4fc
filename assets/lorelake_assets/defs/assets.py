"""Each step as Dagster assets, one for each of its tables."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial

import dagster as dg

from lorelake_assets.defs.names import Names
from lorelake_assets.incremental.loop import BUCKETS, refresh
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.run import Run
from lorelake_assets.incremental.step import Step
from lorelake_assets.library.files import scan_library
from lorelake_assets.steps.changes import record_changes
from lorelake_assets.steps.claude.buying import buy_answers
from lorelake_assets.steps.pipeline import STEPS
from lorelake_assets.steps.sources import status_tables
from lorelake_io.manager import column_schema
from lorelake_io.writer import StepWriter
from lorelake_warehouse.cleanup import clean_up
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.changes import CHANGES
from lorelake_warehouse.tables.claude import CLAUDE_CALLS, PAID_ANSWERS
from lorelake_warehouse.tables.corrections import CORRECTIONS
from lorelake_warehouse.tables.documents import DOCUMENTS, PAGES
from lorelake_warehouse.tables.library import FILES, SOURCES
from lorelake_warehouse.tables.readings import LAYOUT_ANSWERS

BUCKET_PARTITIONS = dg.StaticPartitionsDefinition(BUCKETS)

# Feeds the writer from the given buckets, and returns how many files or sources it looked at.
Fill = Callable[[Run, StepWriter, Collection[str]], int]


def build_assets(names: Names) -> list[dg.AssetsDefinition]:
    return [
        _assets(names, [FILES], [], _fill_files),
        *(
            _assets(names, step.tables, [*(step.reads or [FILES]), *step.after], partial(_fill_step, step), step)
            for step in STEPS
        ),
        _assets(names, [CLAUDE_CALLS, PAID_ANSWERS], [PAGES, DOCUMENTS, LAYOUT_ANSWERS], _fill_calls),
        _assets(names, [SOURCES, CORRECTIONS], [FILES, *(step.tables[0] for step in STEPS)], _fill_sources),
        _assets(names, [CHANGES], [SOURCES], record_changes),
    ]


def _fill_files(run: Run, writer: StepWriter, _: Collection[str]) -> int:
    files = scan_library(Snapshot(run.store), run.settings, run.progress)
    writer.put_whole({FILES.name: files})
    return len(files)


def _fill_step(step: Step, run: Run, writer: StepWriter, buckets: Collection[str]) -> int:
    return refresh(step, STEPS, run, writer, buckets)


def _fill_calls(run: Run, _: StepWriter, __: Collection[str]) -> int:
    """Its journal commits each answer as it arrives."""
    return buy_answers(Plan(STEPS, Snapshot(run.store), run.settings), run)


def _fill_sources(run: Run, writer: StepWriter, _: Collection[str]) -> int:
    # A scan that this run left for the next is pending.
    settings = run.settings.model_copy(update={"text_first": False})
    tables = status_tables(Plan(STEPS, Snapshot(run.store), settings))
    writer.put_whole(tables)
    clean_up(run.store)
    return len(tables[SOURCES.name])


def _assets(
    names: Names, tables: Sequence[Table], reads: Iterable[Table], fill: Fill, step: Step | None = None
) -> dg.AssetsDefinition:
    step_name = tables[0].name
    is_partitioned = step is not None and step.is_partitioned
    specs = [
        dg.AssetSpec(
            names.asset_key(table),
            description=table.description,
            deps=[names.asset_key(upstream) for upstream in reads],
            group_name=names.group,
            kinds={"parquet"},
            code_version=step.code_version if step else None,
            metadata={"dagster/column_schema": column_schema(table)},
            partitions_def=BUCKET_PARTITIONS if is_partitioned else None,
        ).with_io_manager_key(names.io_manager)
        for table in tables
    ]

    @dg.multi_asset(
        name=names.of(step_name),
        specs=specs,
        required_resource_keys={names.run_resource, names.io_manager},
        backfill_policy=dg.BackfillPolicy.single_run(),
    )
    def assets(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[StepWriter]]:
        run: Run = getattr(context.resources, names.run_resource)
        writer: StepWriter = getattr(context.resources, names.io_manager).writer(step_name)
        has_buckets = is_partitioned and (context.has_partition_key or context.has_partition_key_range)
        # Overlapping runs take turns at a step, so the second finds the work done.
        with run.store.lock(step_name):
            with writer:
                count = fill(run, writer, context.partition_keys if has_buckets else BUCKETS)
            for spec in specs:
                yield dg.MaterializeResult(asset_key=spec.key, value=writer, metadata={"sources_read": count})

    return assets
