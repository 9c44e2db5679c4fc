"""Where a book's reading disagrees with a second one, and what the user's corrections make of that."""

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.steps.books.answer_rows import Reading, load_readings
from lorelake_assets.steps.books.document_rows import load_document
from lorelake_assets.steps.dispute_rows import dispute_rows, disputes_output
from lorelake_core.books.corrections.books import correct_book
from lorelake_core.books.corrections.fixes import offered_fix
from lorelake_core.books.corrections.settling import settle_book
from lorelake_core.books.disputes.books import book_disputes
from lorelake_core.books.disputes.entry_texts import entry_text_disputes
from lorelake_core.books.documents.model import Document
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.locating import locate_entries
from lorelake_core.books.passages.reader import entry_texts, read_passages
from lorelake_core.books.survey.index import SurveyIndex
from lorelake_core.corrections.model import Outcomes
from lorelake_warehouse.tables.books import AREAS
from lorelake_warehouse.tables.level_maps import MAP_MISMATCHES


def find_disputes(job: Job) -> Output:
    corrections, _ = job.attached or ({}, None)
    document = load_document(job)
    reading, *outranked = load_readings(job)
    index = reading.index(len(document.pages))
    layout_answers = [answer for other in outranked if other.reader == "layout" for answer in other.answers]
    disputes = book_disputes(document, index, reading.census, reading.answers, layout_answers, job.rows(MAP_MISMATCHES))
    texts = {area["area_id"]: area["text"] or "" for area in job.rows(AREAS)}
    is_corrected = any(correction.changes == "index" for correction in corrections.values())
    if index:
        texts_as_read = _texts_as_read(document, index, reading) if is_corrected else texts
        # A doubtful site has one dispute, which stands for all its faults.
        doubtful = {dispute.dungeon_id for dispute in disputes if dispute.kind == "doubtful_site"}
        disputes += [one for one in entry_text_disputes(index, texts_as_read) if one.dungeon_id not in doubtful]
    as_read = dispute_rows(job, disputes)
    rows, outcomes = as_read, Outcomes()
    if is_corrected:
        draft, outcomes = correct_book(document, index, reading.answers, corrections)
        rows = settle_book(as_read, draft, texts)
    rows = [
        row | offered_fix(row, lambda: correct_book(document, index, reading.answers, corrections)[0]) for row in rows
    ]
    return disputes_output(rows, as_read, corrections, outcomes)


def _texts_as_read(document: Document, index: SurveyIndex, reading: Reading) -> dict[str, str]:
    book = BookLines(document)
    entries = locate_entries(book, index, reading.answers)
    return entry_texts(read_passages(book, entries), entries)
