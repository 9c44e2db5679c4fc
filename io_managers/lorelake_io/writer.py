"""Commits one step's results in pieces, so that an interrupted run keeps most of its work."""

import time
from collections import defaultdict
from collections.abc import Iterable

import pyarrow as pa

from lorelake_warehouse.arrow import from_rows
from lorelake_warehouse.commits import compact, replace_sources, replace_tables
from lorelake_warehouse.ledger import LedgerEntry
from lorelake_warehouse.segments import SEGMENT_BYTES, TableData
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.library import LEDGER

COMMIT_EVERY_SECONDS = 10


class StepWriter:
    def __init__(self, store: Store, step: str) -> None:
        self.store = store
        self.step = step
        self._start_piece()

    def put(self, entry: LedgerEntry, tables: TableData) -> None:
        """Replaces one source's rows in all of the step's tables."""
        self._replaced.add(entry.source_id)
        self._entries.append(entry)
        self._size_bytes += entry.size_bytes
        for name, data in tables.items():
            self._pieces[name].append(data)
        if self._size_bytes >= SEGMENT_BYTES or time.monotonic() - self._started_at >= COMMIT_EVERY_SECONDS:
            self.commit()

    def drop(self, source_ids: Iterable[str]) -> None:
        self._replaced.update(source_ids)

    def put_whole(self, tables: TableData) -> None:
        """Replaces all rows, for a step that keeps no ledger."""
        replace_tables(self.store, self.step, tables)

    def commit(self) -> None:
        if self._replaced:
            tables = {name: pa.concat_tables(pieces).combine_chunks() for name, pieces in self._pieces.items()}
            tables[LEDGER.name] = from_rows(LEDGER, (entry._asdict() for entry in self._entries))
            replace_sources(self.store, self.step, self._replaced, tables)
            compact(self.store, self.step)
        self._start_piece()

    def _start_piece(self) -> None:
        self._replaced: set[str] = set()
        self._entries: list[LedgerEntry] = []
        self._pieces: defaultdict[str, list[pa.Table]] = defaultdict(list)
        self._size_bytes = 0
        self._started_at = time.monotonic()
