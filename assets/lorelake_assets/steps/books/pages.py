"""The `pages` step, the only one that reads a PDF's text."""

from pathlib import Path

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.library.settings import Settings
from lorelake_assets.steps.books.document_rows import document_rows
from lorelake_assets.steps.books.ocr_cache import LakeOcrCache
from lorelake_core.books.documents.ocr import available_engine
from lorelake_core.books.documents.pdf import read_pdf

OCR = "ocr"


def read_pages(job: Job) -> Output:
    uses_ocr = job.settings.ocr and not job.settings.text_first
    document = read_pdf(Path(job.path), uses_ocr, job.settings.max_pages, LakeOcrCache(job.lake))
    is_waiting = any(page.is_unread for page in document.pages)
    return Output(document_rows(job.source_id, document), waiting_for=_need(uses_ocr) if is_waiting else None)


def can_supply_ocr(need: str, settings: Settings) -> bool:
    return _need(settings.ocr) not in (OCR, need)


def _need(uses_ocr: bool) -> str:
    """What an unread page waits for. After a failure that is another engine, or every run would read it again."""
    engine = available_engine() if uses_ocr else None
    return f"{OCR} other than {engine}" if engine else OCR
