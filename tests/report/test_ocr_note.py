"""A book read by OCR says so wherever its text is shown, and no other book does."""

import pymupdf
import pytest

from lorelake._exports import export
from lorelake._report.build import build_report
from lorelake._wording import ocr_note
from lorelake_core.books.documents.ocr import available_engine
from lorelake_warehouse.store import Store
from support.lakes import command, command_json, refresh, write_book

NOTE = "read by OCR"


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    if available_engine() is None:
        pytest.skip("no OCR engine is installed")
    folder = tmp_path_factory.mktemp("mixed")
    write_book(folder / "typed.pdf", "Grey Tower")
    write_book(folder / "scan.pdf", "Wolf Hollow")
    with pymupdf.open(folder / "scan.pdf") as typed, pymupdf.open() as scan:
        for page in typed:
            scan.new_page(-1, page.rect.width, page.rect.height).insert_image(
                page.rect, pixmap=page.get_pixmap(dpi=150)
            )
        content = scan.tobytes(deflate=True)
    (folder / "scan.pdf").write_bytes(content)
    refresh(folder / "lake", folder)
    return folder / "lake"


def test_a_book_with_some_real_text_is_only_partly_read_by_ocr():
    assert [ocr_note(share) for share in (None, 0, 0.1, 1)] == ["", "", f"partly {NOTE}", NOTE]


@pytest.mark.slow
def test_show_says_so(mixed):
    assert NOTE in command("show", "scan", "--lake", mixed).stdout
    assert "OCR" not in command("show", "typed", "--lake", mixed).stdout


@pytest.mark.slow
def test_search_says_so(mixed):
    (line,) = [line for line in command("search", "--lake", mixed).stdout.splitlines() if "OCR" in line]
    assert line.endswith(f"scan.pdf, {NOTE}")
    notes = {row["file"]: row["ocr_note"] for row in command_json("search", "--lake", mixed)}
    assert notes == {"scan.pdf": NOTE, "typed.pdf": None}


@pytest.mark.slow
def test_the_book_and_dungeon_notes_say_so(mixed, tmp_path):
    export(Store(mixed), "markdown", tmp_path)
    noted = [path.relative_to(tmp_path).parts[:2] for path in tmp_path.rglob("*.md") if NOTE in path.read_text("utf-8")]
    assert sorted(noted) == [("Books", "Wolf Hollow.md"), ("Dungeons", "Wolf Hollow")]


def test_the_reports_results_and_book_page_say_so(mixed, tmp_path, tab):
    build_report(Store(mixed), tmp_path, workers=1)
    for words, is_scan in (("wolf", True), ("grey", False)):
        tab.goto((tmp_path / "index.html").as_uri())
        tab.fill("[name=words]", words)
        assert (NOTE in tab.text_content("#results .facts")) is is_scan
        tab.click("#results h2 a")
        assert (NOTE in tab.text_content(".front .eyebrow")) is is_scan
