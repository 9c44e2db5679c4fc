"""Reads the text of a page from its picture, with whichever OCR engine is installed."""

from importlib.util import find_spec
from typing import Literal

from lorelake_core.books.documents.ocr import tesseract
from lorelake_core.books.documents.ocr.words import Engine, OcrCache

OCR_REMEDY = "install the tesseract program or lorelake's `ocr` extra, and run again without --no-ocr"


def available_engine() -> Literal["tesseract", "rapidocr"] | None:
    if tesseract.installed_languages():
        return "tesseract"
    return "rapidocr" if find_spec("rapidocr") and find_spec("onnxruntime") else None


def start_engine(cache: OcrCache | None) -> Engine | None:
    if (engine := available_engine()) == "rapidocr":
        from lorelake_core.books.documents.ocr.rapid import RapidOcr

        return RapidOcr(cache)
    return tesseract.Tesseract(cache) if engine else None
