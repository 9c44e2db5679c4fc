"""Reads and writes the Parquet files of a segment."""

import uuid
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.parquet as pq

from lorelake_warehouse.arrow import arrow_schema, conform
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.manifest import Segment
from lorelake_warehouse.store import Store

TableData = Mapping[str, pa.Table]  # by table name

# Bounds both a run's memory and the cost of rewriting a segment to replace one source.
SEGMENT_BYTES = 16 * 2**20


def parquet_bytes(data: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(data, sink, compression="zstd")
    return bytes(sink.getvalue().to_pybytes())


def write_segment(store: Store, tables: TableData) -> Segment | None:
    """None if there is not one row to write."""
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
        return arrow_schema(table).empty_table()
    key = segment.key(table.name)
    try:
        return conform(table, pq.ParquetFile(pa.BufferReader(store.read(key))).read(use_threads=False))
    except (OSError, pa.ArrowInvalid) as error:
        raise LakeError(
            f"{store}/{key} is missing or damaged. Restore it from a backup, or start a new lake."
        ) from error
