"""What the steps of one run share, and the kind of step that works on a whole run."""

import uuid
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from lorelake_assets.incremental.buckets import BUCKETS
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.step import Step
from lorelake_assets.library.files import ScannedLibrary
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings import Settings
from lorelake_core.workers.dispatch import Workers
from lorelake_io.writer import Batches
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store


@dataclass(frozen=True)
class Run:
    store: Store
    pipeline: Sequence[Step]
    settings: Settings
    workers: Workers
    progress: Progress
    # The passes of one `lorelake run` share an id, which is also that of the first one that Dagster records.
    run_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    backfill_id: str | None = None
    buckets: Collection[str] = BUCKETS  # those that a partitioned step may read
    is_last_range: bool = True  # of the buckets that were asked for
    only: Collection[str] | None = None  # the sources that `correct` or `forget` may read; None in a real run
    scanned: ScannedLibrary | None = None  # a scan that the `files` step need not repeat

    def plan(self) -> Plan:
        """A plan for the lake as it is now."""
        return Plan(self.pipeline, Snapshot(self.store), self.settings)

    @property
    def budget(self) -> str:
        """The name under which runs share one cap. A night lasts from noon to noon, in local time."""
        if self.settings.has_own_cap or self.settings.max_usd is None:
            return f"run {self.run_id}"
        if self.backfill_id:
            return f"backfill {self.backfill_id}"
        return f"night of {(datetime.now() - timedelta(hours=12)).date()}"


@dataclass(frozen=True, kw_only=True, eq=False)
class LakeStep(Step):
    """A step that computes its tables for the whole lake at once."""

    compute: Callable[[Run], Batches]
    has_work: Callable[[Plan], bool]
