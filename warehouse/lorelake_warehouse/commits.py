"""Changes a step's tables together, by creating the next manifest."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence

from lorelake_warehouse.arrow import TableData, concat, of_sources
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.manifest import GRACE_SECONDS, Manifest, Segment, create_manifest, read_latest
from lorelake_warehouse.segments import SEGMENT_BYTES, read_segment, sources_in, write_segment
from lorelake_warehouse.spares import SPARED_STEPS, spare_key
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES

# Each further file costs every query about a fifth of a millisecond.
MAX_SMALL_SEGMENTS = 8


def create_lake(store: Store) -> None:
    """Makes an empty lake, unless there is one already."""
    if read_latest(store).number == 0:
        create_manifest(store, Manifest(number=1))


def replace_sources(store: Store, step: str, source_ids: Collection[str], tables: TableData) -> None:
    """Drops the step's rows for these sources and adds `tables`, whose ledger rows must be among them."""

    def without_them(segment: Segment) -> Segment | None:
        held = sources_in(store, segment)
        if held.isdisjoint(source_ids):
            return segment
        if all(source_id in source_ids for source_id in held):
            return None
        kept = {name: of_sources(data, source_ids, invert=True) for name, data in _read_whole(store, [segment]).items()}
        return write_segment(store, kept)

    _commit(store, step, lambda segments: [*map(without_them, segments), write_segment(store, tables)])


def replace_tables(store: Store, step: str, tables: TableData) -> None:
    """Replaces all of the step's rows. Nothing is written if they are as they were."""
    before = _read_whole(store, read_latest(store).segments(step))
    filled = {name: data for name, data in tables.items() if len(data)}
    if before.keys() != filled.keys() or not all(before[name].equals(data) for name, data in filled.items()):
        _commit(store, step, lambda _: [write_segment(store, filled)])


def append_rows(store: Store, step: str, tables: TableData) -> None:
    """Add rows, for a step whose rows are never replaced."""
    _commit(store, step, lambda segments: [*segments, write_segment(store, tables)])
    compact(store, step)


def compact(store: Store, step: str) -> None:
    """Merges the step's small segments once they are many."""

    def merged(segments: Sequence[Segment]) -> Sequence[Segment | None]:
        small = [segment for segment in segments if segment.size_bytes < SEGMENT_BYTES // 2]
        if len(small) <= MAX_SMALL_SEGMENTS:
            return segments
        groups: list[list[Segment]] = [[]]
        for segment in small:
            if sum(member.size_bytes for member in groups[-1]) + segment.size_bytes > SEGMENT_BYTES:
                groups.append([])
            groups[-1].append(segment)
        large = [segment for segment in segments if segment not in small]
        return [*large, *(write_segment(store, _read_whole(store, group)) for group in groups)]

    _commit(store, step, merged)


def write_spares(store: Store, segment: Segment) -> None:
    for key in map(segment.key, segment.rows):
        store.write(spare_key(key), store.read(key))


def _commit(store: Store, step: str, change: Callable[[Sequence[Segment]], Iterable[Segment | None]]) -> None:
    """Applies the change to the newest manifest, and to the next one if another writer gets in first."""
    before: Sequence[Segment] | None = None
    after: tuple[Segment, ...] = ()
    started_at = time.time()
    while True:
        latest = read_latest(store)
        if latest.segments(step) != before:
            before = latest.segments(step)
            after = tuple(segment for segment in change(before) if segment is not None)
        if time.time() - started_at > GRACE_SECONDS / 2:
            # The machine slept, and another's clean-up may have taken the new files, or freed the next number.
            before, started_at = None, time.time()
            continue
        if step in SPARED_STEPS:
            for segment in set(after).difference(latest.segments(step)):
                write_spares(store, segment)
        if after == before or create_manifest(store, Manifest(latest.number + 1, {**latest.steps, step: after})):
            return


def _read_whole(store: Store, segments: Sequence[Segment]) -> TableData:
    for segment in segments:
        for name, width in segment.widths.items():
            if name not in TABLES or width > len(TABLES[name].columns):
                raise LakeError(
                    f"A newer version of lorelake wrote `{name}` in {store}, and this one would lose columns "
                    "of it. Upgrade lorelake."
                )
    names = dict.fromkeys(name for segment in segments for name in segment.rows)
    return {
        name: concat(TABLES[name], (read_segment(store, segment, TABLES[name]) for segment in segments))
        for name in names
    }
