"""Compares corrections.toml with the tables, which lag behind it from an edit until the next run."""

from typing import Any

from lorelake._wording import plural
from lorelake_assets.library.corrections_file import CORRECTIONS_FILE, read_entries
from lorelake_core.errors import InputError
from lorelake_warehouse.errors import DamagedLakeError
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.audit import CORRECTIONS

LISTED_COLUMNS = ("correction_id", "file", "summary", "reason", "status", "message")

_REMEDY = "Use `lorelake correct apply`."
_MESSAGES = {
    "unapplied": f"It is in {CORRECTIONS_FILE}, but not yet in the tables. {_REMEDY}",
    "moved": f"The tables have it at its earlier place in {CORRECTIONS_FILE}. {_REMEDY}",
    "deleted": f"It is gone from {CORRECTIONS_FILE}, but still in the tables. {_REMEDY}",
}


def listed_corrections(store: Store) -> list[dict[str, Any]]:
    """A row for each entry and source, in the file's order; then those that only the tables have."""
    stored = (
        Snapshot(store, read_existing(store)).read(CORRECTIONS).sort_by([("line", "ascending"), ("file", "ascending")])
    )
    rows_by_id: dict[str, list[dict[str, Any]]] = {}
    for row in stored.to_pylist():
        rows_by_id.setdefault(row["correction_id"], []).append(row)
    listed, last_lines = [], dict[str | None, int]()
    for correction_id, correction, _ in read_entries(store):
        written = {"correction_id": correction_id, "summary": correction.summary, "reason": correction.reason}
        rows = rows_by_id.pop(correction_id, [])
        if not rows:
            listed.append(written | {"file": correction.file} | _status("unapplied"))
        for row in rows:
            # Only the order of one source's entries matters.
            is_moved = row["source_id"] and row["line"] < last_lines.get(row["source_id"], 0)
            last_lines[row["source_id"]] = row["line"]
            listed.append(row | written | (_status("moved") if is_moved else {}))
    return listed + [row | _status("deleted") for rows in rows_by_id.values() for row in rows]


def unapplied_warning(store: Store) -> str | None:
    """A warning for whoever is about to use the tables, if they lack an edit of the file."""
    try:
        edits = {row["correction_id"] for row in listed_corrections(store) if row["status"] in _MESSAGES}
    except (InputError, DamagedLakeError) as error:
        return f"The tables may lack your latest corrections. {error}"
    if not edits:
        return None
    return (
        f"This was written without {plural(len(edits), 'edit')} to {CORRECTIONS_FILE}, which `lorelake correct list` "
        "shows. Use `lorelake correct apply`, then write it again."
    )


def _status(name: str) -> dict[str, str]:
    return {"status": name, "message": _MESSAGES[name]}
