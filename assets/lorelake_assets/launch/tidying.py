"""Keeps the history in LAKE/dagster true and small."""

import time

import dagster as dg
import sqlalchemy

from lorelake_assets.incremental.presence import live_run_ids
from lorelake_assets.launch.history import PooledEventLog
from lorelake_warehouse.store import Store

KEPT_RUNS = 30
# A run that has just been launched has yet to take its lock.
LAUNCH_SECONDS = 300

_Status = dg.DagsterRunStatus
_UNDER_WAY = [_Status.NOT_STARTED, _Status.STARTING, _Status.STARTED, _Status.CANCELING]
_ENDED = [_Status.SUCCESS, _Status.FAILURE, _Status.CANCELED]
_CHECK_RESULTS = sqlalchemy.table("asset_check_executions", sqlalchemy.column("run_id"))


def tidy_history(store: Store, instance: dg.DagsterInstance) -> None:
    """Ends the runs that were killed, which would fill the daemon's queue, and deletes the oldest."""
    under_way = instance.get_run_records(dg.RunsFilter(statuses=_UNDER_WAY))
    alive = live_run_ids(store)
    for record in under_way:
        if record.dagster_run.run_id not in alive and not is_recent(record):
            instance.report_run_failed(record.dagster_run, "Its process was stopped. The next run carries on.")
    event_log = instance.event_log_storage
    assert isinstance(event_log, PooledEventLog)
    for run_id in instance.get_run_ids(dg.RunsFilter(statuses=_ENDED))[KEPT_RUNS:]:
        # Dagster leaves these behind when it deletes a run.
        with event_log.index_connection() as connection:
            connection.execute(_CHECK_RESULTS.delete().where(_CHECK_RESULTS.c.run_id == run_id))
        instance.delete_run(run_id)


def is_recent(record: dg.RunRecord) -> bool:
    return time.time() - record.update_timestamp.timestamp() < LAUNCH_SECONDS
