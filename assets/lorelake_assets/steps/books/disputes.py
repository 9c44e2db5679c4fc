"""Where a book's reading disagrees with a second one, and what the user's corrections make of that."""

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.steps.books.answer_rows import load_readings
from lorelake_assets.steps.books.document_rows import load_document
from lorelake_assets.steps.dispute_rows import dispute_rows, disputes_output
from lorelake_core.books.corrections.books import correct_book
from lorelake_core.books.corrections.remedies import suggested_fix
from lorelake_core.books.corrections.settling import settle_book
from lorelake_core.books.disputes.books import book_disputes
from lorelake_core.corrections.model import Outcomes


def find_disputes(job: Job) -> Output:
    corrections, _ = job.attached or ({}, None)
    document = load_document(job)
    reading, *outranked = load_readings(job)
    index = reading.index(len(document.pages))
    layout_answers = [answer for other in outranked if other.reader == "layout" for answer in other.answers]
    as_read = dispute_rows(job, book_disputes(document, index, reading.census, reading.answers, layout_answers))
    rows, outcomes = as_read, Outcomes()
    if any(correction.changes == "index" for correction in corrections.values()):
        draft, outcomes = correct_book(document, index, reading.answers, corrections)
        rows = settle_book(as_read, draft)
    rows = [row | {"fix": fix.label} if (fix := suggested_fix(row)) else row for row in rows]
    return disputes_output(rows, as_read, corrections, outcomes)
