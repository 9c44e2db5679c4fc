"""What the steps of one run share."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from lorelake_core.workers.sharing import Workers

from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings import Settings
from lorelake_warehouse.store import Store


@dataclass(frozen=True)
class RunIdentity:
    run_id: str  # the Dagster runs of one `lorelake run` share the first one's
    backfill_id: str | None = None
    is_last_range: bool = True  # of the buckets that were asked for

    def budget(self, has_own_cap: bool) -> str:
        """Runs with the same budget share one cap. A night lasts from noon to noon, in local time."""
        if has_own_cap:
            return f"run {self.run_id}"
        if self.backfill_id:
            return f"backfill {self.backfill_id}"
        return f"night of {(datetime.now() - timedelta(hours=12)).date()}"


@dataclass(frozen=True)
class Run:
    store: Store
    settings: Settings
    workers: Workers
    progress: Progress
    identity: RunIdentity
