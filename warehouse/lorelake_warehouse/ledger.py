"""What each step has done for each source."""

from functools import lru_cache
from typing import Literal, NamedTuple

import pyarrow as pa

from lorelake_warehouse.arrow import column_values
from lorelake_warehouse.manifest import Segment
from lorelake_warehouse.segments import read_segment
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.library import LEDGER

Status = Literal["ok", "empty", "failed"]


class LedgerEntry(NamedTuple):
    """A row of the `ledger` table."""

    step: str
    source_id: str
    input_digest: str
    output_digest: str
    size_bytes: int
    status: Status
    error: str | None
    waiting_for: str | None
    row_counts: list[int] | None = None


# Segments never change, and every step of a run consults the ledgers of those before it.
@lru_cache(maxsize=4096)
def read_ledger(store: Store, segment: Segment) -> pa.Table:
    return read_segment(store, segment, LEDGER)


@lru_cache(maxsize=4096)
def sources_in(store: Store, segment: Segment) -> frozenset[str]:
    """The ids of the sources whose rows the segment holds."""
    return frozenset(column_values(read_ledger(store, segment), "source_id"))
