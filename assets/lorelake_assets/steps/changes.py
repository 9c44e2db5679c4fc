"""The `changes` table: how the lake differs from what the run before left."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq

import lorelake_sql
from lorelake_assets.incremental.run import Run
from lorelake_assets.steps.books.pages import awaits_ocr
from lorelake_io.writer import StepWriter
from lorelake_warehouse.arrow import arrow_schema
from lorelake_warehouse.connection import connect
from lorelake_warehouse.segments import parquet_bytes
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.changes import CHANGES

STATE_FILE = "last_run.parquet"
KEPT_FOR = timedelta(days=30)


def record_changes(run: Run, writer: StepWriter, _: Collection[str]) -> int:
    """A run that is killed, or that another pass follows, leaves its changes to the next one that ends."""
    snapshot = Snapshot(run.store)
    if not run.identity.is_last_range or (run.settings.text_first and awaits_ocr(snapshot, run.settings)):
        return 0
    queries = lorelake_sql.load_all("changes")
    now = datetime.now(UTC).replace(tzinfo=None)
    parameters = {
        "this_run": run.identity.run_id,
        "this_backfill": run.identity.backfill_id,
        "ended_at": now,
        "kept_since": now - KEPT_FOR,
    }
    with connect(run.store, snapshot.manifest) as connection:
        new_state = connection.sql(queries["state"].text).to_arrow_table()
        old_state = _read_state(run.store, new_state.schema)
        connection.register("old_state", old_state)
        connection.register("new_state", new_state)
        changes = connection.sql(queries["changes"].text, params=parameters).to_arrow_table()
    writer.put_whole({CHANGES.name: changes.cast(arrow_schema(CHANGES))})
    # In this order, a kill between the two repeats a change rather than losing it.
    if not new_state.equals(old_state):
        run.store.write(STATE_FILE, parquet_bytes(new_state))
    return len(new_state)


def _read_state(store: Store, schema: pa.Schema) -> pa.Table:
    try:
        return pq.ParquetFile(pa.BufferReader(store.read(STATE_FILE))).read().cast(schema)
    except (FileNotFoundError, ValueError):
        return schema.empty_table()
