"""The only step that opens a PDF."""

from pathlib import Path

from lorelake_assets.engine.jobs import Job, Output
from lorelake_assets.engine.step import Step
from lorelake_assets.library.settings import Settings
from lorelake_assets.steps.document_rows import DOCUMENT_TABLES, document_rows
from lorelake_core.documents.ocr import available_engine
from lorelake_core.documents.pdf import read_pdf

OCR = "ocr"


def read_pages(job: Job) -> Output:
    document = read_pdf(Path(job.file.exact["path"]), ocr=job.settings.ocr)
    # A page that the engine itself failed on waits for nothing, or every run would read the book again.
    is_waiting = any(page.is_unread for page in document.pages) and not _can_supply(OCR, job.settings)
    return Output(document_rows(job.source_id, document), waiting_for=OCR if is_waiting else None)


def _can_supply(need: str, settings: Settings) -> bool:
    return need == OCR and settings.ocr and available_engine() is not None


STEP = Step(
    tables=DOCUMENT_TABLES,
    kinds=("module",),
    compute=read_pages,
    code=("lorelake_core.documents",),
    uses_workers=True,
    is_partitioned=True,
    can_supply=_can_supply,  # `ocr` is not among the settings, so that --no-ocr discards no OCR already done
)
