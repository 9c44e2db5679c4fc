"""Puts the assets, checks and resources of one lake together, with the job that refreshes them."""

from collections.abc import Iterator, Mapping, Sequence

import dagster as dg

from lorelake_assets.defs import audit, books, claude, level_maps, library, maps
from lorelake_assets.defs.audit import build_own_checks
from lorelake_assets.defs.backfills import BACKFILL_TAG, RANGE_TAGS, chosen_buckets
from lorelake_assets.defs.checks import build_checks
from lorelake_assets.defs.lake import Lake
from lorelake_assets.incremental.buckets import BUCKETS
from lorelake_assets.incremental.healing import heal
from lorelake_assets.incremental.presence import present
from lorelake_assets.incremental.run import Run
from lorelake_assets.incremental.step import Step
from lorelake_assets.library.own_files import keep_own_files
from lorelake_assets.library.progress import Progress
from lorelake_assets.steps.pipeline import PIPELINE, open_run
from lorelake_core.text.display import clean_line
from lorelake_io.manager import ParquetIOManager
from lorelake_warehouse.commits import create_lake
from lorelake_warehouse.current import publish
from lorelake_warehouse.tables.library import LEDGER

CHECKS = [*library.CHECKS, *books.CHECKS, *claude.CHECKS, *level_maps.CHECKS, *maps.CHECKS, *audit.CHECKS]

TEXT_FIRST_TAG = "lorelake/text_first"  # the run leaves new scans to a second one
WHOLE_TAG = "lorelake/whole"  # the run covers every asset and partition


def range_tags(buckets: Sequence[str]) -> dict[str, str]:
    """The tags that make one Dagster run cover every bucket from the first of these to the last."""
    return dict(zip(RANGE_TAGS, (min(buckets), max(buckets)), strict=True))


WHOLE_RUN_TAGS = range_tags(BUCKETS) | {WHOLE_TAG: "true"}


class _LoggedProgress(Progress):
    def __init__(self, instance: dg.DagsterInstance | None, run_id: str) -> None:
        self._log = dg.get_dagster_logger()
        self._instance = instance
        self._run_id = run_id

    def start(self, step: str, activity: str | None, counts: Mapping[str, int]) -> None:
        self._log.info("%s: %d to read", step, sum(counts.values()))

    def notice(self, message: str) -> None:
        self._log.warning(clean_line(message))

    def fail_at_end(self, error: Exception) -> None:
        if not self._instance:
            raise error
        self._instance.add_run_tags(self._run_id, {claude.STOPPED_TAG: clean_line(str(error))})


def build_job(lake: Lake, run: Run | None = None, steps: Sequence[Step] = PIPELINE) -> dg.Definitions:
    """The definitions without their automation. Given no `run`, each Dagster run opens its own, with fresh settings."""

    @dg.resource(description=f"The settings and worker processes of a run over {lake.store}.")
    def run_resource(context: dg.InitResourceContext) -> Iterator[Run]:
        run_id, tags = (context.run.run_id, context.run.tags) if context.run else ("", {})
        overrides = {"text_first": TEXT_FIRST_TAG in tags, "buckets": chosen_buckets(tags, context.instance)}
        progress = _LoggedProgress(context.instance, run_id)
        for message in heal(lake.store):
            progress.notice(message)
        with open_run(lake.store, overrides, progress, run_id=run_id, backfill_id=tags.get(BACKFILL_TAG)) as own:
            create_lake(lake.store)
            keep_own_files(lake.store, progress)
            with present(lake.store, run_id):
                yield own
        publish(lake.store, [LEDGER])  # it belongs to every step, so none publishes it

    assets = [
        *library.library_assets(lake),
        *books.book_assets(lake),
        *claude.claude_assets(lake),
        *level_maps.level_map_assets(lake),
        *maps.map_assets(lake),
        *audit.audit_assets(lake),
    ]
    job = dg.define_asset_job(
        lake.job,
        selection=[lake.asset_key(table.name) for step in steps for table in step.tables],
        description="Reads what is new or changed in the library.",
        # A process for each step would cost seconds; the per-source work has its own pool.
        executor_def=dg.in_process_executor,
    )
    return dg.Definitions(
        assets=assets,
        asset_checks=[
            build_checks(lake, CHECKS),
            *build_own_checks(lake),
            *([] if run else [claude.build_stop_check(lake)]),
        ],
        jobs=[job],
        resources={lake.run_resource: run or run_resource, lake.io_manager: ParquetIOManager(lake.store)},
    )
