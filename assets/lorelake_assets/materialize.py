"""Runs a lake's job in this process, on the lake's own Dagster instance."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import dagster as dg

from lorelake_assets.engine.progress import Progress
from lorelake_assets.names import Names
from lorelake_assets.wiring import ALL_BUCKETS_TAGS, wire
from lorelake_warehouse.store import Store

_INSTANCE_FILE = "dagster/dagster.yaml"
_INSTANCE_SETTINGS = b"telemetry:\n  enabled: false\n"
_SILENT_CONSOLE = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def dagster_home(store: Store) -> Path:
    """The folder of the instance that records this lake's runs."""
    if not store.path(_INSTANCE_FILE).exists():
        store.write(_INSTANCE_FILE, _INSTANCE_SETTINGS)
    return store.path(_INSTANCE_FILE).parent


def materialize(store: Store, overrides: Mapping[str, Any], progress: Progress) -> list[str]:
    """Refreshes every table. Returns the checks that found a table to be wrong, as `table.check`."""
    names = Names()
    job = wire(store, names, overrides, progress).resolve_job_def(names.job)
    # Two first runs would both try to create the instance's databases.
    with store.lock("dagster"):
        instance = dg.DagsterInstance.from_config(str(dagster_home(store)))
    with instance:
        result = job.execute_in_process(run_config=_SILENT_CONSOLE, instance=instance, tags=ALL_BUCKETS_TAGS)
    return [
        f"{check.asset_key.path[-1]}.{check.check_name}"
        for check in result.get_asset_check_evaluations()
        if not check.passed and check.severity == dg.AssetCheckSeverity.ERROR
    ]
