"""Reads and writes the Parquet files of a segment, and its ledger of what its step did for each source."""

import uuid
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from lorelake_warehouse.arrow import TableData, column_values, conform, empty_table
from lorelake_warehouse.damage import Shape, read_if_whole, report_damage
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.manifest import Segment
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.library import LEDGER

# Bounds both a run's memory and the cost of rewriting a segment to replace one source.
SEGMENT_BYTES = 16 * 2**20


def parquet_bytes(data: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(data, sink, compression="zstd", write_page_checksum=True)
    return bytes(sink.getvalue().to_pybytes())


def write_segment(store: Store, tables: TableData) -> Segment | None:
    """Write a file for each table that has rows. Returns None if none has."""
    filled = {name: data for name, data in tables.items() if len(data)}
    if not filled:
        return None
    segment = Segment(
        id=uuid.uuid4().hex,
        rows={name: len(data) for name, data in filled.items()},
        size_bytes=sum(data.nbytes for data in filled.values()),
        widths={name: data.num_columns for name, data in filled.items()},
    )
    for name, data in filled.items():
        store.write(segment.key(name), parquet_bytes(data))
    return segment


def read_segment(store: Store, segment: Segment, table: Table) -> pa.Table:
    if table.name not in segment.rows:
        return empty_table(table)
    data = read_if_whole(store, segment.key(table.name), Shape.of(segment, table.name))
    if data is None:
        raise report_damage(store, segment, table.name)
    return conform(table, data)


class LedgerEntry(NamedTuple):
    """A row of the `ledger` table."""

    step: str
    source_id: str
    input_digest: str
    output_digest: str
    size_bytes: int
    status: str
    error: str | None
    waiting_for: str | None
    row_counts: list[int] | None = None


# Segments never change, and every step of a run consults the ledgers of those before it.
@lru_cache(maxsize=4096)
def read_ledger(store: Store, segment: Segment) -> pa.Table:
    return read_segment(store, segment, LEDGER)


@lru_cache(maxsize=4096)
def sources_in(store: Store, segment: Segment) -> frozenset[str]:
    """The ids of the sources whose rows the segment holds."""
    return frozenset(column_values(read_ledger(store, segment), "source_id"))
