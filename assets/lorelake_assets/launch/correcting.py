"""Brings the tables up to date with corrections.toml. It reads no new file and buys nothing."""

from lorelake_assets.incremental.loop import bring_up_to_date
from lorelake_assets.library.corrections_file import read_entries
from lorelake_assets.library.progress import Progress
from lorelake_assets.steps.matching import Matcher
from lorelake_assets.steps.pipeline import MODULES_STEP, PIPELINE, SOURCES_STEP, open_run
from lorelake_io.frames import read_frame
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.audit import CORRECTION_OUTCOMES

_CORRECTED_STEPS = PIPELINE[PIPELINE.index(MODULES_STEP) : PIPELINE.index(SOURCES_STEP) + 1]


def apply_corrections(store: Store) -> None:
    """Redo what is out of date for the sources that have corrections, or had them."""
    snapshot = Snapshot(store, read_existing(store))
    source_ids = {
        *Matcher(snapshot).pairs(read_entries(store))["source_id"],
        *read_frame(snapshot, CORRECTION_OUTCOMES)["source_id"],
    }
    with open_run(store, {"workers": 1, "dask": None}, Progress(), only=source_ids) as run:
        bring_up_to_date(run, _CORRECTED_STEPS)
