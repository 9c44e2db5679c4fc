"""A file that goes bad costs the lake nothing that it had."""

import pymupdf
import pytest

from lorelake_assets.incremental.plan import Plan
from lorelake_assets.library.settings_file import load_settings
from lorelake_assets.steps.pipeline import PIPELINE
from lorelake_core.books.documents.ocr import available_engine
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from support.lakes import contents, refresh, rows, statuses, write_book, write_map

SOURCES = "select name, status, is_last_good from sources order by all"
COUNTS = "select (select count(*) from areas), (select count(*) from placements)"


@pytest.mark.slow
def test_a_book_or_map_replaced_by_a_broken_file_keeps_its_rows_until_a_good_one_comes(library, lake, tmp_path):
    book, town = write_book(library / "keep.pdf"), write_map(library / "town.png")
    refresh(lake, library)
    for broken in (b"%PDF-1.7 cut", b"%PDF-1.7 broken in another way\n%%EOF"):
        book.write_bytes(broken)
        town.write_bytes(broken)
        assert refresh(lake).failed_checks == {"sources.failures"}
        assert rows(lake, COUNTS) == [(5, 2)]
        assert rows(lake, SOURCES) == [
            (name, *state) for name in ("keep.pdf", "town.png") for state in (("failed", False), ("ok", True))
        ]

    write_book(book, keys=(1, 2, 3, 4))
    write_map(town, house=[(5, 5, 15, 15)])
    assert refresh(lake).failed_checks == set()
    refresh(tmp_path / "fresh", library)
    assert rows(lake, COUNTS) == [(4, 1)]
    assert contents(lake) == contents(tmp_path / "fresh")


def test_deleting_the_broken_file_lets_its_last_good_rows_go(library, lake):
    book = write_book(library / "keep.pdf")
    write_book(library / "other.pdf", keys=(1, 2, 3))
    refresh(lake, library)
    book.write_bytes(b"not a book")
    refresh(lake)
    book.unlink()
    assert refresh(lake).failed_checks == set()
    assert rows(lake, SOURCES) == [("other.pdf", "ok", False)]
    assert rows(lake, COUNTS) == [(3, 0)]


def test_a_failure_is_tried_again_only_when_asked_or_when_a_limit_changes(library, lake):
    (library / "broken.pdf").write_bytes(b"not a book")
    write_book(library / "keep.pdf")
    assert refresh(lake, library, max_pages=1).read["pages"] == 2
    assert statuses(lake) == {"broken.pdf": "failed", "keep.pdf": "failed"}
    assert refresh(lake, max_pages=1).read["pages"] == 0
    assert refresh(lake, max_pages=1, retry=True, named_paths=(str(library / "broken.pdf"),)).read["pages"] == 1
    refresh(lake)
    assert statuses(lake) == {"broken.pdf": "failed", "keep.pdf": "ok"}


@pytest.mark.skipif(available_engine() is None, reason="no OCR engine is installed")
@pytest.mark.slow
def test_books_with_text_are_indexed_before_any_scan_is_read(library, lake):
    with pymupdf.open(write_book(library / "keep.pdf")) as book, pymupdf.open() as scan:
        page = scan.new_page(width=book[0].rect.width, height=book[0].rect.height)
        page.insert_image(page.rect, pixmap=book[0].get_pixmap(dpi=150))
        scan.save(library / "scan.pdf", deflate=True)
    store = Store(lake)

    refresh(lake, library, text_first=True)
    assert statuses(lake) == {"keep.pdf": "ok", "scan.pdf": "pending"}
    assert Plan(PIPELINE, Snapshot(store), load_settings(store)).awaits_ocr

    assert refresh(lake).read["pages"] == 1
    assert rows(lake, "select count(*) from pages where text_origin = 'ocr'") == [(1,)]
    assert not Plan(PIPELINE, Snapshot(store), load_settings(store)).awaits_ocr
