"""The offline reader's survey and census of each book."""

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.incremental.step import Step
from lorelake_assets.steps.books.answer_rows import answer_row
from lorelake_assets.steps.books.document_rows import DOCUMENT_TABLES, load_document
from lorelake_core.books.layout.reader import read_layout
from lorelake_warehouse.tables.readings import LAYOUT_ANSWERS


def read_by_layout(job: Job) -> Output:
    answers = read_layout(load_document(job), job.settings.window_pages)
    return Output({LAYOUT_ANSWERS: map(answer_row, answers)})


STEP = Step(
    tables=(LAYOUT_ANSWERS,),
    kinds=("module",),
    reads=DOCUMENT_TABLES,
    compute=read_by_layout,
    code=(
        "lorelake_assets.steps.books.answer_rows",
        "lorelake_assets.steps.books.document_rows",
        "lorelake_core.books.documents.model",
        "lorelake_core.books.documents.prose",
        "lorelake_core.books.lore",
        "lorelake_core.books.survey.answers",
        "lorelake_core.books.layout",
        "lorelake_core.books.survey",
        "lorelake_core.text.word_splitting",
    ),
    settings=("window_pages",),
    uses_workers=True,
    is_partitioned=True,
)
