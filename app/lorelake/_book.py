"""One book, opened with no lake."""

from pathlib import Path

from lorelake_core.books.documents.model import Document
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.errors import InputError


def open_book(path: Path, ocr: bool = True) -> Document:
    try:
        return read_pdf(path, ocr=ocr)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
