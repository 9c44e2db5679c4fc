"""The `drawings` step, which opens a book with a keyed site to find what is drawn in it."""

from pathlib import Path

from lorelake_assets.incremental.code_versions import module_version
from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.steps.books.document_rows import load_document
from lorelake_assets.steps.books.drawing_rows import drawing_rows
from lorelake_assets.steps.books.ocr_cache import LakeOcrCache
from lorelake_core.books.level_maps.drawings import PixelReading, find_drawings, has_art
from lorelake_warehouse.tables.level_maps import DRAWINGS

PIXELS = "pixels"
_MARK_READER = "lorelake_core.books.level_maps.pixel_keys.reader"


def read_drawings(job: Job) -> Output:
    path, reads_pixels = Path(job.path), job.settings.ocr and not job.settings.text_first
    reading = PixelReading(LakeOcrCache(job.lake), module_version(_MARK_READER)) if reads_pixels else None
    drawings = find_drawings(path, load_document(job), reading)
    # Looking for art spares a book with none the second pass. With --no-ocr there is no such pass to spare.
    is_waiting = not reads_pixels and (not job.settings.ocr or has_art(path))
    return Output({DRAWINGS: drawing_rows(drawings)}, waiting_for=PIXELS if is_waiting else None)
