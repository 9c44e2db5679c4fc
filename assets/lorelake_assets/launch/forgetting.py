"""Drops a folder or file from the library, and its rows from the lake. It reads no book and buys nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lorelake_assets.incremental.plan import Plan
from lorelake_assets.library.files import files_table, stored_files
from lorelake_assets.library.identity import LibraryFile
from lorelake_assets.library.paths import absolute, shown_path
from lorelake_assets.library.scan import is_under
from lorelake_assets.library.settings import load_settings, strike_out
from lorelake_assets.steps.pipeline import STEPS
from lorelake_assets.steps.sources import status_tables
from lorelake_core.errors import InputError
from lorelake_io.writer import StepWriter
from lorelake_warehouse.current import publish
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES
from lorelake_warehouse.tables.library import FILES, SOURCES


class Forgotten(NamedTuple):
    path: str
    file_count: int
    is_passed_over: bool  # it is still there inside a library folder, so later runs are told to skip it


def forget_paths(store: Store, paths: Sequence[Path]) -> list[Forgotten]:
    """One wrong path leaves everything as it was."""
    read_existing(store)
    places = list(dict.fromkeys(str(absolute(path.expanduser())) for path in paths))
    with store.lock(FILES.name):
        files = stored_files(Snapshot(store))
        roots = load_settings(store).paths
        forgotten = [_judge(place, places, files, roots) for place in places]
        strike_out(store, places, [entry.path for entry in forgotten if entry.is_passed_over])
        rest = files_table(file for file in files if not is_under(file.path, places))
        StepWriter(store, FILES.name).put_whole({FILES.name: rest})
    _drop_orphans(store)
    return forgotten


def _judge(place: str, places: Sequence[str], files: Sequence[LibraryFile], roots: Sequence[str]) -> Forgotten:
    held = [file for file in files if is_under(file.path, [place])]
    if not held and not any(is_under(root, [place]) for root in roots):
        library = f"Its library is: {', '.join(map(shown_path, roots))}." if roots else "Its library is empty."
        raise InputError(f"The lake has nothing from {shown_path(place)}. {library}")
    is_inside_library = is_under(place, [root for root in roots if not is_under(root, places)])
    return Forgotten(place, len(held), is_inside_library and any(Path(file.exact["path"]).exists() for file in held))


def _drop_orphans(store: Store) -> None:
    settings = load_settings(store)
    for step in STEPS:
        with store.lock(step.name):
            plan = Plan(STEPS, Snapshot(store), settings)
            writer = StepWriter(store, step.name)
            writer.drop(plan.snapshot.ledger(step.name).keys() - plan.files.keys())
            writer.commit()
    with store.lock(SOURCES.name):
        StepWriter(store, SOURCES.name).put_whole(status_tables(Plan(STEPS, Snapshot(store), settings), is_run=False))
    publish(store, TABLES.values())
