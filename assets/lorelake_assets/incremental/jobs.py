"""One step's work on one source, as it travels to a worker and back."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pyarrow as pa

from lorelake_assets.library.identity import ID_LENGTH, LibraryFile
from lorelake_assets.library.settings import Settings
from lorelake_warehouse.arrow import TableData, empty_table, from_rows
from lorelake_warehouse.declaration import Table

Row = dict[str, Any]
Status = Literal["ok", "empty", "failed"]


@dataclass(frozen=True)
class Job:
    source_id: str
    file: LibraryFile
    settings: Settings
    inputs: TableData = field(default_factory=dict)  # this source's rows of the tables that the step reads
    attached: Any = None  # whatever else the step needs for this source
    lake: str = ""  # its address

    @property
    def path(self) -> str:
        return str(self.file.exact["path"])

    def data(self, table: Table) -> pa.Table:
        return self.inputs[table.name] if table.name in self.inputs else empty_table(table)

    def rows(self, table: Table) -> list[Row]:
        return list(self.data(table).to_pylist())


@dataclass(frozen=True)
class Output:
    """What a step computed. Rows are Arrow data, or mappings that need no `source_id`."""

    rows: Mapping[Table, pa.Table | Iterable[Mapping[str, Any]]]
    status: Status = "ok"
    waiting_for: str | None = None


@dataclass(frozen=True)
class Result:
    """An output as Arrow data with its digest, or the cause of a failure."""

    status: Status
    tables: TableData = field(default_factory=dict)
    digest: str = ""
    error: str | None = None
    waiting_for: str | None = None


def compute_result(compute: Callable[[Job], Output], job: Job) -> Result:
    return pack(job.source_id, compute(job))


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
    return Result(output.status, tables, digest.hexdigest()[:ID_LENGTH], waiting_for=output.waiting_for)
