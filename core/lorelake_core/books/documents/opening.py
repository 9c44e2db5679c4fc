"""Opens a book by its path, on a disk or in an archive."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pymupdf

from lorelake_core.books.documents.archives.unpacking import open_bytes
from lorelake_core.books.documents.loading import load_pdf
from lorelake_core.errors import InputError


@contextmanager
def open_pdf(path: Path, max_pages: int | None = None) -> Iterator[pymupdf.Document]:
    """Yield the open PDF, with MuPDF's own messages silenced. Raises InputError if it cannot be read."""
    with ExitStack() as stack:
        try:
            pdf = stack.enter_context(load_pdf(stack.enter_context(open_bytes(path))))
        except OSError as error:
            raise InputError(f"the file cannot be read ({error.strerror}); check its path and permissions") from error
        if max_pages is not None and pdf.page_count > max_pages:
            raise InputError(
                f"the PDF has too many pages: {pdf.page_count:,} is over the limit of {max_pages:,}; "
                "split it, or raise max_pages in lorelake.toml"
            )
        yield pdf
