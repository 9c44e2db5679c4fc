"""Checks the SQLite files of a lake's history of runs, without loading Dagster."""

import shutil
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.held_files import once_free
from lorelake_warehouse.store import Store

HISTORY_LOCK = "dagster"
RUNS_FILE = "history/runs.db"
# Dagster makes its tables one by one, and would take a database that a killed run left half made for whole.
UNFINISHED_FILE = "unfinished"

_TABLES_BY_FILE = {RUNS_FILE: "runs", "event_log.db": "event_logs", "schedules/schedules.db": "instigators"}
_SET_ASIDE = "damaged"


def history_folder(store: Store) -> Path:
    folder = store.local.path("dagster")
    if "?" in str(folder) or unquote(str(folder)) != str(folder):
        raise LakeError(
            f"A run cannot be recorded in {folder}, since Dagster takes `?` and codes such as `%20` for parts of an "
            "address. Rename the folder, or choose another --lake."
        )
    return folder


def set_aside_if_damaged(store: Store, is_thorough: bool) -> str | None:
    """Move a damaged history out of the way, and return what to tell the user. A quick look reads a page or two."""
    home = history_folder(store)
    if not home.is_dir():
        return None
    with store.local.lock(HISTORY_LOCK):
        present = [name for name in _TABLES_BY_FILE if (home / name).exists()]
        if (home / UNFINISHED_FILE).exists() or not present:
            return None
        if all(
            name in present and _is_whole(home / name, table, is_thorough) for name, table in _TABLES_BY_FILE.items()
        ):
            return None
        shutil.rmtree(aside := home / _SET_ASIDE, ignore_errors=True)
        aside.mkdir(exist_ok=True)
        for path in [path for name in _TABLES_BY_FILE for path in home.glob(f"{name}*")]:
            once_free(path, partial(path.replace, aside / path.name))
    return f"warning: The history of runs was damaged, and starts afresh. The old one is in {aside}."


def _is_whole(path: Path, table: str, is_thorough: bool) -> bool:
    try:
        with closing(sqlite3.connect(path)) as database:
            if not database.execute("select 1 from sqlite_master where name = ?", [table]).fetchall():
                return False
            return not is_thorough or database.execute("pragma quick_check(1)").fetchall() == [("ok",)]
    except sqlite3.DatabaseError as error:
        # Anything else, such as being busy, is no damage. The last byte of a code is its general kind.
        return error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
