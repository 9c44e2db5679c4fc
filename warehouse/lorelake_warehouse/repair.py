"""Restores a lake's damaged files from their other copies, and drops the segments that have none, to be redone."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field

from lorelake_warehouse.commits import write_spares
from lorelake_warehouse.current import current_key, published_shapes
from lorelake_warehouse.damage import Shape, inspect_files, read_if_whole
from lorelake_warehouse.errors import DamagedLakeError, FileInUseError, LakeError
from lorelake_warehouse.manifest import (
    Manifest,
    Segment,
    create_manifest,
    known_numbers,
    manifest_key,
    parse_manifest,
    read_latest,
    read_manifest,
)
from lorelake_warehouse.salvage import PAID_STEP, PAID_TABLES, salvage_answers, segment_files
from lorelake_warehouse.segments import write_segment
from lorelake_warehouse.spares import SPARED_STEPS, spare_key
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.library import FILES


@dataclass
class Repairs:
    restored: list[str] = field(default_factory=list)  # the keys of files that are made again from another copy
    dropped: list[str] = field(default_factory=list)  # those of files that had none, and whose segments were dropped
    has_lost_manifest: bool = False
    has_lost_answers: bool = False


def repair_lake(store: Store, drop_lost_answers: bool = False) -> Repairs:
    """Leave a lake whose newest manifest lists only whole files. Where there is no lake, nothing is written."""
    repairs = Repairs()
    while (manifest := _newest_manifest(store, repairs)) is not None:
        lost = _restore_files(store, manifest, repairs)
        if not (lost or repairs.has_lost_manifest):
            break
        needs_salvage = repairs.has_lost_manifest or not lost.keys().isdisjoint(manifest.segments(PAID_STEP))
        # Without the lock, an answer that another run is just committing would be taken twice.
        with store.lock(PAID_STEP) if needs_salvage else nullcontext():
            steps = {step: tuple(s for s in segments if s not in lost) for step, segments in manifest.steps.items()}
            if needs_salvage:
                steps[PAID_STEP] = _paid_segments(store, manifest, lost, drop_lost_answers, repairs)
            if create_manifest(store, Manifest(manifest.number + 1, steps)):
                for segment, keys in lost.items():
                    is_salvaged = segment in manifest.segments(PAID_STEP)
                    (repairs.restored if is_salvaged else repairs.dropped).extend(keys)
                break
    return repairs


def verify_files(store: Store) -> None:
    """Read the files that a run has made while they are still in memory, so that the next run need not."""
    inspect_files(store, _shapes(read_latest(store)))


def _shapes(manifest: Manifest) -> dict[str, Shape]:
    stored = {key: Shape.of(segment, name) for segment, name, keys in _files(manifest) for key in keys}
    return stored | published_shapes(manifest)


def _newest_manifest(store: Store, repairs: Repairs) -> Manifest | None:
    """The newest state that can be read, under the highest number that was used. None where there never was a lake."""
    numbers = known_numbers(store)
    for number in reversed(numbers):
        with suppress(DamagedLakeError):
            manifest = read_manifest(store, number)
            repairs.has_lost_manifest = number != numbers[-1]
            if not repairs.has_lost_manifest:
                _restore_manifest(store, number, repairs)
            return Manifest(numbers[-1], manifest.steps)
    repairs.has_lost_manifest = bool(numbers) or any(any(segment_files(store, t.name)) for t in (FILES, *PAID_TABLES))
    return Manifest(max(numbers, default=0)) if repairs.has_lost_manifest else None


def _restore_manifest(store: Store, number: int, repairs: Repairs) -> None:
    key = manifest_key(number)
    if parse_manifest(store, key) is None:
        store.write(key, store.read(spare_key(key)))
        repairs.restored.append(key)
    elif parse_manifest(store, spare_key(key)) is None:
        store.write(spare_key(key), store.read(key))


def _restore_files(store: Store, manifest: Manifest, repairs: Repairs) -> dict[Segment, list[str]]:
    """Returns the segments that stay damaged, each with the keys of its lost files."""
    files, published = list(_files(manifest)), published_shapes(manifest)
    findings = inspect_files(store, _shapes(manifest))
    faulty = findings.missing | findings.damaged
    lost: dict[Segment, list[str]] = {}
    for segment, name, keys in files:
        if faulty.isdisjoint(keys):
            continue
        copies = [key for key in (*keys, current_key(segment, name)) if key not in faulty]
        source = next((key for key in copies if read_if_whole(store, key, Shape.of(segment, name)) is not None), None)
        if source is None:
            lost.setdefault(segment, []).append(keys[0])
            continue
        for key in filter(faulty.__contains__, keys):
            store.write(key, store.read(source))
            # A lake from before there were spares gets them without a word.
            if key == keys[0] or key in findings.damaged or key in findings.once_whole:
                repairs.restored.append(key)
    # `publish` makes these again.
    for key in findings.damaged & published.keys():
        with suppress(FileInUseError):
            store.delete_together([key])
    harmed = (findings.damaged | (findings.missing & findings.once_whole)) & published.keys()
    harmed -= {current_key(segment, name) for segment, name, keys in files if segment in lost or keys[0] in faulty}
    if harmed and known_numbers(store)[-1] == manifest.number:  # or else another run has replaced them
        repairs.restored += sorted(harmed)
    return lost


def _files(manifest: Manifest) -> Iterator[tuple[Segment, str, list[str]]]:
    """Each segment and table, with the key of its file and then of any spare."""
    for step, segments in manifest.steps.items():
        for segment in segments:
            for name in segment.rows:
                key = segment.key(name)
                yield segment, name, [key, spare_key(key)] if step in SPARED_STEPS else [key]


def _paid_segments(
    store: Store, manifest: Manifest, lost: dict[Segment, list[str]], drop_lost_answers: bool, repairs: Repairs
) -> tuple[Segment, ...]:
    whole = [segment for segment in manifest.segments(PAID_STEP) if segment not in lost]
    damaged = [segment for segment in manifest.segments(PAID_STEP) if segment in lost]
    salvage = salvage_answers(store, whole, damaged)
    repairs.has_lost_answers = not salvage.is_complete
    if repairs.has_lost_answers and not drop_lost_answers:
        place = lost[damaged[0]][0] if damaged else f"data/{PAID_TABLES[-1].name}"
        raise LakeError(
            f"{store}/{place} is missing or damaged, and has no whole spare. Claude was paid for what it held. "
            "Restore it from a backup, or go on without it by `lorelake run --drop-lost-answers`."
        )
    if (segment := write_segment(store, salvage.tables)) is None:
        return tuple(whole)
    write_spares(store, segment)
    return (*whole, segment)
