import numpy as np
import pymupdf
import pytest

from lorelake_core.books.documents.ocr import available_engine, tesseract
from lorelake_core.books.documents.ocr.blocks import find_blocks
from lorelake_core.books.documents.ocr.ink import on_white, without_badges
from lorelake_core.books.documents.ocr.keys import mend_keys
from lorelake_core.books.documents.ocr.page import render
from lorelake_core.books.documents.ocr.words import Word
from lorelake_core.books.documents.pdf import read_pdf
from support.pdfs import Sheet, write_scan

ENTRIES = [
    ["Cold water drips from the roof", "and gathers in a shallow pool."],
    ["Three ghouls crouch behind the", "broken tomb and wait for prey."],
    ["The stair winds down past old", "niches that hold yellow bones."],
    ["The oak chest stands open here,", "and nothing is left inside it."],
]


def keyed_page(pdf, badge=None):
    """Four entries with hanging keys, which stand in a "disc" or a "ring" or by themselves."""
    page = pdf.new_page(width=420, height=300)
    for number, lines in enumerate(ENTRIES, 1):
        y = 20 + 50 * number
        if badge:
            page.draw_circle((37, y - 3.5), 7, color=0, fill=0 if badge == "disc" else None, width=0.6)
        page.insert_text((34.2, y), str(number), fontsize=10, color=1 if badge == "disc" else 0)
        page.insert_text((50, y), lines, fontsize=10)
    return page


def hatch(page):
    chance = np.random.default_rng(0)
    for start in chance.uniform((215, 20), (400, 280), (900, 2)):
        page.draw_line(tuple(start), tuple(start + chance.uniform(-9, 9, 2)), width=0.5)


def scanned(page, path):
    with pymupdf.open() as scan:
        scan.new_page(-1, page.rect.width, page.rect.height).insert_image(page.rect, pixmap=page.get_pixmap(dpi=300))
        scan.save(path, deflate=True)
    return path


@pytest.mark.parametrize("badge", ["disc", "ring"])
@pytest.mark.parametrize("engine", ["tesseract", "rapidocr"])
@pytest.mark.slow
def test_keys_in_badges_beside_hatching_open_their_lines(tmp_path, monkeypatch, engine, badge):
    if engine == "rapidocr":
        monkeypatch.setenv("PATH", str(tmp_path))
    if available_engine() != engine:
        pytest.skip(f"{engine} is not installed")
    with pymupdf.open() as pdf:
        hatch(page := keyed_page(pdf, badge))
        (read,) = read_pdf(scanned(page, tmp_path / "scan.pdf")).pages
    wanted = " ".join(f"{number} {' '.join(lines)}" for number, lines in enumerate(ENTRIES, 1))
    assert " ".join(read.text.split()).replace(".", "").startswith(wanted.replace(".", ""))


@pytest.mark.skipif(not tesseract.installed_languages(), reason="the tesseract program is not installed")
@pytest.mark.slow
def test_a_clean_page_is_read_once(tmp_path, monkeypatch):
    calls, run = [], tesseract._run
    monkeypatch.setattr(tesseract, "_run", lambda *call: calls.extend(call[2:]) or run(*call))
    read_pdf(write_scan(tmp_path / "scan.pdf", [Sheet([[" ".join(lines) for lines in ENTRIES]] * 2, height=300)]))
    assert len(calls) == 1


def test_each_entry_on_a_tint_is_a_block_with_its_hanging_key():
    with pymupdf.open() as pdf:
        page = keyed_page(pdf)
        page.draw_rect((20, 40, 210, 150), color=None, fill=0.5, overlay=False)
        _, ink = on_white(without_badges(np.asarray(render(page, 288))))
    assert [(round(block.left / 40), len(block.openers)) for block in find_blocks(ink)] == [(3, 2)] * 4


def test_heavy_round_letters_are_not_taken_for_badges():
    with pymupdf.open() as pdf:
        page = pdf.new_page(width=420, height=300)
        page.insert_text((30, 60), "ROOM O 80 DOOR", fontsize=18, fontname="hebo")
        grey = np.asarray(render(page, 300))
    assert (without_badges(grey) == grey).all()


@pytest.mark.parametrize("tone", [0, 255])
@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (400, 300)])
def test_a_blank_picture_has_no_blocks(shape, tone):
    assert find_blocks(on_white(without_badges(np.full(shape, tone, np.uint8)))[1]) == []


@pytest.mark.parametrize(
    ("read", "mended"),
    [
        ("G. H. |. J.", "G. H. I. J."),
        ("j. k. |. m.", "j. k. l. m."),
        ("6. 7, 8. g.", "6. 7. 8. 9."),
        ("7. 8. 9. 1O.", "7. 8. 9. 10."),
        ("6. 7. 9. A. B. C.", "6. 7. 9. A. B. C."),
        ("1. 2. 3. 4. So, I.", "1. 2. 3. 4. So, I."),
    ],
)
def test_a_misread_key_is_mended_only_to_fill_a_series(read, mended):
    lines = [[Word(text, 0, 0, 1, 1, 1) for text in (key, "Cellar")] for key in read.split()]
    assert [line[0].text for line in mend_keys(lines)] == mended.split()
