"""The real loop on a real lake, without the seconds that Dagster adds to each run."""

from collections import Counter

from lorelake_assets.incremental.loop import bring_up_to_date, execute_directly
from lorelake_assets.library.files import stored_files
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings_file import add_to_library
from lorelake_assets.steps.pipeline import FILES_STEP, PIPELINE, open_run
from lorelake_warehouse.commits import create_lake
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES


class RunRecord(Progress):
    """What a run did: how many sources each step read, what it said, and which checks failed."""

    def __init__(self):
        self.read = Counter()
        self.notices = []
        self.failed_checks = set()

    def advance(self, step, source_id, noun):
        self.read[step] += 1

    def notice(self, message):
        self.notices.append(message)


def run_steps(lake, *paths, steps=PIPELINE, exclude=(), after_scan=lambda: None, run_fields=None, **settings):
    store, record = Store(lake), RunRecord()
    add_to_library(store, paths, exclude)
    create_lake(store)

    def execute(run, work):
        after_scan()
        execute_directly(run, work)

    with open_run(store, {"workers": 1, **settings}, record, **run_fields or {}) as run:
        bring_up_to_date(run, steps, execute)
    return record


def scan(lake, *paths, **options):
    return run_steps(lake, *paths, steps=[FILES_STEP], **options)


def files(lake):
    """Each file's error, by name."""
    return {file.name: file.error for file in stored_files(Snapshot(Store(lake)))}


def table(lake, name):
    return sorted(Snapshot(Store(lake)).read(TABLES[name]).to_pylist(), key=repr)


def tables(lake, but=()):
    return {name: table(lake, name) for name in TABLES if name not in (*but, "changes")}  # that tells of past runs


def states(lake):
    return {row["name"]: row["status"] for row in table(lake, "sources")}
