"""A DuckDB connection that refuses to write inside its lake, and tells a damaged file from a wrong query."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import duckdb

from lorelake_warehouse.destinations import MAY_WRITE, Destination, Parameters, Statement
from lorelake_warehouse.errors import DamagedLakeError, LakeError
from lorelake_warehouse.manifest import Manifest
from lorelake_warehouse.store import Store

_Plain = duckdb.DuckDBPyConnection
_SEGMENT_FILE = re.compile(r"data[/\\](\w+)[/\\][0-9a-f]{32}\.parquet")

_lakes: WeakKeyDictionary[_Plain, tuple[Store, Manifest]] = WeakKeyDictionary()


def guard(connection: _Plain, store: Store, manifest: Manifest) -> _Plain:
    # Only DuckDB can make a connection, and other libraries would not take a wrapper for one.
    connection.__class__ = GuardedConnection
    _lakes[connection] = store, manifest
    return connection


def find_damage(store: Store, manifest: Manifest, table_names: Iterable[str]) -> DamagedLakeError | None:
    """The error for the first damaged file of these tables, if they have one."""
    from lorelake_warehouse.damage import Shape, read_if_whole, report_damage  # a query should not wait for pyarrow

    for name in table_names:
        for segment in manifest.segments_with(name):
            if read_if_whole(store, segment.key(name), Shape.of(segment, name)) is None:
                return report_damage(store, segment, name)
    return None


class GuardedConnection(_Plain):
    __slots__ = ()

    def execute(self, query: Any, parameters: Any = None) -> _Plain:
        return super().execute(self._last_statement(query, [parameters]), parameters)

    def executemany(self, query: Any, parameters: Any = None) -> _Plain:
        parameters = None if parameters is None else list(parameters)
        return super().executemany(self._last_statement(query, parameters or [None]), parameters)

    def sql(self, query: Any, **options: Any) -> duckdb.DuckDBPyRelation:
        return super().sql(self._last_statement(query, [options.get("params")]), **options)

    query = from_query = sql

    def cursor(self) -> _Plain:
        return guard(super().cursor(), *_lakes[self])

    duplicate = cursor

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.close()
        if isinstance(error, Exception) and not isinstance(error, DamagedLakeError):
            store, manifest = _lakes[self]
            if (suspects := _suspected_tables(error, manifest)) and (damage := find_damage(store, manifest, suspects)):
                raise damage from error

    def _last_statement(self, query: Any, parameter_sets: list[Parameters]) -> Any:
        """Check each statement, and run all but the last, since a path may depend on those before it."""
        text = query.query if isinstance(query, duckdb.Statement) else query
        if not isinstance(text, str) or not MAY_WRITE.search(text):
            return query
        *earlier, last = [statement.query for statement in self.extract_statements(text)] or [text]
        for each in earlier:
            self._check(each, None)
            super().execute(each).fetchall()
        for parameters in parameter_sets:
            self._check(last, parameters)
        return last if earlier else query

    def _check(self, statement: str, parameters: Parameters) -> None:
        store, _ = _lakes[self]
        for path, is_emptied in self._expanded(Statement(self, statement, parameters).destinations()):
            if store.holds(path):
                raise LakeError(f"{path} is inside the lake, which SQL may only read. Write somewhere else.")
            if is_emptied and store.is_under(path):
                raise LakeError(f"Overwriting {path} would delete the lake, which is inside it. Name another folder.")

    def _expanded(self, destinations: Iterable[Destination]) -> Iterator[Destination]:
        """The paths as DuckDB takes them."""
        for destination in destinations:
            path = re.sub(r"^file:(//(localhost)?)?(/(?=[A-Za-z]:)|(?=/))", "", destination.path)
            if path.startswith("~"):
                [(home,)] = super().execute("select current_setting('home_directory')").fetchall()
                path = (home or str(Path.home())) + path[1:]
            yield destination._replace(path=path)


def _suspected_tables(error: BaseException, manifest: Manifest) -> list[str]:
    if named := _SEGMENT_FILE.findall(str(error)):
        return named
    # DuckDB's errors for a garbled footer have no class of their own, and name no file.
    if type(error) is duckdb.Error or "TProtocolException" in str(error):
        return sorted({name for segment in manifest.all_segments() for name in segment.rows})
    return _suspected_tables(error.__cause__, manifest) if error.__cause__ else []
