"""The `pages` step, the only one that reads a PDF's text."""

import gzip
import zlib
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.library.settings import Settings
from lorelake_assets.steps.books.document_rows import document_rows
from lorelake_core.books.documents.ocr import available_engine
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.store import Store

OCR = "ocr"


def read_pages(job: Job) -> Output:
    uses_ocr = job.settings.ocr and not job.settings.text_first
    document = read_pdf(Path(job.path), uses_ocr, job.settings.max_pages, _LakeOcrCache(job.lake))
    is_waiting = any(page.is_unread for page in document.pages)
    return Output(document_rows(job.source_id, document), waiting_for=_need(uses_ocr) if is_waiting else None)


def can_supply_ocr(need: str, settings: Settings) -> bool:
    return _need(settings.ocr) not in (OCR, need)


def _need(uses_ocr: bool) -> str:
    """What an unread page waits for. After a failure that is another engine, or every run would read it again."""
    engine = available_engine() if uses_ocr else None
    return f"{OCR} other than {engine}" if engine else OCR


class _LakeOcrCache:
    """The engines' answers in LAKE/ocr. Each is written at once, so a stopped run keeps the pages that it read."""

    def __init__(self, lake: str) -> None:
        self._lake = lake

    @cached_property
    def _store(self) -> Store | None:
        """None on a Dask worker that cannot see the lake."""
        with suppress(OSError, LakeError):
            if (store := Store(self._lake)).names("manifests"):
                return store
        return None

    def get(self, key: str) -> str | None:
        if self._store:
            with suppress(OSError, EOFError, zlib.error, LakeError):
                return gzip.decompress(self._store.read(f"{OCR}/{key}.gz")).decode()
        return None

    def put(self, key: str, answer: str) -> None:
        if self._store:
            with suppress(OSError, LakeError):  # a full disk is not the book's fault, and stops the run at its commit
                self._store.write(f"{OCR}/{key}.gz", gzip.compress(answer.encode()))
