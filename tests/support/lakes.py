"""Builds libraries, and runs the real pipeline or the real command over them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import lorelake
from lorelake_assets.definitions import build_definitions
from lorelake_assets.defs.checks import offending_rows
from lorelake_assets.defs.job import CHECKS, WHOLE_RUN_TAGS
from lorelake_warehouse.connection import open_database
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES
from support.engine import run_steps
from support.maps import catalog, draw_map, save_image, save_json
from support.pdfs import heading, write_pdf

REPOSITORY = Path(__file__).parents[2]
EXAMPLES = REPOSITORY / "examples"
COMPARED_TABLES = [name for name in TABLES if name not in ("ledger", "changes")]  # those two tell of past runs
# A step's tables and its ledger change together, so no state of the lake has a row that this returns.
TORN = """
    (select source_id from pages except select source_id from ledger where step = 'pages')
    union all (select source_id from ledger where step = 'pages' and status = 'ok' except select source_id from pages)
    union all (select source_id from areas except select source_id from dungeons)
    union all (select source_id from dungeons except select source_id from areas)
    union all select any_value(source_id) from areas group by source_id, area_id having count(*) > 1
"""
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


def refresh(lake, *paths, **options):
    """Brings the lake up to date, and then runs the asset checks."""
    record = run_steps(lake, *paths, **options)
    offenders = zip(CHECKS, offending_rows(Snapshot(Store(lake)), CHECKS), strict=True)
    record.failed_checks = {f"{check.table}.{check.query.name}" for check, found in offenders if found}
    return record


def execute_job(lake, tags=WHOLE_RUN_TAGS, **options):
    """Runs the lake's job as a schedule or a backfill would, with the settings of lorelake.toml."""
    job = build_definitions(lake).resolve_job_def("lorelake_refresh")
    return job.execute_in_process(tags=tags, **options)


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
