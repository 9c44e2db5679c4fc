"""Numbered manifests. Each lists the files of one consistent state of the lake."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field

from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.store import Store

FORMAT_VERSION = 1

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


def manifest_key(number: int) -> str:
    return f"manifests/{number:012}.json"


def manifest_numbers(store: Store) -> list[int]:
    return [int(match[1]) for name in store.names("manifests") if (match := _MANIFEST_NAME.fullmatch(name))]


def read_latest(store: Store) -> Manifest:
    """The newest manifest; an empty one, numbered 0, where there is no lake yet."""
    numbers = manifest_numbers(store)
    return read_manifest(store, numbers[-1]) if numbers else Manifest()


def read_existing(store: Store) -> Manifest:
    manifest = read_latest(store)
    if manifest.number == 0:
        raise LakeError(f"There is no lake at {store}. Make one with `lorelake run FOLDER`, or name one with --lake.")
    return manifest


def read_manifest(store: Store, number: int) -> Manifest:
    key = manifest_key(number)
    try:
        stored = json.loads(store.read(key))
        if stored["format_version"] > FORMAT_VERSION:
            raise LakeError(
                f"The lake at {store} has format {stored['format_version']}, from a newer version of lorelake; "
                f"this one reads up to format {FORMAT_VERSION}. Upgrade lorelake."
            )
        steps = {step: tuple(Segment(**entry) for entry in entries) for step, entries in stored["steps"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise LakeError(
            f"{store}/{key} is damaged. Restore it from a backup, or delete it to go back to the commit before."
        ) from error
    return Manifest(number, steps)


def create_manifest(store: Store, manifest: Manifest) -> bool:
    """False if another writer took this number first."""
    steps = {step: [asdict(segment) for segment in segments] for step, segments in manifest.steps.items()}
    content = json.dumps({"format_version": FORMAT_VERSION, "steps": steps})
    return store.create(manifest_key(manifest.number), content.encode())
