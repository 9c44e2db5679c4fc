"""Builds libraries, and runs the real pipeline or the real command over them."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import dagster as dg

import lorelake
from lorelake_assets.defs.names import Names
from lorelake_assets.defs.wiring import ALL_BUCKETS_TAGS, wire
from lorelake_assets.library.additions import add_to_library
from lorelake_assets.library.progress import Progress
from lorelake_warehouse.connection import open_database
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES
from support.maps import catalog, draw_map, save_image, save_json
from support.pdfs import heading, write_pdf

REPOSITORY = Path(__file__).parents[2]
EXAMPLES = REPOSITORY / "examples"
COMPARED_TABLES = [name for name in TABLES if name not in ("ledger", "changes")]  # those two tell of past runs
ROOMS = ("Entrance Hall", "Guard Room", "Flooded Cellar", "Old Chapel", "Crypt", "Store Room", "Throne Room")
ROOM_TEXT = (
    "The floor of this chamber is thick with dust, and a door in the north wall stands open. "
    "Two goblins crouch behind a locked chest that holds 40 gp, and attack anyone who enters the room."
)


def write_book(path, title="The Sunken Keep", keys=(1, 2, 3, 4, 5)):
    path.parent.mkdir(parents=True, exist_ok=True)
    entries = [part for key in keys for part in (heading(f"{key}. {ROOMS[(key - 1) % len(ROOMS)]}"), ROOM_TEXT)]
    write_pdf(path, [[heading(title, size=22), *entries[:6]], entries[6:] or ["The end."]])
    return path


def write_map(path, classes=None, size=(100, 100), **boxes_by_class):
    path.parent.mkdir(parents=True, exist_ok=True)
    save_json(path.with_name(f"{path.stem}.catalog.json"), classes or catalog())
    boxes = boxes_by_class or {"river": [(45, 0, 55, 100)], "house": [(5, 5, 15, 15), (70, 5, 80, 15)]}
    return save_image(path, draw_map(size, **boxes))


class RunRecord(Progress):
    """What a run did: how many sources each step read, what it said, and which checks failed."""

    def __init__(self):
        self.read = Counter()
        self.notices = []
        self.failed_checks = set()

    def advance(self, step, source_id):
        self.read[step] += 1

    def notice(self, message):
        self.notices.append(message)


def refresh(lake, *paths, exclude=(), tags=ALL_BUCKETS_TAGS, **settings):
    """As `lorelake run`, in this process and without storing Dagster's events, which is most of a small run's time."""
    store, names, record = Store(lake), Names(), RunRecord()
    add_to_library(store, paths, exclude)
    job = wire(store, names, {"workers": 1, **settings}, record).resolve_job_def(names.job)
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    with dg.DagsterInstance.ephemeral() as instance:
        instance.event_log_storage.store_event = lambda event: None
        checks = job.execute_in_process(run_config=quiet, instance=instance, tags=tags).get_asset_check_evaluations()
    record.failed_checks = {f"{c.asset_key.path[-1]}.{c.check_name}" for c in checks if not c.passed}
    return record


def rows(lake, query):
    with lorelake.open(lake).connect() as connection:
        return connection.sql(query).fetchall()


def statuses(lake):
    return dict(rows(lake, "select name, status from sources"))


def contents(lake):
    """Every table's rows, for comparing two lakes."""
    with lorelake.open(lake).connect() as connection:
        return {name: connection.sql(f"from {name} order by all").fetchall() for name in COMPARED_TABLES}


def published_contents(lake):
    """The same, as other tools read them from LAKE/current."""
    with open_database() as database:
        files = {name: str(Path(lake, "current", name, "*.parquet")) for name in COMPARED_TABLES}
        return {name: database.read_parquet(glob).order("all").fetchall() for name, glob in files.items()}


def command(*arguments, module="lorelake", cwd=None, **environment):
    return subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
    )


def command_json(*arguments):
    done = command(*arguments, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
