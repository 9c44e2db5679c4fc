"""The `sources` table: `files` joined to every step's ledger."""

import pyarrow as pa

from lorelake_assets.incremental.plan import Plan, Task
from lorelake_assets.incremental.step import Step
from lorelake_assets.library.files import stored_files
from lorelake_assets.library.identity import ID_LENGTH, LibraryFile, short_digest
from lorelake_assets.steps.corrections.statuses import correction_statuses
from lorelake_warehouse.arrow import column_values, from_rows
from lorelake_warehouse.ledger import LedgerEntry
from lorelake_warehouse.tables.corrections import CORRECTIONS
from lorelake_warehouse.tables.library import SOURCES


def status_tables(plan: Plan, is_run: bool = True) -> dict[str, pa.Table]:
    """All that the `sources` step writes."""
    # Newer code or settings leave a source whole unless a run could have applied them, and did not.
    before = plan.snapshot.read(SOURCES)
    whole = {
        source_id
        for source_id, status in zip(column_values(before, "source_id"), column_values(before, "status"), strict=True)
        if status != "pending" and source_id in plan.files and (not is_run or plan.files[source_id].error)
    }
    sources = _source_statuses(plan, whole)
    return {SOURCES.name: sources, CORRECTIONS.name: correction_statuses(plan.snapshot, sources)}


def _source_statuses(plan: Plan, whole: set[str]) -> pa.Table:
    errors: dict[str, str | None] = {}
    pending: set[str] = set()
    empty: set[str] = set()
    for step in plan.steps:
        ledger = plan.snapshot.ledger(step.name)
        for source_id, task in plan.due(step).items():
            entry = ledger.get(source_id)
            if entry is None or not _is_current(plan, step, task, entry, is_whole=source_id in whole):
                pending.add(source_id)
            elif entry.status == "failed":
                errors.setdefault(source_id, entry.error)
            elif entry.status == "empty":
                empty.add(source_id)

    def status(source_id: str) -> str:
        ranked = (("failed", errors), ("pending", pending), ("empty", empty))
        return next((name for name, source_ids in ranked if source_id in source_ids), "ok")

    rows = [_row(source_id, file, status(source_id), errors.get(source_id)) for source_id, file in plan.files.items()]
    # A file with no readable bytes has no content to be named by, but must still be seen to have failed.
    unreadable = (file for file in stored_files(plan.snapshot) if file.source_id is None)
    rows += [_row(short_digest(file.path), file, "failed", file.error) for file in unreadable]
    return from_rows(SOURCES, (row | {"is_last_good": row["source_id"] in plan.last_good} for row in rows))


def _is_current(plan: Plan, step: Step, task: Task, entry: LedgerEntry, is_whole: bool) -> bool:
    if is_whole:
        return entry.input_digest[ID_LENGTH:] == task.input_digest[ID_LENGTH:]  # all but the recipe
    if entry.error and entry.input_digest == task.input_digest:
        return True  # that it may be tried again does not make it pending
    return not plan.is_stale(step, task, entry)


def _row(source_id: str, file: LibraryFile, status: str, error: str | None) -> dict[str, str | None]:
    return {
        "source_id": source_id,
        "name": file.name,
        "path": file.path,
        "kind": file.kind,
        "status": status,
        "error": error,
    }
