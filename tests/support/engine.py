"""The real steps on a real lake, without the seconds that Dagster adds to each run."""

from lorelake_core.workers.sharing import Workers

from lorelake_assets.incremental.loop import BUCKETS, refresh
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.run import Run, RunIdentity
from lorelake_assets.library.additions import add_to_library
from lorelake_assets.library.files import scan_library, stored_files
from lorelake_assets.library.settings import load_settings
from lorelake_assets.steps.pipeline import STEPS
from lorelake_assets.steps.sources import status_tables
from lorelake_io.writer import StepWriter
from lorelake_warehouse.commits import create_lake
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES
from support.lakes import RunRecord


def scan(lake, *paths, exclude=(), **settings):
    """Only the `files` step."""
    store, record = Store(lake), RunRecord()
    add_to_library(store, paths, exclude)
    create_lake(store)
    files = scan_library(Snapshot(store), load_settings(store, settings), record)
    StepWriter(store, "files").put_whole({"files": files})
    return record


def run_steps(lake, *paths, after_scan=lambda: None, **settings):
    record = scan(lake, *paths, **settings)
    after_scan()
    store = Store(lake)
    run = Run(store, load_settings(store, settings), Workers(1), record, RunIdentity("test"))
    for step in STEPS:
        writer = StepWriter(store, step.name)
        refresh(step, STEPS, run, writer, BUCKETS)
        writer.commit()
    StepWriter(store, "sources").put_whole(status_tables(Plan(STEPS, Snapshot(store), run.settings)))
    return record


def files(lake):
    """Each file's error, by name."""
    return {file.name: file.error for file in stored_files(Snapshot(Store(lake)))}


def table(lake, name):
    return sorted(Snapshot(Store(lake)).read(TABLES[name]).to_pylist(), key=repr)


def tables(lake, but=()):
    return {name: table(lake, name) for name in TABLES if name not in but}


def states(lake):
    return {row["name"]: row["status"] for row in table(lake, "sources")}
