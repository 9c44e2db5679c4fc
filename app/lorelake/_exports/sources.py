"""The sources that an export writes, their rows and their names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from lorelake_core.outputs.names import distinct_names, safe_name
from lorelake_warehouse.arrow import split_by_source
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.library import SOURCES

# A file of the lake holds many sources, so they are read in batches rather than one by one.
_BATCH_SOURCES = 64

Row = dict[str, Any]


class Source(NamedTuple):
    source_id: str
    output_name: str  # legal on any disk, and unlike every other source's
    rows: dict[Table, list[Row]]


def finished_sources(snapshot: Snapshot, kind: str, tables: Sequence[Table]) -> Iterator[Source]:
    """Each `ok` source of a kind, in the order of their paths, with its rows of `tables`."""
    listed = _listed(snapshot, kind)
    names = _output_names([PurePath(row["path"]) for row in listed])
    ready = [(row["source_id"], name) for row, name in zip(listed, names, strict=True) if row["status"] == "ok"]
    for start in range(0, len(ready), _BATCH_SOURCES):
        batch = dict(ready[start : start + _BATCH_SOURCES])
        data = {table: split_by_source(snapshot.read_sources(table, batch.keys())) for table in tables}
        for source_id, name in batch.items():
            rows = {table: found[source_id].to_pylist() for table, found in data.items() if source_id in found}
            yield Source(source_id, name, {table: rows.get(table, []) for table in tables})


def unfinished_sources(snapshot: Snapshot, kind: str) -> list[str]:
    unfinished = (row for row in _listed(snapshot, kind) if row["status"] in ("failed", "pending"))
    return [f"{row['path']}: {unfinished_cause(row)}" for row in unfinished]


def unfinished_cause(source: Row) -> str:
    return source["error"] or "It is still to be read. Use `lorelake run`."


def _listed(snapshot: Snapshot, kind: str) -> list[Row]:
    return sorted((row for row in snapshot.read(SOURCES).to_pylist() if row["kind"] == kind), key=lambda r: r["path"])


def _output_names(paths: Sequence[PurePath]) -> list[str]:
    """A file's stem, after its folder's name where others share the stem."""
    uses = Counter(safe_name(path.stem).casefold() for path in paths)
    return distinct_names(
        path.stem if uses[safe_name(path.stem).casefold()] == 1 else f"{path.parent.name}-{path.stem}" for path in paths
    )
