import pytest

from lorelake_core.books.documents.ocr import available_engine
from support.lakes import command, refresh, rows
from support.pdfs import Sheet, Text, write_scan

PAGES = "select text, text_origin, is_unread from pages"


@pytest.mark.skipif(available_engine() is None, reason="no OCR engine is installed")
def test_a_scan_waits_for_ocr_and_then_keeps_it(tmp_path):
    lake = tmp_path / "lake"
    scan = write_scan(tmp_path / "scan.pdf", [Sheet([[Text("The cellar is dark.", 12)]], width=240, height=160)])
    done = command("run", scan, "--no-ocr", "--workers", 1, "--lake", lake)
    assert done.returncode == 0, done.stderr
    assert rows(lake, PAGES) == [("", "none", True)]
    assert refresh(lake, ocr=False).read["pages"] == 0

    assert refresh(lake).read["pages"] == 1
    assert refresh(lake, ocr=False).read["pages"] == 0
    assert rows(lake, PAGES) == [("The cellar is dark.", "ocr", False)]
