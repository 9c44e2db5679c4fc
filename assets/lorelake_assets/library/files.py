"""The `files` table: the library as the last scan found it."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

import pyarrow as pa

from lorelake_assets.library.absences import Absences
from lorelake_assets.library.finder import Finder
from lorelake_assets.library.identity import LibraryFile
from lorelake_assets.library.paths import shown_path
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings import Settings
from lorelake_assets.library.settings_file import with_stored_library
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
    """The table in the order in which copies are preferred: by path, with those in archives last."""
    rows = sorted(files, key=attrgetter("is_packed", "path"))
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
    finder = Finder(snapshot.store, settings, _by_path(snapshot))
    known, scan, files = finder.known, finder.scan, finder.identify_all(progress)
    finder.archives.save(scan.in_cloud)
    present_ids = {file.source_id for file in files.values() if file.source_id}
    arrived = [file for path, file in files.items() if path not in known or known[path].source_id != file.source_id]
    seen = {file.key for file in arrived}.union(files, map(shown_path, finder.passed_over))
    gone = [file for path, file in known.items() if path not in seen and file.key not in seen]
    absences = Absences(scan, known.values())
    kept = absences.kept(gone, present_ids, {file.source_id for file in arrived if file.source_id})
    absences.report(progress)
    return ScannedLibrary(files_table([*files.values(), *kept]), basis)


def present_files(snapshot: Snapshot, settings: Settings, progress: Progress) -> list[LibraryFile]:
    """The files under the settings' paths, which need not be the lake's library."""
    finder = Finder(snapshot.store, settings, _by_path(snapshot))
    files = finder.identify_all(progress)
    for place in finder.scan.missing_roots:
        progress.notice(f"warning: {shown_path(place)} {finder.scan.unreachable[place]}.")
    return sorted(files.values(), key=attrgetter("path"))


def unseen_files(snapshot: Snapshot, settings: Settings) -> dict[str, str]:
    """Map each file that a run would have to read to its stamp, without hashing any."""
    return Finder(snapshot.store, settings, _by_path(snapshot)).unseen()


def _by_path(snapshot: Snapshot) -> dict[str, LibraryFile]:
    return {file.path: file for file in stored_files(snapshot)}
