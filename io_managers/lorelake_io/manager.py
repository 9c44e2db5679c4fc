"""The Dagster IO manager of a lake."""

from typing import TYPE_CHECKING, cast

import dagster as dg

from lorelake_io.writer import StepWriter
from lorelake_warehouse.current import publish
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.manifest import read_latest
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES

if TYPE_CHECKING:
    import polars as pl


class ParquetIOManager(dg.IOManager):
    """Stores the table that an asset is named after, and loads it as a polars frame.

    A step's tables change together and may not fit in memory, so its output is a writer that it fed as it went.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def writer(self, step: str) -> StepWriter:
        return StepWriter(self._store, step)

    def handle_output(self, context: dg.OutputContext, obj: StepWriter) -> None:
        table = TABLES[context.asset_key.path[-1]]
        obj.commit()
        publish(self._store, [table])
        context.add_output_metadata(
            {
                "dagster/row_count": read_latest(self._store).row_count(table.name),
                "dagster/uri": f"{self._store}/current/{table.name}",
            }
        )

    def load_input(self, context: dg.InputContext) -> "pl.DataFrame":
        import polars as pl  # only other people's assets load whole tables

        return cast(pl.DataFrame, pl.from_arrow(Snapshot(self._store).read(TABLES[context.asset_key.path[-1]])))


def column_schema(table: Table) -> dg.TableSchema:
    return dg.TableSchema([dg.TableColumn(column.name, column.type, column.meaning) for column in table.columns])
