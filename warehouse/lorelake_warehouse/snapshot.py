"""One consistent state of a lake, read as Arrow."""

from collections.abc import Collection, Iterator

import pyarrow as pa

from lorelake_warehouse.arrow import concat, of_sources
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.ledger import LedgerEntry, read_ledger
from lorelake_warehouse.manifest import Manifest, read_latest
from lorelake_warehouse.segments import read_segment
from lorelake_warehouse.store import Store


class Snapshot:
    def __init__(self, store: Store, manifest: Manifest | None = None) -> None:
        self.store = store
        self.manifest = manifest or read_latest(store)
        self._ledgers: dict[str, dict[str, LedgerEntry]] = {}

    def ledger(self, step: str) -> dict[str, LedgerEntry]:
        """The step's entries by source id, in the order that their rows are stored."""
        if step not in self._ledgers:
            self._ledgers[step] = {}
            for segment in self.manifest.segments(step):
                self._ledgers[step].update(read_ledger(self.store, segment))
        return self._ledgers[step]

    def read(self, table: Table) -> pa.Table:
        return concat(table, self.pieces(table))

    def read_sources(self, table: Table, source_ids: Collection[str]) -> pa.Table:
        return concat(table, self.pieces(table, source_ids))

    def pieces(self, table: Table, source_ids: Collection[str] | None = None) -> Iterator[pa.Table]:
        """The table file by file. Given sources, only their rows, from only the files that the ledger names."""
        for segment in self.manifest.segments_with(table.name):
            if source_ids is None:
                yield read_segment(self.store, segment, table)
            elif not read_ledger(self.store, segment).keys().isdisjoint(source_ids):
                yield of_sources(read_segment(self.store, segment, table), source_ids)
