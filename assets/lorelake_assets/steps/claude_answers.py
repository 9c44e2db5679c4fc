"""The paid answers in force for each book."""

from collections.abc import Collection
from typing import Any

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.incremental.step import Attachments, Step
from lorelake_assets.library.settings import Settings
from lorelake_assets.steps.books.answer_rows import answer_row
from lorelake_assets.steps.books.document_rows import fingerprints
from lorelake_assets.steps.claude.paid import load_paid_answers, open_journal
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.claude import CLAUDE_CALLS, PAID_ANSWERS
from lorelake_warehouse.tables.documents import DOCUMENTS
from lorelake_warehouse.tables.readings import CLAUDE_ANSWERS


def _paid_answers(snapshot: Snapshot, _: Settings) -> Attachments:
    """They hang on the fingerprint, so a book that was re-saved, or removed and put back, finds them again."""
    if not snapshot.manifest.row_count(PAID_ANSWERS.name):
        return Attachments()
    journal = open_journal(snapshot)
    rounds = {source_id: journal.in_force(fingerprint) for source_id, fingerprint in fingerprints(snapshot).items()}
    calls = {source_id: round.answers for source_id, round in rounds.items() if round}

    def load(source_ids: Collection[str]) -> dict[str, Any]:
        answers = load_paid_answers(snapshot, [call.call_id for source_id in source_ids for call in calls[source_id]])
        return {
            source_id: [call.window_answer(answers[call.call_id]) for call in calls[source_id]]
            for source_id in source_ids
        }

    return Attachments({source_id: answers[0].call_id for source_id, answers in calls.items()}, load)


def take_paid_answers(job: Job) -> Output:
    return Output({CLAUDE_ANSWERS: map(answer_row, job.attached or [])})


STEP = Step(
    tables=(CLAUDE_ANSWERS,),
    kinds=("module",),
    reads=(DOCUMENTS,),
    compute=take_paid_answers,
    code=(
        "lorelake_assets.steps.books.answer_rows",
        "lorelake_core.books.claude.journal",
        "lorelake_core.books.survey.answers",
    ),
    attach=_paid_answers,
    after=(CLAUDE_CALLS, PAID_ANSWERS),
)
