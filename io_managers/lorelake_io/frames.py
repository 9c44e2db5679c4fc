"""Tables as polars frames, and back."""

from typing import cast

import polars as pl
import pyarrow as pa

from lorelake_warehouse.arrow import arrow_schema
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.snapshot import Snapshot


def as_frame(data: pa.Table) -> pl.DataFrame:
    return cast(pl.DataFrame, pl.from_arrow(data))


def read_frame(snapshot: Snapshot, table: Table, *columns: str) -> pl.DataFrame:
    """These columns of the table, or all of them."""
    return as_frame(snapshot.read(table).select(list(columns) or table.column_names))


def as_table(table: Table, frame: pl.DataFrame) -> pa.Table:
    """The frame's columns that the table declares, in their stored types."""
    return frame.select(table.column_names).to_arrow().cast(arrow_schema(table))
