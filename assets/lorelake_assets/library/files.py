"""The `files` table: the library as the last scan found it."""

from collections.abc import Iterable
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple

import pyarrow as pa

from lorelake_assets.library.absences import Absences
from lorelake_assets.library.identity import Identifier, LibraryFile
from lorelake_assets.library.paths import shown_path
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.scan import Scan
from lorelake_assets.library.settings import Settings
from lorelake_assets.library.settings_file import with_stored_library
from lorelake_core.maps.outputs.marks import is_marked
from lorelake_warehouse.arrow import column_values, from_columns
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.library import FILES


class ScannedLibrary(NamedTuple):
    files: pa.Table
    basis: object  # the stored files and settings that the scan started from


def stored_files(snapshot: Snapshot) -> list[LibraryFile]:
    data = snapshot.read(FILES)
    return list(map(LibraryFile._make, zip(*(column_values(data, name) for name in LibraryFile._fields), strict=True)))


def files_table(files: Iterable[LibraryFile]) -> pa.Table:
    rows = sorted(files, key=attrgetter("path"))
    return from_columns(FILES, {name: [row[i] for row in rows] for i, name in enumerate(LibraryFile._fields)})


def files_by_source(snapshot: Snapshot) -> dict[str, LibraryFile]:
    """Map each source to its file: the first of its copies that is in reach."""
    files: dict[str, LibraryFile] = {}
    for file in stored_files(snapshot):
        if file.source_id is not None and files.setdefault(file.source_id, file).error and not file.error:
            files[file.source_id] = file
    return files


def scan_library(
    snapshot: Snapshot, settings: Settings, progress: Progress, earlier: ScannedLibrary | None = None
) -> ScannedLibrary:
    """List the files that are there, and those that the lake knows and cannot reach just now.

    An earlier scan of this run is reused, unless another command has changed the library since.
    """
    # Another run, or `forget`, may have changed the library since this run began.
    settings = with_stored_library(snapshot.store, settings)
    basis = (snapshot.manifest.segments(FILES.name), settings.paths, settings.exclude, settings.forgotten)
    if earlier and earlier.basis == basis:
        return earlier
    known = _by_path(snapshot)
    scan = _walk(snapshot, settings)
    files = _identified(scan, known, settings, progress)
    present_ids = {file.source_id for file in files.values() if file.source_id}
    arrived = [file for path, file in files.items() if path not in known or known[path].source_id != file.source_id]
    seen = {file.key for file in arrived}.union(map(shown_path, scan.found))
    gone = [file for path, file in known.items() if path not in seen and file.key not in seen]
    absences = Absences(scan)
    kept = absences.kept(gone, present_ids, {file.source_id for file in arrived if file.source_id})
    absences.report(progress)
    return ScannedLibrary(files_table([*files.values(), *kept]), basis)


def present_files(snapshot: Snapshot, settings: Settings, progress: Progress) -> list[LibraryFile]:
    """The files under the settings' paths, which need not be the lake's library."""
    scan = _walk(snapshot, settings)
    for place in scan.missing_roots:
        progress.notice(f"warning: {shown_path(place)} {scan.unreachable[place]}.")
    return sorted(_identified(scan, _by_path(snapshot), settings, progress).values(), key=attrgetter("path"))


def unseen_files(snapshot: Snapshot, settings: Settings) -> dict[str, str]:
    """Map each file that a run would have to read to its stamp, without hashing any."""
    known = _by_path(snapshot)
    known_by_key = {file.key: file for file in known.values()}
    identifier = Identifier(settings)
    unseen = {}
    for found in _walk(snapshot, settings).found.values():
        path = shown_path(found.path)
        with suppress(OSError):
            stamp, stats = identifier.stamp(found)
            file = known.get(path) or known_by_key.get(found.key)
            is_seen = file is not None and file.stamp == stamp and file.error is None
            if not is_seen and not identifier.is_too_large(stats) and not is_marked(found.path):
                unseen[path] = stamp
    return unseen


def _by_path(snapshot: Snapshot) -> dict[str, LibraryFile]:
    return {file.path: file for file in stored_files(snapshot)}


def _walk(snapshot: Snapshot, settings: Settings) -> Scan:
    return Scan(settings.paths, settings.exclude, settings.forgotten, lake_folder=str(snapshot.store))


def _identified(
    scan: Scan, known: dict[str, LibraryFile], settings: Settings, progress: Progress
) -> dict[str, LibraryFile]:
    if scan.images_without_catalog:
        progress.notice(f"Images skipped because they have no catalog: {scan.images_without_catalog}.")
    identifier = Identifier(settings)
    accented = {file.key: file for path, file in known.items() if not path.isascii()}
    files: dict[str, LibraryFile] = {}
    contents: set[tuple[str, str | None]] = set()
    for found in scan.found.values():
        path = shown_path(found.path)
        before = known.get(path) or accented.get(found.key)
        if before is None and is_marked(found.path):
            continue
        file = identifier.identify(found, before)
        # A known map is opened again only if it has changed.
        if before is not None and file is not before and is_marked(found.path):
            continue
        # Both forms of one name are one file, unless they really hold different things.
        if (file.key, file.source_id) not in contents:
            contents.add((file.key, file.source_id))
            files[path] = file
    for warning in identifier.warnings:
        progress.notice(f"warning: {warning}")
    return files
