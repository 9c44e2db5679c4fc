"""The only step that opens a PDF."""

from pathlib import Path

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.step import Step
from lorelake_assets.library.settings import Settings
from lorelake_assets.steps.books.document_rows import DOCUMENT_TABLES, document_rows
from lorelake_core.books.documents.ocr import available_engine
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_warehouse.snapshot import Snapshot

OCR = "ocr"


def read_pages(job: Job) -> Output:
    settings = job.settings.model_copy(update={"ocr": False}) if job.settings.text_first else job.settings
    document = read_pdf(Path(job.file.exact["path"]), ocr=settings.ocr, max_pages=settings.max_pages)
    is_waiting = any(page.is_unread for page in document.pages)
    return Output(document_rows(job.source_id, document), waiting_for=_need(settings) if is_waiting else None)


def awaits_ocr(snapshot: Snapshot, settings: Settings) -> bool:
    """Whether a run with `text_first` has left books for one without."""
    plan = Plan([STEP], snapshot, settings.model_copy(update={"text_first": False, "retry": False}))
    return bool(plan.stale(STEP, plan.due(STEP).values()))


def _need(settings: Settings) -> str:
    """A page that the engine failed on waits for another engine, or every run would read the book again."""
    engine = available_engine() if settings.ocr else None
    return f"{OCR} other than {engine}" if engine else OCR


def _can_supply(need: str, settings: Settings) -> bool:
    return _need(settings) not in (OCR, need)


STEP = Step(
    tables=DOCUMENT_TABLES,
    kinds=("module",),
    compute=read_pages,
    code=("lorelake_assets.steps.books.document_rows", "lorelake_core.books.documents"),
    uses_workers=True,
    is_partitioned=True,
    can_supply=_can_supply,  # `ocr` is not among the settings, so that --no-ocr discards no OCR already done
    is_hurried=lambda settings: settings.text_first,
)
