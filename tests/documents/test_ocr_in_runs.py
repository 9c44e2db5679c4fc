import pytest

from lorelake_assets.steps.pipeline import PAGES_STEP
from lorelake_core.books.documents.ocr import available_engine, tesseract
from support.lakes import command, refresh, rows
from support.pdfs import Sheet, Text, write_scan

PAGES = "select text, text_origin, is_unread from pages"


@pytest.mark.skipif(available_engine() is None, reason="no OCR engine is installed")
@pytest.mark.slow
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


@pytest.mark.skipif(not tesseract.installed_languages(), reason="the tesseract program is not installed")
@pytest.mark.slow
def test_the_same_pixels_are_read_once_by_each_engine(library, lake, monkeypatch):
    calls, run = [], tesseract._run
    monkeypatch.setattr(tesseract, "_run", lambda *call: calls.extend(call[2:]) or run(*call))
    scan = write_scan(library / "scan.pdf", [Sheet([[Text("The cellar is dark.", 12)]], width=240, height=160)])
    refresh(lake, library)
    assert len(calls) == 1

    monkeypatch.setitem(vars(PAGES_STEP), "code_versions", {"module": "a later version"})
    assert refresh(lake).read["pages"] == 1
    scan.write_bytes(scan.read_bytes() + b"\n% saved again\n")
    assert refresh(lake).read["pages"] == 1
    assert (len(calls), rows(lake, PAGES)) == (1, [("The cellar is dark.", "ocr", False)])

    [answer] = (lake / "ocr").iterdir()
    answer.write_bytes(answer.read_bytes()[:20])
    scan.write_bytes(scan.read_bytes() + b"%\n")
    refresh(lake)
    monkeypatch.setattr(tesseract, "_version", lambda program: "tesseract 99")
    scan.write_bytes(scan.read_bytes() + b"%\n")
    refresh(lake)
    assert (len(calls), rows(lake, PAGES)) == (3, [("The cellar is dark.", "ocr", False)])
