"""The offline reader's survey and census of each book."""

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.steps.books.answer_rows import answer_row
from lorelake_assets.steps.books.document_rows import load_document
from lorelake_core.books.layout.reader import read_layout
from lorelake_warehouse.tables.books import LAYOUT_ANSWERS


def read_by_layout(job: Job) -> Output:
    answers = read_layout(load_document(job), job.settings.window_pages)
    return Output({LAYOUT_ANSWERS: map(answer_row, answers)})
