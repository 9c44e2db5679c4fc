"""The Dagster instance in LAKE/dagster, which records a lake's latest runs.

It uses private classes of Dagster's, so pyproject.toml pins the minor version, and a test reads the history back with
Dagster's own instance.
"""

import shutil
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy
from dagster._core.instance import InstanceType
from dagster._core.launcher.sync_in_memory_run_launcher import SyncInMemoryRunLauncher
from dagster._core.run_coordinator import DefaultRunCoordinator
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage, SqlEventLogStorageTable
from dagster._core.storage.noop_compute_log_manager import NoOpComputeLogManager
from dagster._core.storage.root import LocalArtifactStorage
from dagster._core.storage.runs import SqliteRunStorage

from lorelake_assets.defs.automation import is_recent
from lorelake_assets.incremental.presence import live_run_ids
from lorelake_assets.launch.history_files import (
    HISTORY_LOCK,
    RUNS_FILE,
    UNFINISHED_FILE,
    history_folder,
    set_aside_if_damaged,
)
from lorelake_warehouse.held_files import once_free
from lorelake_warehouse.store import Store

KEPT_RUNS = 30

_Status = dg.DagsterRunStatus
_UNDER_WAY = [_Status.NOT_STARTED, _Status.STARTING, _Status.STARTED, _Status.CANCELING]
_ENDED = [_Status.SUCCESS, _Status.FAILURE, _Status.CANCELED]
_CHECK_RESULTS = sqlalchemy.table("asset_check_executions", sqlalchemy.column("run_id"))
_SETTINGS_FILE = "dagster/dagster.yaml"
_SETTINGS = b"""\
telemetry:
  enabled: false
nux:
  enabled: false
python_logs:
  python_log_level: INFO
retention:
  schedule: {purge_after_days: 30}
  sensor: {purge_after_days: {skipped: 1, success: 30, failure: 7}}
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
# One file for all runs, where the default is one for each.
event_log_storage:
  module: dagster._core.storage.event_log
  class: ConsolidatedSqliteEventLogStorage
  config:
    base_dir: {env: DAGSTER_HOME}
"""
_BUSY_TIMEOUT_SECONDS = 60
_INSERT_EVENT = SqlEventLogStorageTable.insert()
_PLAIN_EVENTS = {dg.DagsterEventType[name] for name in ("STEP_START", "STEP_OUTPUT", "HANDLED_OUTPUT", "STEP_SUCCESS")}


class _PooledRuns(SqliteRunStorage):
    """Dagster's record of runs with one engine. The original makes one, and compiles its SQL anew, for each query."""

    @cached_property
    def _engine(self) -> sqlalchemy.Engine:
        return sqlalchemy.create_engine(self._conn_string, poolclass=sqlalchemy.NullPool)

    def connect(self) -> Any:
        return self._engine.begin()


class PooledEventLog(ConsolidatedSqliteEventLogStorage):
    """Dagster's event log with its connection kept open. The original reconnects for each of a run's many events."""

    @cached_property
    def _engine(self) -> sqlalchemy.Engine:
        url = sqlalchemy.URL.create("sqlite", database=self.get_db_path())  # type: ignore[no-untyped-call]
        engine = sqlalchemy.create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT_SECONDS})
        # In WAL mode this cannot corrupt the file; a power cut loses only the last events.
        sqlalchemy.event.listen(engine, "connect", lambda database, _: database.execute("pragma synchronous = normal"))
        return engine

    def store_event(self, event: dg.EventLogEntry) -> None:
        if event.dagster_event_type not in _PLAIN_EVENTS:
            return super().store_event(event)
        # The original builds a new statement for each event, which takes longer than running it.
        with self._engine.begin() as connection:
            connection.execute(_INSERT_EVENT, self._event_to_row(event))

    def run_connection(self, run_id: str | None) -> Any:
        return self._engine.begin()

    def index_connection(self) -> Any:
        return self._engine.begin()

    def has_table(self, table_name: str) -> bool:
        return sqlalchemy.inspect(self._engine).has_table(table_name)

    def _has_asset_key_col_on_connection(self, conn: sqlalchemy.Connection, column_name: str) -> bool:
        if column_name not in self._asset_key_columns and super()._has_asset_key_col_on_connection(conn, column_name):
            self._asset_key_columns.add(column_name)
        return column_name in self._asset_key_columns

    @cached_property
    def _asset_key_columns(self) -> set[str]:
        return set()

    def dispose(self) -> None:
        self._engine.dispose()
        super().dispose()  # type: ignore[no-untyped-call]


def dagster_home(store: Store) -> Path:
    home, path = history_folder(store), store.local.path(_SETTINGS_FILE)
    # Users may add to the settings, but ours without their end, or with zeros, are damaged.
    written = path.read_bytes() if path.exists() else b""
    if written != _SETTINGS and _SETTINGS.startswith(written.partition(b"\0")[0]):
        store.local.write(_SETTINGS_FILE, _SETTINGS)
    return home


def open_instance(store: Store, notice: Callable[[str], None] = lambda message: None) -> dg.DagsterInstance:
    """The lake's instance with only what recording a run needs. Opening all of it would cost a fifth of a second."""
    if message := set_aside_if_damaged(store, is_thorough=True):
        notice(message)
    # Two first runs would both try to create the databases.
    with store.local.lock(HISTORY_LOCK):
        home = dagster_home(store)
        unfinished, runs = home / UNFINISHED_FILE, home / RUNS_FILE
        if unfinished.exists() or not runs.exists():
            unfinished.touch()
            _create_databases(home)
            once_free(unfinished, unfinished.unlink)
    return dg.DagsterInstance(
        InstanceType.EPHEMERAL,  # it is never handed to another process
        LocalArtifactStorage(str(home)),
        _PooledRuns(f"sqlite:///{runs}"),
        PooledEventLog(str(home)),
        run_coordinator=DefaultRunCoordinator(),
        compute_log_manager=NoOpComputeLogManager(),  # capturing would take the terminal away from the progress bars
        run_launcher=SyncInMemoryRunLauncher(),
        settings={"telemetry": {"enabled": False}, "python_logs": {"python_log_level": "INFO"}},
    )


def tidy_history(store: Store, instance: dg.DagsterInstance) -> None:
    """Mark killed runs as failed, or they would fill the daemon's queue, and delete the oldest runs."""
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


def _create_databases(home: Path) -> None:
    for folder in ("history", "schedules"):
        shutil.rmtree(home / folder, ignore_errors=True)
    for path in home.glob("*.db*"):
        once_free(path, path.unlink)
    event_log = {"module": __name__, "class": PooledEventLog.__name__, "config": {"base_dir": str(home)}}
    dg.DagsterInstance.local_temp(str(home), overrides={"event_log_storage": event_log}).dispose()
