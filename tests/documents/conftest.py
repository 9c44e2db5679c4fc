import pytest

from lorelake_core.books.documents.pdf import read_pdf
from support.pdfs import write_pdf


@pytest.fixture
def read_page(tmp_path):
    """Build a PDF of one page and read it back."""
    return lambda sheet: read_pdf(write_pdf(tmp_path / "page.pdf", [sheet])).pages[0]


@pytest.fixture
def read_built(tmp_path):
    """Save an open PyMuPDF document and read it back."""

    def read(pdf, ocr=False, **save_options):
        (tmp_path / "built.pdf").write_bytes(pdf.tobytes(**save_options))
        return read_pdf(tmp_path / "built.pdf", ocr=ocr)

    return read
