import pytest

from lorelake_core.books.documents.pdf import read_pdf
from support.pdfs import write_pdf


@pytest.fixture
def printed(tmp_path):
    """Print pages to a PDF, and read it back."""
    return lambda *pages, **options: read_pdf(write_pdf(tmp_path / "book.pdf", pages, **options))
