"""The `corrections` table: the file's entries, joined to what became of them."""

from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from lorelake_assets.library.corrections_file import read_entries
from lorelake_assets.steps.matching import Matcher
from lorelake_core.corrections.model import Correction
from lorelake_warehouse.arrow import from_rows
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.corrections import CORRECTION_OUTCOMES, CORRECTIONS


def correction_statuses(snapshot: Snapshot, sources: pa.Table) -> pa.Table:
    return from_rows(CORRECTIONS, _rows(snapshot, sources))


def _rows(snapshot: Snapshot, sources: pa.Table) -> Iterator[dict[str, Any]]:
    if not (entries := read_entries(snapshot.store)):
        return
    matcher = Matcher(snapshot)
    listed = {row["source_id"]: row for row in sources.to_pylist()}
    outcomes = {
        (row["source_id"], row["correction_id"]): row["fault"] for row in snapshot.read(CORRECTION_OUTCOMES).to_pylist()
    }
    for correction_id, correction, lines in entries:
        row = {
            "correction_id": correction_id,
            "line": lines.start,
            "action": correction.action,
            "summary": correction.summary,
            "reason": correction.reason,
        }
        found = [listed[source_id] for source_id in matcher.sources_of(correction) if source_id in listed]
        if not found:
            yield row | {"source_id": None, "file": correction.file, "status": "stale", "message": _lost(correction)}
        for source in found:
            status, message = _status(source, outcomes, correction_id)
            yield row | {"source_id": source["source_id"], "file": source["name"], "status": status, "message": message}


def _status(
    source: Mapping[str, Any], outcomes: Mapping[tuple[str, str], str | None], correction_id: str
) -> tuple[str, str | None]:
    key = (source["source_id"], correction_id)
    if source["status"] in ("pending", "failed") or key not in outcomes:
        return "pending", source["error"] or "Its file is still to be read. Use `lorelake run`."
    return "stale" if outcomes[key] else "applied", outcomes[key]


def _lost(correction: Correction) -> str:
    if not correction.fingerprint:
        return "The lake has no one file of that name and kind. Mend `file`, or give its `fingerprint`."
    return "No file in the lake has the content that it was made for. To try it on `file`, delete its `fingerprint`."
