"""Puts the assets, checks, resources and job of one lake together."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg
from lorelake_core.workers.sharing import Workers

from lorelake_assets.defs.assets import build_assets
from lorelake_assets.defs.buckets import range_tags
from lorelake_assets.defs.checks import build_checks
from lorelake_assets.defs.names import Names
from lorelake_assets.defs.own_checks import build_own_checks
from lorelake_assets.incremental.loop import BUCKETS
from lorelake_assets.incremental.presence import present
from lorelake_assets.incremental.run import Run, RunIdentity
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings import load_settings
from lorelake_core.text.display import clean_line
from lorelake_io.manager import ParquetIOManager
from lorelake_warehouse.commits import create_lake
from lorelake_warehouse.store import Store

[ALL_BUCKETS_TAGS] = range_tags(BUCKETS)  # one run over every bucket, in place of sixteen
TEXT_FIRST_TAG = "lorelake/text_first"  # the run leaves new scans to a second one
FIRST_RUN_TAG = "lorelake/first_run"  # the id of the run whose work this one continues
MORE_BUCKETS_TAG = "lorelake/more_buckets"  # a run over another range follows


class _LoggedProgress(Progress):
    def __init__(self, log: logging.Logger) -> None:
        self._log = log

    def start(self, step: str, total: int) -> None:
        self._log.info("%s: %d to read", step, total)

    def notice(self, message: str) -> None:
        self._log.warning(clean_line(message))


def wire(
    store: Store, names: Names, overrides: Mapping[str, Any] | None = None, progress: Progress | None = None
) -> dg.Definitions:
    """Only the audits are read now. Nothing is written until a run starts, and each run reads its settings afresh."""

    @dg.resource(description=f"The settings and worker processes of a run over {store}.")
    def run_resource(context: dg.InitResourceContext) -> Iterator[Run]:
        run_id, tags = (context.run.run_id, context.run.tags) if context.run else ("", {})
        settings = load_settings(store, {"text_first": TEXT_FIRST_TAG in tags, **(overrides or {})})
        create_lake(store)
        identity = RunIdentity(
            tags.get(FIRST_RUN_TAG, run_id), tags.get("dagster/backfill"), is_last_range=MORE_BUCKETS_TAG not in tags
        )
        workers = Workers(settings.workers, settings.dask)
        try:
            with present(store, run_id):
                yield Run(store, settings, workers, progress or _LoggedProgress(dg.get_dagster_logger()), identity)
        finally:
            workers.close()

    assets = build_assets(names)
    job = dg.define_asset_job(
        names.job,
        selection=dg.AssetSelection.assets(*assets),
        description="Reads what is new or changed in the library.",
        # A process for each step would cost seconds; the per-source work has its own pool.
        executor_def=dg.in_process_executor,
    )
    return dg.Definitions(
        assets=assets,
        asset_checks=[build_checks(names), *build_own_checks(store, names)],
        jobs=[job],
        resources={names.run_resource: run_resource, names.io_manager: ParquetIOManager(store)},
    )
