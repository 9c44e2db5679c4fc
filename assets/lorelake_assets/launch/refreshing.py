"""`lorelake run`: brings the whole lake up to date, and loads Dagster only if a step has work."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lorelake_assets.incremental.buckets import unbroken_ranges
from lorelake_assets.incremental.healing import heal
from lorelake_assets.incremental.loop import Work, bring_up_to_date, execute_directly
from lorelake_assets.incremental.presence import present
from lorelake_assets.incremental.run import Run
from lorelake_assets.incremental.step import LazyFunction, Step
from lorelake_assets.incremental.unchecked import unchecked_steps
from lorelake_assets.launch.history_files import set_aside_if_damaged
from lorelake_assets.library.own_audits import own_audits
from lorelake_assets.library.progress import Progress
from lorelake_assets.steps.pipeline import CHANGES_STEP, PIPELINE, SOURCES_STEP, open_run
from lorelake_warehouse.commits import create_lake
from lorelake_warehouse.errors import DamagedLakeError
from lorelake_warehouse.manifest import read_latest
from lorelake_warehouse.repair import verify_files
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store

_materialize = LazyFunction("lorelake_assets.launch.materialize", "materialize")


def prepare_lake(store: Store, drop_lost_answers: bool = False) -> list[str]:
    """Repair what is damaged, before a run reads anything of the lake. Returns what to tell the user."""
    history = set_aside_if_damaged(store, is_thorough=False)
    return [*heal(store, drop_lost_answers), *([history] if history else [])]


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

    def make_passes(run: Run) -> None:
        for each, steps in _passes(run, buckets):
            # The user's audits are checks on `sources`, and every run evaluates them.
            forced = unchecked_steps(Snapshot(store)) | ({SOURCES_STEP.name} if own_audits(store) else set())
            bring_up_to_date(each, steps, execute, forced)

    with open_run(store, {**overrides, "buckets": tuple(buckets or ())}, progress) as run:
        create_lake(store)
        with present(store, run.run_id):
            first_number = read_latest(store).number
            try:
                make_passes(run)
            except DamagedLakeError:  # it happened meanwhile, or left no mark on the file's size and times
                for message in heal(store):
                    progress.notice(message)
                make_passes(run)
            if read_latest(store).number != first_number:
                verify_files(store)
    return failed_checks


def _passes(run: Run, buckets: Collection[str] | None) -> Iterator[tuple[Run, Sequence[Step]]]:
    """One pass for each range of buckets; or one for text, then one for the scans and maps that it left."""
    if buckets is not None:
        ranges = unbroken_ranges(buckets)
        for members in ranges:
            yield replace(run, buckets=members, is_last_range=members is ranges[-1]), PIPELINE
        return
    yield replace(run, settings=run.settings.model_copy(update={"text_first": True})), PIPELINE
    if (plan := run.plan()).deferred_steps:
        # Unless scans were waiting, the first pass has asked Claude, and the second must not ask again.
        steps = PIPELINE if plan.awaits_ocr else PIPELINE[PIPELINE.index(plan.deferred_steps[0]) :]
        yield replace(run, settings=run.settings.model_copy(update={"retry": False})), steps
