"""The journal of calls and the paid answers, as tables that are only ever added to."""

import json
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lorelake_assets.steps.books.answer_rows import to_json
from lorelake_core.books.claude.journal import Event, Journal
from lorelake_warehouse.arrow import from_rows
from lorelake_warehouse.commits import append_rows
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.claude import CLAUDE_CALLS, PAID_ANSWERS


def open_journal(snapshot: Snapshot) -> Journal:
    """Its events come without their answers, which `load_paid_answers` fetches."""
    return Journal((Event(**row) for row in snapshot.read(CLAUDE_CALLS).to_pylist()), partial(_save, snapshot.store))


def load_paid_answers(snapshot: Snapshot, call_ids: Collection[str]) -> dict[str, dict[str, Any]]:
    wanted = pa.array(list(call_ids), pa.string())
    return {
        row["call_id"]: json.loads(row["answer"])
        for data in snapshot.pieces(PAID_ANSWERS)
        for row in data.filter(pc.is_in(data["call_id"], value_set=wanted)).to_pylist()
    }


def _save(store: Store, events: Sequence[Event]) -> None:
    calls = ({name: getattr(event, name) for name in CLAUDE_CALLS.column_names} for event in events)
    answers = ({"call_id": event.call_id, "answer": to_json(event.answer)} for event in events if event.answer)
    tables = {CLAUDE_CALLS.name: from_rows(CLAUDE_CALLS, calls), PAID_ANSWERS.name: from_rows(PAID_ANSWERS, answers)}
    append_rows(store, CLAUDE_CALLS.name, tables)
