"""Declared tables as Arrow data."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import pyarrow as pa

from lorelake_warehouse.declaration import Table

TableData = Mapping[str, pa.Table]  # by table name

_SCALAR_TYPES = {
    "bigint": pa.int64(),
    "blob": pa.binary(),
    "boolean": pa.bool_(),
    "double": pa.float64(),
    "integer": pa.int32(),
    "timestamp": pa.timestamp("us"),
    "varchar": pa.string(),
}


def _arrow_type(name: str) -> pa.DataType:
    return pa.list_(_arrow_type(name.removesuffix("[]"))) if name.endswith("[]") else _SCALAR_TYPES[name]


@cache
def arrow_schema(table: Table) -> pa.Schema:
    return pa.schema([(column.name, _arrow_type(column.type)) for column in table.columns])


@cache
def empty_table(table: Table) -> pa.Table:
    return arrow_schema(table).empty_table()


def from_columns(table: Table, columns: Mapping[str, Sequence[Any]]) -> pa.Table:
    return pa.Table.from_pydict(dict(columns), schema=arrow_schema(table))


def from_rows(table: Table, rows: Iterable[Mapping[str, Any]]) -> pa.Table:
    """Every row must hold every declared column; other entries are left out."""
    rows = list(rows)
    return from_columns(table, {name: [row[name] for row in rows] for name in table.column_names})


def conform(table: Table, data: pa.Table) -> pa.Table:
    """The data in the table's present schema. A column declared after the data was stored is null."""
    schema = arrow_schema(table)
    if data.schema.equals(schema):
        return data
    columns = [
        data[field.name].cast(field.type) if field.name in data.column_names else pa.nulls(len(data), field.type)
        for field in schema
    ]
    return pa.Table.from_arrays(columns, schema=schema)


def concat(table: Table, pieces: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables([empty_table(table), *pieces])


def of_sources(data: pa.Table, source_ids: Iterable[str], invert: bool = False) -> pa.Table:
    """The rows of these sources, or with `invert` the others."""
    import pyarrow.compute as pc  # it is slow to load, and workers never need it

    is_among = pc.is_in(data["source_id"], value_set=pa.array(list(source_ids), pa.string()))
    return data.filter(pc.invert(is_among) if invert else is_among)


def split_by_source(data: pa.Table) -> dict[str, pa.Table]:
    """Map each source to a copy of its rows, which are stored together. A slice would be pickled with its parent."""
    if not len(data):
        return {}
    import pyarrow.compute as pc

    runs = pc.run_end_encode(data["source_id"].combine_chunks())
    ends = runs.run_ends.to_pylist()
    return {
        source_id: pa.Table.from_batches([pa.concat_batches(data.slice(start, end - start).to_batches())])
        for source_id, start, end in zip(runs.values.to_pylist(), [0, *ends], ends, strict=False)
    }


def column_values(data: pa.Table, name: str) -> list[Any]:
    """A column as a list, several times faster than `to_pylist` where it has no nulls."""
    column = data[name]
    if column.null_count or pa.types.is_list(column.type):
        return list(column.to_pylist())
    return list(column.to_numpy().tolist())
