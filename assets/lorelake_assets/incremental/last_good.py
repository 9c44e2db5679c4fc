"""A book or map that was replaced by a broken file keeps its rows until that path holds a good one."""

from collections.abc import Mapping, Sequence

from lorelake_assets.incremental.step import Step
from lorelake_assets.library.files import stored_files
from lorelake_assets.library.identity import LibraryFile
from lorelake_assets.library.paths import composed
from lorelake_warehouse.arrow import column_values, without_sources
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.library import SOURCES


def last_good_sources(
    steps: Sequence[Step], snapshot: Snapshot, files: Mapping[str, LibraryFile]
) -> dict[str, LibraryFile]:
    """Sources that no file holds any more, each with the file that took its place and has not been read."""
    gone = without_sources(snapshot.read(SOURCES), files)
    if not len(gone):
        return {}
    # The first step of a kind is the one that finds out whether a file can be read.
    opening = {kind: snapshot.ledger(step.name) for step in reversed(steps) for kind in step.kinds}

    def was_read(file: LibraryFile) -> bool:
        entry = opening.get(file.kind, {}).get(file.source_id or "")
        return entry is not None and entry.status != "failed"

    unread = {file.key: file for file in stored_files(snapshot) if not was_read(file)}
    kept = {}
    for source_id, path in zip(column_values(gone, "source_id"), column_values(gone, "path"), strict=True):
        successor = unread.get(composed(path))
        if successor and was_read(predecessor := successor._replace(source_id=source_id)):
            kept[source_id] = predecessor
    return kept
