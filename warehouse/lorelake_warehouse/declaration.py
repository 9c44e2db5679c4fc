"""How a table is declared. Free of pyarrow, so that a query starts quickly."""

from dataclasses import dataclass
from typing import NamedTuple


class Column(NamedTuple):
    name: str
    type: str  # as DuckDB spells it
    meaning: str


@dataclass(frozen=True, eq=False)
class Table:
    """The one declaration behind a table's Parquet schema, key check, Dagster metadata and documentation."""

    name: str
    description: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]


SOURCE_ID = Column("source_id", "varchar", "The book or map, by its content. Joins to `sources`.")
