"""Keeps LAKE/current/TABLE/*.parquet for readers that know nothing of manifests."""

from collections.abc import Iterable

from lorelake_warehouse.arrow import arrow_schema
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.manifest import Manifest, read_latest
from lorelake_warehouse.segments import parquet_bytes, read_segment
from lorelake_warehouse.store import Store


def publish(store: Store, tables: Iterable[Table]) -> None:
    with store.lock("current"):
        manifest = read_latest(store)
        for table in tables:
            _publish_table(store, manifest, table)


def _publish_table(store: Store, manifest: Manifest, table: Table) -> None:
    folder = f"current/{table.name}"
    width = len(table.columns)
    segments = {f"{segment.id}-{width}.parquet": segment for segment in manifest.segments_with(table.name)}
    # A glob that matches nothing is an error in most tools, so an empty table gets a file with no rows.
    wanted = set(segments) or {f"empty-{width}.parquet"}
    present = {name for name in store.names(folder) if name.endswith(".parquet")}
    for name in present - wanted:
        store.delete(f"{folder}/{name}")
    for name in wanted - present:
        segment = segments.get(name)
        if segment and segment.widths[table.name] == width:
            store.copy(segment.key(table.name), f"{folder}/{name}")
        else:
            data = read_segment(store, segment, table) if segment else arrow_schema(table).empty_table()
            store.write(f"{folder}/{name}", parquet_bytes(data))
