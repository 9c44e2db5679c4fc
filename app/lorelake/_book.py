"""One book, opened with no lake."""

from pathlib import Path

from lorelake_assets.library.clutter import is_clutter
from lorelake_assets.library.paths import composed, shown_path
from lorelake_core.books.documents.archives.listing import ArchiveLimits, list_archive
from lorelake_core.books.documents.archives.members import file_on_disk
from lorelake_core.books.documents.model import Document
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.errors import InputError


def file_name(path: Path) -> str:
    """The file's name as a lake would hold it."""
    return composed(shown_path(path.name))


def open_book(path: Path, ocr: bool = True) -> Document:
    try:
        _check_archive(path)
        return read_pdf(path, ocr=ocr)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _check_archive(path: Path) -> None:
    """Refuse a book in an archive that a run would, and say how to name one if the path is the archive's own."""
    archive = file_on_disk(path)
    if not archive.is_file():
        return
    try:
        entries = list_archive(archive, ArchiveLimits(), is_clutter).entries
    except OSError:
        return  # opening the book gives the cause
    for entry in entries:
        if entry.error and path.is_relative_to(archive / entry.name):
            raise InputError(entry.error)
    books = [archive / entry.name for entry in entries if not entry.error]
    if path not in books:
        remedy = f"name one of its books, such as {books[0]}" if books else "it holds no book"
        raise InputError(f"{'this is an archive' if path == archive else 'its archive holds no such book'}; {remedy}")
