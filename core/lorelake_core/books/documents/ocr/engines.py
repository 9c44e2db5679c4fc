"""Chooses the OCR engine."""

from importlib.util import find_spec
from typing import Literal

from lorelake_core.books.documents.ocr import tesseract
from lorelake_core.books.documents.ocr.cache import OcrCache
from lorelake_core.books.documents.ocr.words import Engine

OCR_REMEDY = "install the tesseract program or lorelake's `ocr` extra, and run again without --no-ocr"


def available_engine() -> Literal["tesseract", "rapidocr"] | None:
    if tesseract.installed_languages():
        return "tesseract"
    return "rapidocr" if find_spec("rapidocr") and find_spec("onnxruntime") else None


def start_engine(cache: OcrCache | None) -> Engine | None:
    match available_engine():
        case "tesseract":
            return tesseract.Tesseract(cache)
        case "rapidocr":
            from lorelake_core.books.documents.ocr.rapid import RapidOcr

            return RapidOcr(cache)
        case None:
            return None
