"""One consistent state of a lake, read as Arrow."""

from collections.abc import Collection, Iterator

import pyarrow as pa

from lorelake_warehouse.arrow import concat, of_sources
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.manifest import Manifest, read_latest
from lorelake_warehouse.segments import read_ledger, read_segment, sources_in
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.library import LEDGER


class Snapshot:
    def __init__(self, store: Store, manifest: Manifest | None = None) -> None:
        self.store = store
        self.manifest = manifest or read_latest(store)
        self._tables: dict[Table, pa.Table] = {}

    def with_rows(self, table: Table, data: pa.Table) -> "Snapshot":
        """A snapshot whose `read` gives these rows for the table, as if they had been committed."""
        changed = Snapshot(self.store, self.manifest)
        changed._tables = self._tables | {table: data}
        return changed

    def ledger(self, step: str | None = None) -> pa.Table:
        """The entries of one step or of all, in the order that their rows are stored."""
        segments = self.manifest.segments(step) if step else self.manifest.segments_with(LEDGER.name)
        return concat(LEDGER, (read_ledger(self.store, segment) for segment in segments))

    def read(self, table: Table) -> pa.Table:
        """The whole table, read from storage only the first time."""
        if table not in self._tables:
            self._tables[table] = concat(table, self.pieces(table))
        return self._tables[table]

    def read_sources(self, table: Table, source_ids: Collection[str]) -> pa.Table:
        return concat(table, self.pieces(table, source_ids))

    def pieces(self, table: Table, source_ids: Collection[str] | None = None) -> Iterator[pa.Table]:
        """The table file by file. Given sources, only their rows, from only the files that hold them."""
        for segment in self.manifest.segments_with(table.name):
            if source_ids is None:
                yield read_segment(self.store, segment, table)
            elif not sources_in(self.store, segment).isdisjoint(source_ids):
                yield of_sources(read_segment(self.store, segment, table), source_ids)
