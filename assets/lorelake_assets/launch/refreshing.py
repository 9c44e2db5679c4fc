"""`lorelake run`: brings the whole lake up to date, and loads Dagster only if a step has work."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from lorelake_assets.incremental.buckets import unbroken_ranges
from lorelake_assets.incremental.loop import Work, bring_up_to_date, execute_directly
from lorelake_assets.incremental.presence import present
from lorelake_assets.incremental.run import Run
from lorelake_assets.incremental.step import LazyFunction
from lorelake_assets.incremental.unchecked import unchecked_steps
from lorelake_assets.library.own_audits import own_audits
from lorelake_assets.library.progress import Progress
from lorelake_assets.steps.pipeline import CHANGES_STEP, PIPELINE, SOURCES_STEP, open_run
from lorelake_warehouse.commits import create_lake
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store

_materialize = LazyFunction("lorelake_assets.launch.materialize", "materialize")


def refresh_lake(
    store: Store, overrides: Mapping[str, Any], progress: Progress, buckets: Collection[str] | None = None
) -> list[str]:
    """Returns the checks that found a table to be wrong, as `table.check`."""
    failed_checks: list[str] = []

    def execute(run: Run, work: Work) -> None:
        if work.steps == [CHANGES_STEP]:  # it only has to say that this run changed nothing
            execute_directly(run, work)
        else:
            failed_checks[:] = _materialize(run, work)

    with open_run(store, {**overrides, "buckets": tuple(buckets or ())}, progress) as run:
        create_lake(store)
        with present(store, run.run_id):
            for each in _passes(run, buckets):
                # The user's audits are checks on `sources`, and every run evaluates them.
                forced = unchecked_steps(Snapshot(store)) | ({SOURCES_STEP.name} if own_audits(store) else set())
                bring_up_to_date(each, PIPELINE, execute, forced)
    return failed_checks


def _passes(run: Run, buckets: Collection[str] | None) -> Iterator[Run]:
    """One pass for each range of buckets; or one for text, then one for the scans that it left."""
    if buckets is not None:
        ranges = unbroken_ranges(buckets)
        yield from (replace(run, buckets=members, is_last_range=members is ranges[-1]) for members in ranges)
        return
    yield replace(run, settings=run.settings.model_copy(update={"text_first": True}))
    if run.plan().awaits_ocr:
        yield replace(run, settings=run.settings.model_copy(update={"retry": False}))
