"""Reads the text of a page from its picture."""

from lorelake_core.books.documents.ocr.engines import OCR_REMEDY, available_engine

__all__ = ["OCR_REMEDY", "available_engine"]
