"""Brings the tables up to date with corrections.toml, without a run. It reads no new file and buys nothing."""

from lorelake_core.workers.sharing import Workers

from lorelake_assets.incremental.loop import BUCKETS, refresh
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.run import Run, RunIdentity
from lorelake_assets.library.corrections_file import read_entries
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings import load_settings
from lorelake_assets.steps.books import modules
from lorelake_assets.steps.matching import Matcher
from lorelake_assets.steps.pipeline import STEPS
from lorelake_assets.steps.sources import status_tables
from lorelake_io.writer import StepWriter
from lorelake_warehouse.arrow import column_values
from lorelake_warehouse.current import publish
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES
from lorelake_warehouse.tables.corrections import CORRECTION_OUTCOMES
from lorelake_warehouse.tables.library import SOURCES


def apply_corrections(store: Store) -> None:
    """Redoes what is out of date for the sources that have corrections, or had them."""
    snapshot = Snapshot(store, read_existing(store))
    run = Run(store, load_settings(store), Workers(1), Progress(), RunIdentity("correct"))
    source_ids = {
        *Matcher(snapshot).by_source(read_entries(store)),
        *column_values(snapshot.read(CORRECTION_OUTCOMES), "source_id"),
    }
    for step in STEPS[STEPS.index(modules.STEP) :]:
        with store.lock(step.name), StepWriter(store, step.name) as writer:
            refresh(step, STEPS, run, writer, BUCKETS, source_ids)
    with store.lock(SOURCES.name):
        StepWriter(store, SOURCES.name).put_whole(
            status_tables(Plan(STEPS, Snapshot(store), run.settings), is_run=False)
        )
    publish(store, TABLES.values())
