"""The names that lorelake takes in a Dagster deployment."""

import re
from collections.abc import Sequence

import dagster as dg

from lorelake_warehouse.declaration import Table

NIGHTLY = "0 3 * * *"
SCHEDULE_VARIABLE = "LORELAKE_SCHEDULE"


class Names:
    """Every name carries the prefix, so that a host's own definitions, or a second lake's, never clash with ours."""

    def __init__(self, key_prefix: str | Sequence[str] = ()) -> None:
        self._prefix = [key_prefix] if isinstance(key_prefix, str) and key_prefix else list(key_prefix)
        self.group = re.sub(r"\W", "_", "_".join(self._prefix), flags=re.ASCII) or "lorelake"
        self.run_resource = self.of("run")
        self.io_manager = self.of("io_manager")
        self.job = self.of("refresh")

    def of(self, name: str) -> str:
        return f"{self.group}_{name}"

    def asset_key(self, table: Table) -> dg.AssetKey:
        return dg.AssetKey([*self._prefix, table.name])
