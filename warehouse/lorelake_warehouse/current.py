"""Keeps LAKE/current/TABLE/*.parquet for readers that know nothing of manifests."""

from collections.abc import Iterable, Mapping

from lorelake_warehouse.arrow import empty_table
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.manifest import Manifest, Segment, read_latest
from lorelake_warehouse.segments import parquet_bytes, read_segment
from lorelake_warehouse.store import Store


def publish(store: Store, tables: Iterable[Table]) -> None:
    manifest = read_latest(store)
    for table in tables:
        # Most tables are as they were, and in S3 a lock costs three requests.
        if _wanted(manifest, table).keys() != _present(store, table):
            with store.lock("current"):
                _publish_table(store, read_latest(store), table)


def _wanted(manifest: Manifest, table: Table) -> Mapping[str, Segment | None]:
    width = len(table.columns)
    segments = {f"{segment.id}-{width}.parquet": segment for segment in manifest.segments_with(table.name)}
    # A glob that matches nothing is an error in most tools, so an empty table gets a file with no rows.
    return segments or {f"empty-{width}.parquet": None}


def _present(store: Store, table: Table) -> set[str]:
    return {name for name in store.names(f"current/{table.name}") if name.endswith(".parquet")}


def _publish_table(store: Store, manifest: Manifest, table: Table) -> None:
    folder = f"current/{table.name}"
    wanted, present = _wanted(manifest, table), _present(store, table)
    for name in present - wanted.keys():
        store.delete(f"{folder}/{name}")
    for name in wanted.keys() - present:
        segment = wanted[name]
        if segment and segment.widths[table.name] == len(table.columns):
            store.copy(segment.key(table.name), f"{folder}/{name}")
        else:
            data = read_segment(store, segment, table) if segment else empty_table(table)
            store.write(f"{folder}/{name}", parquet_bytes(data))
