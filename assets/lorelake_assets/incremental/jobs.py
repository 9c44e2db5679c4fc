"""One step's work on one source, as it travels to a worker and back."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from lorelake_assets.library.identity import ID_LENGTH, LibraryFile
from lorelake_assets.library.settings import Settings
from lorelake_core.errors import InputError
from lorelake_core.workers.collector import collector_paused
from lorelake_core.workers.stops import is_interrupt
from lorelake_warehouse.arrow import arrow_schema, from_rows
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.ledger import Status
from lorelake_warehouse.segments import TableData


@dataclass(frozen=True)
class Job:
    source_id: str
    file: LibraryFile
    settings: Settings
    inputs: TableData  # this source's rows of the tables that the step reads
    attached: Any = None  # whatever else the step needs for this source

    def data(self, table: Table) -> pa.Table:
        return self.inputs[table.name] if table.name in self.inputs else arrow_schema(table).empty_table()

    def rows(self, table: Table) -> list[dict[str, Any]]:
        return list(self.data(table).to_pylist())


@dataclass(frozen=True)
class Output:
    """What a step computed. Rows are Arrow data, or mappings that need no `source_id`."""

    rows: Mapping[Table, pa.Table | Iterable[Mapping[str, Any]]]
    status: Status = "ok"
    waiting_for: str | None = None


@dataclass(frozen=True)
class Result:
    source_id: str
    status: Status
    tables: TableData = field(default_factory=dict)
    digest: str = ""
    error: str | None = None
    waiting_for: str | None = None


Compute = Callable[[Job], Output]


@collector_paused()
def perform(compute: Compute, job: Job) -> Result:
    """A failing source becomes a result with a cause, so that the rest are still read."""
    try:
        return pack(job.source_id, compute(job))
    except Exception as error:
        if is_interrupt(error):  # a library wrapped it, and the file is not to blame
            raise KeyboardInterrupt from error
        return failure(job, _cause(error))


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The machine ran out of memory on it. Run with --retry and fewer --workers."
    if isinstance(error, OSError):
        return f"It could not be read: {error.strerror or error}. Check the file and its drive."
    return f"lorelake failed on it with {type(error).__name__}: {error}. Please report this."


def failure(job: Job, cause: str) -> Result:
    one_line = " ".join(cause.split()).encode(errors="backslashreplace").decode()
    return Result(job.source_id, "failed", error=one_line)


def pack(source_id: str, output: Output) -> Result:
    tables = {}
    digest = hashlib.sha256()
    for table, rows in output.rows.items():
        data = (
            rows if isinstance(rows, pa.Table) else from_rows(table, ({**row, "source_id": source_id} for row in rows))
        )
        if len(data):
            tables[table.name] = data
            digest.update(table.name.encode())
            for batch in data.to_batches():
                digest.update(batch.serialize())
    return Result(source_id, output.status, tables, digest.hexdigest()[:ID_LENGTH], waiting_for=output.waiting_for)
