"""The `files` table: the library as the last scan found it."""

from collections.abc import Iterator

import pyarrow as pa

from lorelake_assets.engine.progress import Progress
from lorelake_assets.library.identity import Identifier, LibraryFile, shown_path
from lorelake_assets.library.scan import Scan, is_under
from lorelake_assets.library.settings import Settings
from lorelake_core.outputs.marks import is_marked
from lorelake_warehouse.arrow import column_values, from_columns
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.library import FILES


def stored_files(snapshot: Snapshot) -> list[LibraryFile]:
    return library_files(snapshot.read(FILES))


def library_files(data: pa.Table) -> list[LibraryFile]:
    return list(map(LibraryFile._make, zip(*(column_values(data, name) for name in LibraryFile._fields), strict=True)))


def files_by_source(snapshot: Snapshot) -> dict[str, LibraryFile]:
    """One file for each source: the first of its copies."""
    files: dict[str, LibraryFile] = {}
    for file in stored_files(snapshot):
        if file.source_id is not None:
            files.setdefault(file.source_id, file)
    return files


def scan_library(snapshot: Snapshot, settings: Settings, progress: Progress) -> pa.Table:
    known = {file.path: file for file in stored_files(snapshot)}
    scan = Scan(settings.exclude, lake_folder=str(snapshot.store))
    for root in settings.paths:
        scan.add(root)
    if scan.images_without_catalog:
        progress.notice(f"Images skipped because they have no catalog: {scan.images_without_catalog}.")
    identifier = Identifier(settings.world_size)
    files = {file.path: file for file in _out_of_reach(scan, known, progress)}
    for found in scan.found.values():
        path = shown_path(found.path)
        if path not in known and is_marked(found.path):
            continue
        file = identifier.identify(found, known.get(path))
        # A known map is opened again only if it has changed.
        if path not in known or file is known[path] or not is_marked(found.path):
            files[path] = file
    for warning in identifier.warnings:
        progress.notice(f"warning: {warning}")
    rows = [files[path] for path in sorted(files)]
    return from_columns(FILES, {name: [row[i] for row in rows] for i, name in enumerate(LibraryFile._fields)})


def _out_of_reach(scan: Scan, known: dict[str, LibraryFile], progress: Progress) -> Iterator[LibraryFile]:
    """A folder that cannot be listed is not known to be empty, so its rows stay."""
    for folder, cause in scan.unreachable.items():
        shown = shown_path(folder)
        progress.notice(f"{shown} cannot be listed ({cause}). The lake keeps what it had from there.")
        yield from (file for path, file in known.items() if is_under(path, [shown]))
