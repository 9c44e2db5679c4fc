"""DuckDB over one state of a lake."""

import re
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from lorelake_warehouse.declaration import Table
from lorelake_warehouse.destinations import Parameters
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.guarded import find_damage, guard
from lorelake_warehouse.manifest import Manifest, read_existing
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES

Connection = duckdb.DuckDBPyConnection


class Rows(NamedTuple):
    """A query's result as plain Python."""

    columns: list[str]
    values: list[tuple[Any, ...]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.values]


def open_database() -> Connection:
    """An empty database in memory that downloads nothing and leaves nothing in the working directory."""
    spill_folder = Path(tempfile.gettempdir(), f"lorelake-{uuid.uuid4().hex}")
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": str(spill_folder)})
    # Or a mistyped table name could resolve to one of our own Python variables.
    connection.execute("set python_enable_replacements = false; set enable_progress_bar = false")
    return connection


def connect(store: Store, manifest: Manifest | None = None, for_sql: str | None = None) -> Connection:
    """A database with a view of every table, as of the given or else the newest manifest.

    Given `for_sql`, it has only the tables that are named there, and opens sooner. A damaged table fails only the
    queries that read it.
    """
    manifest = manifest or read_existing(store)
    tables = [table for name, table in TABLES.items() if for_sql is None or name in for_sql]
    connection = open_database()
    # Making a view opens its first file.
    first_keys = (segment.key(table.name) for table in tables for segment in manifest.segments_with(table.name)[:1])
    prefix = store.mount(connection, first_keys)
    views = {table: _view(prefix, manifest, table) for table in tables}
    try:
        connection.execute(";".join(views.values()))
    except (duckdb.Error, FileNotFoundError):
        _create_each(connection, store, manifest, views)
    return guard(connection, store, manifest)


def _create_each(connection: Connection, store: Store, manifest: Manifest, views: Mapping[Table, str]) -> None:
    for table, view in views.items():
        try:
            connection.execute(view)
        except (duckdb.Error, FileNotFoundError) as error:
            if not (damage := find_damage(store, manifest, [table.name])):
                raise LakeError(f"The lake at {store} cannot be read: {_first_lines(error)} Try again.") from error
            connection.execute(_failing_view(table, str(damage)))


def fetch(connection: Connection, query: str, parameters: Parameters = None) -> Rows:
    with plain_errors():
        relation = connection.sql(query, params=parameters)
        return Rows([], []) if relation is None else Rows(list(relation.columns), relation.fetchall())


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        hint = "`show tables` lists the tables, and `describe TABLE` their columns."
        raise LakeError(f"The query failed. {_first_lines(error)} {hint}") from error


def _first_lines(error: Exception) -> str:
    """DuckDB's message and suggestions on one line, without its echo of the query or a Python traceback."""
    text = str(error).split("\nLINE ")[0].strip()
    message = " ".join((text.splitlines()[-1] if "Traceback (most recent call last)" in text else text).split())
    return message if message.endswith((".", "?", "!")) else f"{message}."


def _view(prefix: str, manifest: Manifest, table: Table) -> str:
    segments = manifest.segments_with(table.name)
    files = ", ".join(_file_literal(prefix + segment.key(table.name)) for segment in segments)
    no_rows = "select {} where false".format(", ".join(f'null::{c.type} as "{c.name}"' for c in table.columns))
    if not segments:
        query = no_rows
    elif all(segment.widths[table.name] == len(table.columns) for segment in segments):
        query = f"from read_parquet([{files}], hive_partitioning = false)"
    else:
        query = (
            f"{no_rows} union all by name from read_parquet([{files}], hive_partitioning = false, union_by_name = true)"
        )
    return f"create or replace view {table.name} as {query}"


def _failing_view(table: Table, message: str) -> str:
    failure = f"error({_literal(message)})"
    columns = ", ".join(f'{failure}::{column.type} as "{column.name}"' for column in table.columns)
    return f"create view {table.name} as select {columns} where {failure}"


def _literal(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def _file_literal(path: str) -> str:
    """The path as a SQL literal with glob characters escaped, since a view cannot take parameters."""
    return _literal(re.sub(r"([\[*?])", r"[\1]", path))
