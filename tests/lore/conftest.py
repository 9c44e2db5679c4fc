import pytest

from lorelake_core.books.documents.pdf import read_pdf
from support.pdfs import write_pdf


@pytest.fixture
def book(tmp_path):
    """Builds a PDF of the given pages and reads it."""
    return lambda *pages, **options: read_pdf(write_pdf(tmp_path / "book.pdf", pages, **options), ocr=False)
