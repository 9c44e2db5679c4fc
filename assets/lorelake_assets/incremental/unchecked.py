"""Which segments Dagster's checks have yet to see. A segment never changes, so one that passed is not read again."""

import json
from collections.abc import Collection
from contextlib import suppress
from functools import cache

import lorelake_sql
from lorelake_assets.incremental.code_versions import query_version
from lorelake_assets.library.identity import short_digest
from lorelake_warehouse.arrow import column_values
from lorelake_warehouse.manifest import Manifest, Segment
from lorelake_warehouse.segments import sources_in
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.audit import CHANGES
from lorelake_warehouse.tables.library import LEDGER, SOURCES

CHECKED_FILE = "checked.json"


def unchecked_steps(snapshot: Snapshot) -> set[str]:
    """The steps that have changed since they passed: by `correct` or `forget`, or in a run that did not finish."""
    checked = _read_checked(snapshot)
    steps = snapshot.manifest.steps.keys() - {CHANGES.name}  # it has no checks
    return {step for step in steps if _segment_ids(snapshot, step) != checked.get(step)}


def unchecked_part(snapshot: Snapshot) -> Manifest:
    """The new segments, and all that share a source with one or hold a source that has left the library."""
    checked = {segment_id for segment_ids in _read_checked(snapshot).values() for segment_id in segment_ids}
    library = set(column_values(snapshot.read(SOURCES), "source_id"))
    held = {segment: sources_in(snapshot.store, segment) for segment in snapshot.manifest.all_segments()}
    changed = set[str]().union(*(source_ids for segment, source_ids in held.items() if segment.id not in checked))

    def is_due(segment: Segment) -> bool:
        if segment.id not in checked or LEDGER.name not in segment.rows:
            return True
        return not (held[segment].isdisjoint(changed) and held[segment] <= library)

    steps = {step: tuple(filter(is_due, segments)) for step, segments in snapshot.manifest.steps.items()}
    return Manifest(snapshot.manifest.number, steps)


def mark_checked(snapshot: Snapshot, steps: Collection[str]) -> None:
    before = _read_checked(snapshot)
    if (after := before | {step: _segment_ids(snapshot, step) for step in steps}) != before:
        with suppress(PermissionError):  # another program has it open, so the next run checks again
            snapshot.store.write(CHECKED_FILE, json.dumps({_version(): after}).encode())


def _segment_ids(snapshot: Snapshot, step: str) -> list[str]:
    return [segment.id for segment in snapshot.manifest.segments(step)]


def _read_checked(snapshot: Snapshot) -> dict[str, list[str]]:
    try:
        return {step: list(ids) for step, ids in json.loads(snapshot.store.read(CHECKED_FILE))[_version()].items()}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


@cache
def _version() -> str:
    return short_digest(*map(query_version, lorelake_sql.load_all("checks").values()))
