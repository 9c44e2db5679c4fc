"""Gathers paid answers from the files that no manifest lists, when a manifest or both copies of a file are lost."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa

from lorelake_warehouse.arrow import TableData, column_values, concat, conform
from lorelake_warehouse.damage import read_if_whole
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.manifest import Segment
from lorelake_warehouse.segments import read_segment
from lorelake_warehouse.spares import spare_key
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.books import CLAUDE_CALLS, PAID_ANSWERS

PAID_STEP = CLAUDE_CALLS.name
PAID_TABLES = (CLAUDE_CALLS, PAID_ANSWERS)

_SEGMENT_FILE = re.compile(r"[0-9a-f]{32}\.parquet")


class Salvage(NamedTuple):
    tables: TableData
    is_complete: bool


def segment_files(store: Store, table_name: str) -> Iterator[str]:
    """The keys of all the table's files and spares, whether or not a manifest lists them."""
    for folder in (f"data/{table_name}", spare_key(f"data/{table_name}")):
        yield from (f"{folder}/{name}" for name in store.names(folder) if _SEGMENT_FILE.fullmatch(name))


def salvage_answers(store: Store, whole: Sequence[Segment], lost: Sequence[Segment]) -> Salvage:
    """The rows that some file has and the whole segments lack. The files that compaction replaced last a while."""
    found = {table.name: _unlisted_rows(store, table, whole) for table in PAID_TABLES}
    calls, answered = found[CLAUDE_CALLS.name], set(column_values(found[PAID_ANSWERS.name], "call_id"))
    is_usable = [
        event != "answered" or call_id in answered
        for call_id, event in zip(column_values(calls, "call_id"), column_values(calls, "event"), strict=True)
    ]
    has_enough = all(len(data) >= sum(segment.rows.get(name, 0) for segment in lost) for name, data in found.items())
    found[CLAUDE_CALLS.name] = calls.filter(pa.array(is_usable, pa.bool_()))
    return Salvage(found, has_enough and all(is_usable))


def _unlisted_rows(store: Store, table: Table, whole: Sequence[Segment]) -> pa.Table:
    seen = {key for segment in whole for key in _row_keys(table, read_segment(store, segment, table))}
    listed = {segment.key(table.name) for segment in whole}
    pieces = []
    for file_key in segment_files(store, table.name):
        if file_key not in listed and (data := read_if_whole(store, file_key)) is not None:
            keys = _row_keys(table, data := conform(table, data))
            pieces.append(data.filter(pa.array([key not in seen for key in keys], pa.bool_())))
            seen.update(keys)
    return concat(table, pieces)


def _row_keys(table: Table, data: pa.Table) -> list[tuple[object, ...]]:
    return list(zip(*(column_values(data, name) for name in table.key), strict=True))
