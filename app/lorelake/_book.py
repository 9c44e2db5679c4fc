"""One book, opened with no lake."""

from pathlib import Path

from lorelake_assets.library.paths import composed, shown_path
from lorelake_core.books.documents.model import Document
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.errors import InputError


def file_name(path: Path) -> str:
    """The file's name as a lake would hold it."""
    return composed(shown_path(path.name))


def open_book(path: Path, ocr: bool = True) -> Document:
    try:
        return read_pdf(path, ocr=ocr)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
