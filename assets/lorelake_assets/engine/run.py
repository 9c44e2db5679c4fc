"""What the steps of one run share."""

from dataclasses import dataclass

from lorelake_assets.engine.progress import Progress
from lorelake_assets.engine.workers import Workers
from lorelake_assets.library.settings import Settings
from lorelake_warehouse.store import Store


@dataclass(frozen=True)
class Run:
    store: Store
    settings: Settings
    workers: Workers
    progress: Progress
