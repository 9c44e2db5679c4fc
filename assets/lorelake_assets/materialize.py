"""Runs a lake's job in this process, on the lake's own Dagster instance."""

from collections.abc import Mapping
from typing import Any

import dagster as dg

from lorelake_assets.engine.progress import Progress
from lorelake_assets.instance import open_instance
from lorelake_assets.names import Names
from lorelake_assets.wiring import ALL_BUCKETS_TAGS, wire
from lorelake_warehouse.store import Store

_SILENT_CONSOLE = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def materialize(store: Store, overrides: Mapping[str, Any], progress: Progress) -> list[str]:
    """Refreshes every table. Returns the checks that found a table to be wrong, as `table.check`."""
    names = Names()
    job = wire(store, names, overrides, progress).resolve_job_def(names.job)
    with open_instance(store) as instance:
        result = job.execute_in_process(run_config=_SILENT_CONSOLE, instance=instance, tags=ALL_BUCKETS_TAGS)
    return [
        f"{check.asset_key.path[-1]}.{check.check_name}"
        for check in result.get_asset_check_evaluations()
        if not check.passed and check.severity == dg.AssetCheckSeverity.ERROR
    ]
