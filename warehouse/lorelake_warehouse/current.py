"""Keeps LAKE/current/TABLE/*.parquet for readers that know nothing of manifests."""

from collections.abc import Iterable, Mapping

from lorelake_warehouse.arrow import empty_table
from lorelake_warehouse.damage import Shape, report_damage
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.errors import FileInUseError
from lorelake_warehouse.manifest import Manifest, Segment, read_latest
from lorelake_warehouse.segments import parquet_bytes, read_segment
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES


def publish(store: Store, tables: Iterable[Table]) -> list[Table]:
    """Returns the tables that were left as they were, because another program holds one of their files open."""
    manifest = read_latest(store)
    # Most tables are as they were, and in S3 a lock costs three requests.
    outdated = [table for table in tables if _wanted(manifest, table).keys() != _present(store, table)]
    if not outdated:
        return []
    held = []
    with store.lock("current"):
        manifest = read_latest(store)
        for table in outdated:
            try:
                _publish_table(store, manifest, table)
            except FileInUseError:
                held.append(table)
    return held


def current_key(segment: Segment, table_name: str) -> str:
    """Where the segment's file is published, as long as the table has gained no column."""
    return f"current/{table_name}/{segment.id}-{segment.widths[table_name]}.parquet"


def published_shapes(manifest: Manifest) -> dict[str, Shape]:
    """Map the key of each file that current/ should have to its shape."""
    return {
        f"current/{table.name}/{name}": Shape(segment.rows[table.name] if segment else 0, len(table.columns))
        for table in TABLES.values()
        for name, segment in _wanted(manifest, table).items()
    }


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
    # Old files go first, since beside the new ones they would double rows.
    store.delete_together([f"{folder}/{name}" for name in present - wanted.keys()])
    for name in wanted.keys() - present:
        segment = wanted[name]
        if segment and segment.widths[table.name] == len(table.columns):
            try:
                store.copy(segment.key(table.name), f"{folder}/{name}")
            except FileNotFoundError as error:
                raise report_damage(store, segment, table.name) from error
        else:
            data = read_segment(store, segment, table) if segment else empty_table(table)
            store.write(f"{folder}/{name}", parquet_bytes(data))
