"""Commits one step's results in pieces, so that an interrupted run keeps its work."""

import threading
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from types import TracebackType
from typing import Self

import pyarrow as pa

from lorelake_warehouse.arrow import from_rows
from lorelake_warehouse.commits import compact, replace_sources, replace_tables
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.ledger import LedgerEntry
from lorelake_warehouse.segments import SEGMENT_BYTES, TableData
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.library import LEDGER

COMMIT_EVERY_SECONDS = 10.0


class StepWriter:
    """Inside `with`, it also commits by the clock, since the next result may be hours away, and on leaving."""

    def __init__(self, store: Store, step: str) -> None:
        self.store = store
        self.step = step
        # One item for each source, None to drop it, so that Ctrl-C can never leave half of a source's rows here.
        self._changes: dict[str, tuple[LedgerEntry, TableData] | None] = {}
        self._size_bytes = 0
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        self._has_left = threading.Event()
        self._clock = threading.Thread(target=self._commit_by_the_clock, daemon=True)
        self._clock.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self._has_left.set()
        self._clock.join()
        if error is None:
            self.commit()
        else:
            self._commit_if_possible()

    def put(self, entry: LedgerEntry, tables: TableData) -> None:
        """Replaces one source's rows in all of the step's tables."""
        with self._lock:
            self._changes[entry.source_id] = (entry, tables)
            self._size_bytes += entry.size_bytes
            if self._size_bytes >= SEGMENT_BYTES:
                self.commit()

    def drop(self, source_ids: Iterable[str]) -> None:
        with self._lock:
            for source_id in source_ids:
                self._changes.setdefault(source_id, None)

    def put_whole(self, tables: TableData) -> None:
        """Replaces all rows, for a step that keeps no ledger."""
        replace_tables(self.store, self.step, tables)

    def commit(self) -> None:
        with self._lock:
            if self._changes:
                replace_sources(self.store, self.step, set(self._changes), self._tables())
                self._changes, self._size_bytes = {}, 0
                compact(self.store, self.step)

    def _tables(self) -> TableData:
        results = [change for change in self._changes.values() if change]
        pieces: defaultdict[str, list[pa.Table]] = defaultdict(list)
        for _, tables in results:
            for name, data in tables.items():
                pieces[name].append(data)
        ledger = from_rows(LEDGER, (entry._asdict() for entry, _ in results))
        return {name: pa.concat_tables(parts).combine_chunks() for name, parts in pieces.items()} | {
            LEDGER.name: ledger
        }

    def _commit_by_the_clock(self) -> None:
        while not self._has_left.wait(COMMIT_EVERY_SECONDS):
            if not self._commit_if_possible():
                self._size_bytes = SEGMENT_BYTES  # so the next `put` tries again, where its error can stop the run

    def _commit_if_possible(self) -> bool:
        with suppress(OSError, LakeError):
            self.commit()
            return True
        return False
