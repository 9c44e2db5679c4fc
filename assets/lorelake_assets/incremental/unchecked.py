"""Which of a lake's files the checks have yet to see. Files never change, so one that passed need not be read again."""

import json
from collections.abc import Iterable

from lorelake_warehouse.arrow import column_values
from lorelake_warehouse.ledger import read_ledger
from lorelake_warehouse.manifest import Manifest, Segment
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.library import LEDGER, SOURCES

CHECKED_FILE = "checked.json"


def unchecked_part(snapshot: Snapshot, version: str) -> Manifest:
    """The new segments, and all that share a source with one or hold a source that has left the library."""
    checked = _read_checked(snapshot, version)
    library = set(column_values(snapshot.read(SOURCES), "source_id"))
    held = {segment: read_ledger(snapshot.store, segment).keys() for segment in snapshot.manifest.all_segments()}
    changed = {
        source_id for segment, source_ids in held.items() if segment.id not in checked for source_id in source_ids
    }

    def is_due(segment: Segment) -> bool:
        if segment.id not in checked or LEDGER.name not in segment.rows:
            return True
        return not (held[segment].isdisjoint(changed) and held[segment] <= library)

    steps = {step: tuple(filter(is_due, segments)) for step, segments in snapshot.manifest.steps.items()}
    return Manifest(snapshot.manifest.number, steps)


def mark_checked(snapshot: Snapshot, version: str) -> None:
    segment_ids = {segment.id for segment in snapshot.manifest.all_segments()}
    if segment_ids != _read_checked(snapshot, version):
        snapshot.store.write(CHECKED_FILE, json.dumps({version: sorted(segment_ids)}).encode())


def _read_checked(snapshot: Snapshot, version: str) -> set[str]:
    try:
        segment_ids: Iterable[str] = json.loads(snapshot.store.read(CHECKED_FILE))[version]
        return set(segment_ids)
    except (OSError, ValueError, KeyError, TypeError):
        return set()
