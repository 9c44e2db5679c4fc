import pytest

from lorelake_core.documents.pdf import read_pdf
from support.pdfs import write_pdf


@pytest.fixture
def read_page(tmp_path):
    """Build a PDF of one page and read it back."""
    return lambda sheet: read_pdf(write_pdf(tmp_path / "page.pdf", [sheet])).pages[0]
