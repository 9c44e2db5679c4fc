"""The one loop behind `run`, `correct` and `forget`: find the steps that have work, and store their rows."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from lorelake_assets.incremental.buckets import BUCKET
from lorelake_assets.incremental.code_versions import summaries_kept_in
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.redoing import chosen_tasks, redo_stale
from lorelake_assets.incremental.run import LakeStep, Run
from lorelake_assets.incremental.step import SourceStep, Step
from lorelake_assets.library.files import scan_library
from lorelake_assets.library.own_files import keep_own_files
from lorelake_io.writer import StepRows
from lorelake_warehouse.current import publish
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables import TABLES
from lorelake_warehouse.tables.library import FILES


class Work(NamedTuple):
    steps: list[Step]  # in the pipeline's order
    buckets: set[str]  # those in which the partitioned ones have work


def stale_rows(step: Step, run: Run) -> StepRows:
    """The rows that bring the step's tables up to date. Nothing is computed until they are stored."""
    if isinstance(step, SourceStep):
        return StepRows(step.tables, redo_stale(step, run))
    assert isinstance(step, LakeStep)
    return StepRows(step.tables, step.compute(run))


def execute_directly(run: Run, work: Work) -> None:
    for step in work.steps:
        stale_rows(step, run).store(run.store)


def bring_up_to_date(
    run: Run,
    steps: Sequence[Step],
    execute: Callable[[Run, Work], None] = execute_directly,
    forced: Collection[str] = (),
) -> None:
    """Execute those of these steps that have work, or that `forced` names. `lorelake run` executes with Dagster."""
    keep_own_files(run.store, run.progress)
    snapshot = Snapshot(run.store)
    if any(FILES in step.tables for step in steps):
        scanned = scan_library(snapshot, run.settings, run.progress)
        run, snapshot = replace(run, scanned=scanned), Snapshot(run.store).with_rows(FILES, scanned.files)
    with summaries_kept_in(run.store):
        execute(run, _find_work(run, Plan(run.pipeline, snapshot, run.settings), steps, forced))
    for table in publish(run.store, TABLES.values()):  # also what a killed run left unpublished
        run.progress.notice(
            f"{run.store.path('current') / table.name} is out of date, since another program has one of its files "
            "open. Close it, and the next run brings the folder up to date."
        )


def _find_work(run: Run, plan: Plan, steps: Sequence[Step], forced: Collection[str]) -> Work:
    """The steps that are out of date, and every step downstream of them, whose input may be about to change."""
    work, changing = Work([], set()), set[Table]()
    for step in steps:
        has_work = not changing.isdisjoint((*step.reads, *step.after))
        if isinstance(step, SourceStep) and (step.is_partitioned or not has_work):
            frames = (chosen_tasks(step, plan, run), plan.obsolete(step))
            buckets = {bucket for frame in frames for bucket in frame.select(BUCKET.unique()).to_series()}
            has_work = has_work or bool(buckets)
            if step.is_partitioned:
                work.buckets.update(run.buckets if step.name in forced else buckets)
        elif isinstance(step, LakeStep):
            has_work = has_work or step.has_work(plan)
        if has_work:
            changing.update(step.tables)
        if has_work or step.name in forced:
            work.steps.append(step)
    return work
