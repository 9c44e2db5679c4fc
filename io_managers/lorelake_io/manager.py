"""The Dagster IO manager of a lake."""

import dagster as dg
import polars as pl

from lorelake_io.frames import read_frame
from lorelake_io.writer import StepRows
from lorelake_warehouse.manifest import read_latest
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES


class ParquetIOManager(dg.IOManager):
    """Stores the table that an asset is named after, and loads it as a polars frame.

    A step's tables change together, so its assets share one output. The first of them to arrive stores it all.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def handle_output(self, context: dg.OutputContext, obj: StepRows) -> None:
        obj.store(self._store)
        table_name = context.asset_key.path[-1]
        context.add_output_metadata({"dagster/uri": f"{self._store}/current/{table_name}"})
        if not context.has_asset_partitions:
            context.add_output_metadata({"dagster/row_count": read_latest(self._store).row_count(table_name)})

    def load_input(self, context: dg.InputContext) -> pl.DataFrame:
        return read_frame(Snapshot(self._store), TABLES[context.asset_key.path[-1]])
