"""The only step that opens a PDF."""

from pathlib import Path

from lorelake_assets.engine.jobs import Job, Output
from lorelake_assets.engine.step import Step
from lorelake_assets.steps.document_rows import DOCUMENT_TABLES, document_rows
from lorelake_core.documents.pdf import read_pdf


def read_pages(job: Job) -> Output:
    return Output(document_rows(job.source_id, read_pdf(Path(job.file.exact["path"]))))


STEP = Step(
    tables=DOCUMENT_TABLES,
    kinds=("module",),
    compute=read_pages,
    code=("lorelake_core.documents",),
    uses_workers=True,
    is_partitioned=True,
)
