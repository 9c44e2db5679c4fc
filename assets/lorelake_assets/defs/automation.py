"""What acts when nobody is there: the nightly schedule, and the sensors for files, scans and corrections."""

import json
import time

import dagster as dg
from tzlocal import get_localzone_name

from lorelake_assets.defs.job import TEXT_FIRST_TAG, WHOLE_RUN_TAGS
from lorelake_assets.defs.lake import Lake, is_partitioned
from lorelake_assets.incremental.buckets import BUCKETS
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.presence import live_run_ids
from lorelake_assets.incremental.step import Step
from lorelake_assets.incremental.unchecked import unchecked_steps
from lorelake_assets.library.files import stored_files, unseen_files
from lorelake_assets.library.identity import short_digest
from lorelake_assets.library.settings_file import load_settings
from lorelake_assets.steps.pipeline import PIPELINE
from lorelake_warehouse.errors import DamagedLakeError
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store

NIGHTLY = "0 3 * * *"
SCHEDULE_VARIABLE = "LORELAKE_SCHEDULE"
LOOK_EVERY_SECONDS = 30
RECOUNT_EVERY_SECONDS = 10
# A run that has just been launched has yet to take its lock.
LAUNCH_SECONDS = 300

_Status = dg.DagsterRunStatus
_WAITING = [_Status.QUEUED, _Status.NOT_STARTED, _Status.STARTING]


def build_automation(lake: Lake, cron: str, is_on: bool) -> dg.Definitions:
    store = lake.store
    sensor_status = dg.DefaultSensorStatus.RUNNING if is_on else dg.DefaultSensorStatus.STOPPED

    @dg.schedule(
        name=lake.name("nightly"),
        job_name=lake.job,
        cron_schedule=cron,
        execution_timezone=_local_timezone(),
        default_status=dg.DefaultScheduleStatus.RUNNING if is_on else dg.DefaultScheduleStatus.STOPPED,
    )
    def nightly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Refreshes the whole library."""
        if not load_settings(store).paths:
            return dg.SkipReason(f"The lake at {store} has no library. Give it one with `lorelake run FOLDER`.")
        if _is_busy(lake, context.instance):
            return dg.SkipReason("A run is under way.")
        return _refresh_request(store)

    @dg.sensor(
        name=lake.name("new_files"),
        job_name=lake.job,
        minimum_interval_seconds=LOOK_EVERY_SECONDS,
        default_status=sensor_status,
    )
    def new_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Starts a run for new and changed files, once they have stopped changing."""
        if _is_busy(lake, context.instance):
            return dg.SkipReason("A run is under way.")
        unseen = _readable_unseen_files(store)
        digest = short_digest(sorted(unseen.items()))
        last_digest, is_requested = json.loads(context.cursor or "[null, false]")
        is_settled = digest == last_digest
        context.update_cursor(json.dumps([digest, is_settled]))
        if not unseen:
            return dg.SkipReason("No new files.")
        if not is_settled:
            return dg.SkipReason(f"New files: {len(unseen):,}. Waiting to see that they have stopped changing.")
        if is_requested:
            return dg.SkipReason("A run has been started for these files once. The nightly one tries again.")
        return _refresh_request(store)

    @dg.sensor(
        name=lake.name("ocr"),
        job_name=lake.job,
        minimum_interval_seconds=LOOK_EVERY_SECONDS,
        default_status=sensor_status,
    )
    def ocr(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Starts the run that reads scans and drawn maps, after one that made the books with text searchable."""
        first_passes = dg.RunsFilter(job_name=lake.job, tags={TEXT_FIRST_TAG: "true"}, statuses=[_Status.SUCCESS])
        run_ids = context.instance.get_run_ids(first_passes, limit=1)
        if run_ids and run_ids[0] != context.cursor:
            if _is_busy(lake, context.instance):
                return dg.SkipReason("A run is under way.")
            context.update_cursor(run_ids[0])
            if _awaits_ocr(store):
                return dg.RunRequest(run_key=run_ids[0], tags=WHOLE_RUN_TAGS)
        return dg.SkipReason("No run has left scans to read.")

    @dg.sensor(
        name=lake.name("row_counts"), minimum_interval_seconds=RECOUNT_EVERY_SECONDS, default_status=sensor_status
    )
    def row_counts(context: dg.SensorEvaluationContext) -> dg.SensorResult | dg.SkipReason:
        """Reports the tables that `correct` and `forget` have changed. Those commands do not wait to load Dagster."""
        snapshot, reported = Snapshot(store), json.loads(context.cursor or "{}")
        states = {step: short_digest(snapshot.manifest.segments(step)) for step in unchecked_steps(snapshot)}
        changed = [step for step in PIPELINE if states.get(step.name) not in (None, reported.get(step.name))]
        if not changed or _is_busy(lake, context.instance):
            return dg.SkipReason("No table has changed outside a run.")
        events = [event for step in changed for event in _materializations(lake, snapshot, step)]
        return dg.SensorResult(asset_events=events, cursor=json.dumps(states))

    return dg.Definitions(schedules=[nightly], sensors=[new_files, ocr, row_counts])


def _materializations(lake: Lake, snapshot: Snapshot, step: Step) -> list[dg.AssetMaterialization]:
    if is_partitioned(step):
        counts = lake.partition_counts(step, BUCKETS)
        return [dg.AssetMaterialization(key, partition=bucket, metadata=metadata) for key, bucket, metadata in counts]
    totals = {lake.asset_key(table.name): snapshot.manifest.row_count(table.name) for table in step.tables}
    return [dg.AssetMaterialization(key, metadata={"dagster/row_count": total}) for key, total in totals.items()]


def _awaits_ocr(store: Store) -> bool:
    return bool(Plan(PIPELINE, Snapshot(store), load_settings(store)).deferred_steps)


def _refresh_request(store: Store) -> dg.RunRequest:
    """Ask for a whole run. It reads text first, unless scans are still waiting from an earlier one."""
    try:
        is_behind = _awaits_ocr(store)
    except DamagedLakeError:  # the run repairs that
        is_behind = False
    return dg.RunRequest(tags=WHOLE_RUN_TAGS if is_behind else WHOLE_RUN_TAGS | {TEXT_FIRST_TAG: "true"})


def _readable_unseen_files(store: Store) -> dict[str, str]:
    """The stamps of new and changed files. One that a run could not open is left to the schedule."""
    snapshot = Snapshot(store)
    unseen = unseen_files(snapshot, load_settings(store))
    unreadable = {file.path for file in stored_files(snapshot) if file.stamp is None} if unseen else set()
    return {path: stamp for path, stamp in unseen.items() if path not in unreadable}


def _is_busy(lake: Lake, instance: dg.DagsterInstance) -> bool:
    waiting = instance.get_run_records(dg.RunsFilter(job_name=lake.job, statuses=_WAITING))
    is_waiting = any(record.dagster_run.status == _Status.QUEUED or is_recent(record) for record in waiting)
    return is_waiting or bool(live_run_ids(lake.store))


def is_recent(record: dg.RunRecord) -> bool:
    return time.time() - record.update_timestamp.timestamp() < LAUNCH_SECONDS


def _local_timezone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        return "UTC"
