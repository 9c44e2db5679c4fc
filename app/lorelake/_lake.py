"""The Python API of a lake."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES

# Every worker process imports this package, so DuckDB and polars wait until they are used.
if TYPE_CHECKING:
    import duckdb
    import polars as pl


class Lake:
    """An open lake. Each call reads the lake as it is at that moment, and takes no lock."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._store = Store(path)
        read_existing(self._store)

    def __repr__(self) -> str:
        return f"lorelake.open({str(self._store)!r})"

    def connect(self) -> "duckdb.DuckDBPyConnection":
        """A DuckDB connection with a view of every table. It keeps seeing the lake as it was when it was made."""
        from lorelake_warehouse.connection import connect

        return connect(self._store)

    def sql(self, query: str, parameters: Mapping[str, Any] | Sequence[Any] | None = None) -> "pl.DataFrame":
        """The rows of any query. `parameters` are bound to its `?` or `$name` placeholders."""
        import polars as pl

        from lorelake_warehouse.connection import plain_errors

        with self.connect() as connection, plain_errors():
            relation = connection.sql(query, params=parameters)
            return pl.DataFrame() if relation is None else cast(pl.DataFrame, relation.pl())

    def table(self, name: str) -> "pl.DataFrame":
        """A whole table, in the order of its key."""
        if name not in TABLES:
            raise LakeError(f"There is no table named {name!r}. The tables are: {', '.join(TABLES)}.")
        return self.sql(f"from {name}").sort(TABLES[name].key)

    def search(
        self,
        words: str = "",
        *,
        monster: str | Sequence[str] = (),
        max_areas: int | None = None,
        party_level: int | None = None,
        system: str | None = None,
        limit: int | None = 20,
        exact: bool = False,
    ) -> "pl.DataFrame":
        """Areas and other text that hold the words or, with no words, dungeons; the best first.

        `limit=None` gives them all. `exact` keeps to whole matches, and corrects no spelling.
        """
        import polars as pl

        from lorelake._search import search

        monsters = [monster] if isinstance(monster, str) else monster or []
        with self.connect() as connection:
            rows = search(connection, words, monsters, max_areas, party_level, system, limit, exact).rows
        numbers = dict.fromkeys(("area_count", "min_party_level", "max_party_level", "page"), pl.Int32)
        types = {**numbers, "score": pl.Float64}
        return pl.DataFrame(rows.values, {name: types.get(name, pl.String) for name in rows.columns}, orient="row")

    def count(
        self,
        scene: str | os.PathLike[str],
        target: str,
        side: str | None = None,
        *,
        along_bank: bool = False,
        on_path: bool = False,
        within: str | None = None,
    ) -> "pl.DataFrame":
        """One row: how many objects of a class or family a map has, with their ids, boxes and points, and a trace.

        `scene` is the map's file name, path or source id. `side` (of the river: left, right, above or below),
        `on_path` and `within` (a territory) narrow the count. A question that the map cannot answer raises InputError.
        """
        from lorelake._count import Question, count

        with self.connect() as connection:
            count(connection, scene, Question(target, side, along_bank, on_path, within))
            return cast("pl.DataFrame", connection.table("counted").pl())

    def audit(self, name: str = "disputes") -> "pl.DataFrame":
        """The rows of one audit: lorelake's, or one of yours in LAKE/audits."""
        from lorelake._audits import running_audit

        with running_audit(self._store, name) as query:
            return self.sql(query)


def open(path: str | os.PathLike[str] | None = None) -> Lake:
    """The lake at `path`, else at $LORELAKE_LAKE, else ./lake. Raises LakeError if there is none."""
    return Lake(path)
