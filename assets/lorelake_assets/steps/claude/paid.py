"""The journal of calls and the paid answers, as tables that are only ever added to."""

import json
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.step import Attachments
from lorelake_assets.steps.books.answer_rows import answer_row, to_json
from lorelake_core.books.claude.journal import Event, Journal
from lorelake_io.frames import read_frame
from lorelake_warehouse.arrow import from_rows
from lorelake_warehouse.commits import append_rows
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.books import CLAUDE_ANSWERS, CLAUDE_CALLS, DOCUMENTS, PAID_ANSWERS


def open_journal(snapshot: Snapshot) -> Journal:
    """The lake's journal of calls. Its events come without their answers."""
    return Journal((Event(**row) for row in snapshot.read(CLAUDE_CALLS).to_pylist()), partial(_save, snapshot.store))


def fingerprints(snapshot: Snapshot) -> dict[str, str]:
    """Map each readable book's source id to its content fingerprint."""
    return dict(read_frame(snapshot, DOCUMENTS, "source_id", "fingerprint").rows())


def has_work_for_claude(plan: Plan) -> bool:
    """Whether the run asks for Claude, or has batches to collect."""
    return plan.settings.reader != "layout" or bool(open_journal(plan.snapshot).in_batches())


def attach_paid_answers(snapshot: Snapshot) -> Attachments:
    """Each book's answers in force. They go by fingerprint, so a book that was re-saved or put back keeps them."""
    if not snapshot.manifest.row_count(PAID_ANSWERS.name):
        return Attachments()
    journal = open_journal(snapshot)
    rounds = {source_id: journal.in_force(fingerprint) for source_id, fingerprint in fingerprints(snapshot).items()}
    calls = {source_id: round.answers for source_id, round in rounds.items() if round}

    def load(source_ids: Collection[str]) -> dict[str, Any]:
        answers = _load_paid_answers(snapshot, [call.call_id for source_id in source_ids for call in calls[source_id]])
        return {
            source_id: [call.window_answer(answers[call.call_id]) for call in calls[source_id]]
            for source_id in source_ids
        }

    return Attachments({source_id: answers[0].call_id for source_id, answers in calls.items()}, load)


def take_paid_answers(job: Job) -> Output:
    return Output({CLAUDE_ANSWERS: map(answer_row, job.attached or [])})


def _load_paid_answers(snapshot: Snapshot, call_ids: Collection[str]) -> dict[str, dict[str, Any]]:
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
