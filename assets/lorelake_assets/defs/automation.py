"""What starts runs when nobody is there: the nightly schedule, and the sensors for new files and for OCR."""

import json

import dagster as dg
from tzlocal import get_localzone_name

from lorelake_assets.defs.names import Names
from lorelake_assets.defs.wiring import ALL_BUCKETS_TAGS, TEXT_FIRST_TAG
from lorelake_assets.incremental.presence import live_run_ids
from lorelake_assets.launch.tidying import is_recent
from lorelake_assets.library.files import stored_files, unseen_files
from lorelake_assets.library.identity import short_digest
from lorelake_assets.library.settings import load_settings
from lorelake_assets.steps.books.pages import awaits_ocr
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store

LOOK_EVERY_SECONDS = 30

_Status = dg.DagsterRunStatus
_WAITING = [_Status.QUEUED, _Status.NOT_STARTED, _Status.STARTING]


def build_automation(store: Store, names: Names, cron: str, is_on: bool) -> dg.Definitions:
    sensor_status = dg.DefaultSensorStatus.RUNNING if is_on else dg.DefaultSensorStatus.STOPPED

    @dg.schedule(
        name=names.of("nightly"),
        job_name=names.job,
        cron_schedule=cron,
        execution_timezone=_local_timezone(),
        default_status=dg.DefaultScheduleStatus.RUNNING if is_on else dg.DefaultScheduleStatus.STOPPED,
    )
    def nightly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Refreshes the whole library."""
        if not load_settings(store).paths:
            return dg.SkipReason(f"The lake at {store} has no library. Give it one with `lorelake run FOLDER`.")
        if _is_busy(store, names, context.instance):
            return dg.SkipReason("A run is under way.")
        return _refresh_request(store)

    @dg.sensor(
        name=names.of("new_files"),
        job_name=names.job,
        minimum_interval_seconds=LOOK_EVERY_SECONDS,
        default_status=sensor_status,
    )
    def new_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Starts a run for new and changed files, once they have stopped changing."""
        if _is_busy(store, names, context.instance):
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
        name=names.of("ocr"),
        job_name=names.job,
        minimum_interval_seconds=LOOK_EVERY_SECONDS,
        default_status=sensor_status,
    )
    def ocr(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Starts the run that reads scans, after one that made the books with text searchable."""
        first_passes = dg.RunsFilter(job_name=names.job, tags={TEXT_FIRST_TAG: "true"}, statuses=[_Status.SUCCESS])
        run_ids = context.instance.get_run_ids(first_passes, limit=1)
        if run_ids and run_ids[0] != context.cursor:
            if _is_busy(store, names, context.instance):
                return dg.SkipReason("A run is under way.")
            context.update_cursor(run_ids[0])
            if awaits_ocr(Snapshot(store), load_settings(store)):
                return dg.RunRequest(run_key=run_ids[0], tags=ALL_BUCKETS_TAGS)
        return dg.SkipReason("No run has left scans to read.")

    return dg.Definitions(schedules=[nightly], sensors=[new_files, ocr])


def _refresh_request(store: Store) -> dg.RunRequest:
    """Scans that are still waiting from an earlier run are not put off again, even if the OCR sensor is off."""
    is_behind = awaits_ocr(Snapshot(store), load_settings(store))
    return dg.RunRequest(tags=ALL_BUCKETS_TAGS if is_behind else ALL_BUCKETS_TAGS | {TEXT_FIRST_TAG: "true"})


def _readable_unseen_files(store: Store) -> dict[str, str]:
    """A file that a run could not open is left to the schedule."""
    snapshot = Snapshot(store)
    unseen = unseen_files(snapshot, load_settings(store))
    unreadable = {file.path for file in stored_files(snapshot) if file.source_id is None} if unseen else set()
    return {path: stamp for path, stamp in unseen.items() if path not in unreadable}


def _is_busy(store: Store, names: Names, instance: dg.DagsterInstance) -> bool:
    waiting = instance.get_run_records(dg.RunsFilter(job_name=names.job, statuses=_WAITING))
    is_waiting = any(record.dagster_run.status == _Status.QUEUED or is_recent(record) for record in waiting)
    return is_waiting or bool(live_run_ids(store))


def _local_timezone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        return "UTC"
