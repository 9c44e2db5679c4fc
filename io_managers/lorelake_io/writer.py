"""Commits one step's rows in pieces, so that an interrupted run keeps its work."""

import threading
from collections import defaultdict
from collections.abc import Collection, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from types import TracebackType
from typing import NamedTuple, Self

import pyarrow as pa

from lorelake_warehouse.arrow import TableData, from_rows
from lorelake_warehouse.commits import compact, replace_sources, replace_tables
from lorelake_warehouse.current import publish
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.segments import SEGMENT_BYTES, LedgerEntry
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.library import LEDGER

COMMIT_EVERY_SECONDS = 10.0


class SourceRows(NamedTuple):
    """Replaces one source's rows in all of the step's tables."""

    entry: LedgerEntry
    tables: TableData


class Dropped(NamedTuple):
    """Removes these sources' rows."""

    source_ids: Collection[str]


class WholeTables(NamedTuple):
    """Replaces all rows at once, for a step that keeps no ledger."""

    tables: TableData


class Commit:
    """Commits what was yielded so far, for a step that goes on to read it."""


Batch = SourceRows | Dropped | WholeTables | Commit
Batches = Generator[Batch, None, None]


@dataclass
class StepRows:
    """What a step yields for all of its tables. The batches are computed as they are stored."""

    tables: Sequence[Table]
    batches: Batches
    is_stored: bool = False

    def store(self, store: Store) -> None:
        """Compute and commit the rows, unless that is done."""
        if self.is_stored:
            return
        step = self.tables[0].name
        # Overlapping runs take turns at a step, so the second finds the work done.
        with store.lock(step), StepWriter(store, step) as writer, closing(self.batches):
            for batch in self.batches:
                writer.write(batch)
        self.is_stored = True
        publish(store, self.tables)


class StepWriter:
    """Gathers batches into segments. Inside `with`, it also commits on a timer, as a batch may take hours."""

    def __init__(self, store: Store, step: str) -> None:
        self.store = store
        self.step = step
        # One item for each source, None to drop it, so that Ctrl-C can never leave half of a source's rows here.
        self._changes: dict[str, SourceRows | None] = {}
        self._size_bytes = 0
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        self._has_left = threading.Event()
        self._clock = threading.Thread(target=self._commit_on_a_timer, daemon=True)
        self._clock.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self._has_left.set()
        self._clock.join()
        if error is None:
            self.commit()
        else:
            self._commit_if_possible()

    def write(self, batch: Batch) -> None:
        with self._lock:
            match batch:
                case SourceRows(entry):
                    self._changes[entry.source_id] = batch
                    self._size_bytes += entry.size_bytes
                case Dropped(source_ids):
                    self._changes = dict.fromkeys(source_ids) | self._changes
                case WholeTables(tables):
                    replace_tables(self.store, self.step, tables)
            if isinstance(batch, Commit) or self._size_bytes >= SEGMENT_BYTES:
                self.commit()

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

    def _commit_on_a_timer(self) -> None:
        while not self._has_left.wait(COMMIT_EVERY_SECONDS):
            if not self._commit_if_possible():
                self._size_bytes = SEGMENT_BYTES  # so the next `write` tries again, where its error can stop the run

    def _commit_if_possible(self) -> bool:
        with suppress(OSError, LakeError):
            self.commit()
            return True
        return False
