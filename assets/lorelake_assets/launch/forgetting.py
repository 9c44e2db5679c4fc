"""Drops a folder or file from the library, and its rows from the lake. It reads no book and buys nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lorelake_assets.incremental.healing import require_corrections
from lorelake_assets.incremental.loop import bring_up_to_date
from lorelake_assets.library.files import files_table, stored_files
from lorelake_assets.library.identity import LibraryFile
from lorelake_assets.library.own_files import keep_own_files
from lorelake_assets.library.paths import absolute, as_known, shown_path
from lorelake_assets.library.placeholders import has_stub
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.scan import is_under
from lorelake_assets.library.settings_file import load_settings, remove_paths
from lorelake_assets.steps.pipeline import SOURCE_STEPS, SOURCES_STEP, open_run
from lorelake_core.errors import InputError
from lorelake_warehouse.commits import replace_tables
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.library import FILES


class Forgotten(NamedTuple):
    path: str
    file_count: int
    is_passed_over: bool  # it is still there inside a library folder, so later runs are told to skip it


def forget_paths(store: Store, paths: Sequence[Path], progress: Progress | None = None) -> list[Forgotten]:
    """Drop these paths and their rows. One wrong path leaves everything as it was."""
    read_existing(store)
    require_corrections(store)
    progress = progress or Progress()
    with store.lock(FILES.name):
        files = stored_files(Snapshot(store))
        roots = load_settings(store).paths
        keep_own_files(store, progress)
        known_paths = [*roots, *(file.exact["path"] for file in files)]
        places = list(dict.fromkeys(as_known(str(absolute(path.expanduser())), known_paths) for path in paths))
        forgotten = [_describe(place, places, files, roots) for place in places]
        remove_paths(store, places, [entry.path for entry in forgotten if entry.is_passed_over])
        rest = files_table(file for file in files if not is_under(file.path, places))
        replace_tables(store, FILES.name, {FILES.name: rest})
    with open_run(store, {}, progress, only=()) as run:
        bring_up_to_date(run, (*SOURCE_STEPS, SOURCES_STEP))
    return forgotten


def _describe(place: str, places: Sequence[str], files: Sequence[LibraryFile], roots: Sequence[str]) -> Forgotten:
    held = [file for file in files if is_under(file.path, [place])]
    if not held and not any(is_under(root, [place]) for root in roots):
        library = f"Its library is: {', '.join(map(shown_path, roots))}." if roots else "Its library is empty."
        raise InputError(f"The lake has nothing from {shown_path(place)}. {library}")
    is_inside_library = is_under(place, [root for root in roots if not is_under(root, places)])
    is_there = any(Path(path).exists() or has_stub(path) for path in {file.disk_path for file in held})
    return Forgotten(place, len(held), is_inside_library and is_there)
