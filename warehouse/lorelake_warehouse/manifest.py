"""Numbered manifests. Each lists the files of one consistent state of the lake."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from lorelake_warehouse.errors import DamagedLakeError, LakeError
from lorelake_warehouse.spares import spare_key
from lorelake_warehouse.store import Store

FORMAT_VERSION = 1
# Readers take no lock, so this is how long a query may go on using the manifest that it started with.
GRACE_SECONDS = 24 * 60 * 60

_MANIFEST_NAME = re.compile(r"(\d{12})\.json")


@dataclass(frozen=True)
class Segment:
    """The rows that one step committed together: an immutable Parquet file for each table that has any."""

    id: str
    rows: Mapping[str, int]  # by table
    size_bytes: int  # in memory
    widths: Mapping[str, int]  # how many columns each table had; later versions only ever add columns

    def __hash__(self) -> int:
        return hash(self.id)

    def key(self, table_name: str) -> str:
        return f"data/{table_name}/{self.id}.parquet"


@dataclass(frozen=True)
class Manifest:
    number: int = 0
    steps: Mapping[str, tuple[Segment, ...]] = field(default_factory=dict)

    def segments(self, step: str) -> tuple[Segment, ...]:
        return self.steps.get(step, ())

    def all_segments(self) -> Iterator[Segment]:
        for segments in self.steps.values():
            yield from segments

    def segments_with(self, table_name: str) -> list[Segment]:
        return [segment for segment in self.all_segments() if table_name in segment.rows]

    def row_count(self, table_name: str) -> int:
        return sum(segment.rows[table_name] for segment in self.segments_with(table_name))


# A long run makes thousands of manifests, and looks for the newest several times for each.
_last_seen: WeakKeyDictionary[Store, Manifest] = WeakKeyDictionary()


def manifest_key(number: int) -> str:
    return f"manifests/{number:012}.json"


def manifest_number(name: str) -> int | None:
    return int(match[1]) if (match := _MANIFEST_NAME.fullmatch(name)) else None


def manifest_numbers(store: Store, lowest: int = 0, folder: str = "manifests") -> list[int]:
    names = store.names(folder, after=f"{lowest - 1:012}.json" if lowest else "")
    return [number for name in names if (number := manifest_number(name))]


def known_numbers(store: Store) -> list[int]:
    """The numbers of the manifests, and of any newer ones of which only the spare is left."""
    numbers = manifest_numbers(store)
    return numbers + manifest_numbers(store, max(numbers, default=0) + 1, spare_key("manifests"))


def read_latest(store: Store) -> Manifest:
    """The newest manifest; an empty one, numbered 0, where there is no lake yet."""
    seen = _last_seen.get(store, Manifest())
    numbers = (manifest_numbers(store, seen.number) if seen.number else []) or known_numbers(store)
    if not numbers:
        return Manifest()
    if numbers[-1] != seen.number:
        seen = _last_seen[store] = read_manifest(store, numbers[-1])
    return seen


def read_existing(store: Store) -> Manifest:
    manifest = read_latest(store)
    if manifest.number == 0:
        raise LakeError(f"There is no lake at {store}. Make one with `lorelake run FOLDER`, or name one with --lake.")
    return manifest


def read_manifest(store: Store, number: int) -> Manifest:
    """The manifest with this number, or its spare if it is damaged."""
    key = manifest_key(number)
    for each in (key, spare_key(key)):
        if (steps := parse_manifest(store, each)) is not None:
            return Manifest(number, steps)
    raise DamagedLakeError(f"{store}/{key} is damaged. Use `lorelake run` to repair the lake.")


def parse_manifest(store: Store, key: str) -> Mapping[str, tuple[Segment, ...]] | None:
    """The segments of each step; None if the file is missing or damaged."""
    try:
        stored = json.loads(store.read(key))
        if stored["format_version"] > FORMAT_VERSION:
            raise LakeError(
                f"The lake at {store} has format {stored['format_version']}, from a newer version of lorelake; "
                f"this one reads up to format {FORMAT_VERSION}. Upgrade lorelake."
            )
        return {step: tuple(Segment(**entry) for entry in entries) for step, entries in stored["steps"].items()}
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return None


def create_manifest(store: Store, manifest: Manifest) -> bool:
    """Store the manifest and its spare. Returns False if another writer took its number first."""
    steps = {step: [vars(segment) for segment in segments] for step, segments in manifest.steps.items()}
    key, content = manifest_key(manifest.number), json.dumps({"format_version": FORMAT_VERSION, "steps": steps})
    if not store.create(key, content.encode()):
        return False
    with suppress(OSError, LakeError):  # the commit stands, and the next run makes up for the spare
        store.write(spare_key(key), content.encode())
    return True
