import sys

import pymupdf
import pytest

from lorelake_core.books.documents.characters import is_garbled
from lorelake_core.books.documents.ocr import available_engine
from lorelake_core.books.documents.ocr.page import MOST_PIXELS, render
from lorelake_core.books.documents.ocr.rapid import split_at_gutters
from lorelake_core.books.documents.ocr.tesseract import installed_languages
from lorelake_core.books.documents.ocr.words import Word
from lorelake_core.books.documents.pdf import read_pdf
from support.pdfs import At, Sheet, Text, build_pdf, heading, run_in, write_scan

needs_tesseract = pytest.mark.skipif(not installed_languages(), reason="the tesseract program is not installed")

STAIR = "The stair winds down past old niches, and the air grows colder with every step that the party takes."
CRYPT = "Three ghouls crouch behind the broken tomb and attack anyone who comes through the northern door."
SHEET = Sheet(
    top=[heading("The Sunken Keep", 20)],
    columns=[[run_in("1. Winding Stair.", STAIR), CRYPT], [run_in("2. Lower Crypt.", CRYPT), STAIR]],
    width=480,
    height=260,
)
WORDS = f"The Sunken Keep 1. Winding Stair. {STAIR} {CRYPT} 2. Lower Crypt. {CRYPT} {STAIR}".split()
SLIP = Sheet(columns=[[Text("The cellar is dark.", 12)]], width=240, height=160)


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.fixture(params=["tesseract", pytest.param("rapidocr", marks=pytest.mark.slow)])
def engine(request):
    if request.param == "rapidocr":
        request.getfixturevalue("no_tesseract")
    if available_engine() != request.param:
        pytest.skip(f"{request.param} is not installed")


def test_a_scan_is_read_in_order_with_its_type_styles(tmp_path, engine, capfd):
    path = write_scan(tmp_path / "scan.pdf", [SHEET])
    document = read_pdf(path)
    (page,) = document.pages
    assert (page.text.split(), page.text_origin, page.is_unread) == (WORDS, "ocr", False)
    title, *body = page.lines
    assert title.size == pytest.approx(20, abs=2)
    assert [line.size for line in body] == pytest.approx([10] * len(body), abs=1)
    assert [line.text[: line.bold_chars] for line in body if line.is_bold] == ["1. Winding Stair.", "2. Lower Crypt."]
    assert (title.x0, title.y1) == pytest.approx((54, 100), abs=6)
    assert document.fingerprint == read_pdf(path, ocr=False).fingerprint
    assert capfd.readouterr() == ("", "")


def test_with_no_engine_a_scan_is_unread(tmp_path, no_tesseract, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)  # as if it were not installed
    (page,) = read_pdf(write_scan(tmp_path / "scan.pdf", [SLIP])).pages
    assert (available_engine(), page.text_origin, page.is_unread) == (None, "none", True)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_a_page_that_the_engine_fails_on_is_unread(tmp_path, no_tesseract):
    program = tmp_path / "tesseract"
    program.write_text('#!/bin/sh\n[ "$1" = --list-langs ] && printf "Languages:\\neng\\n"\n')
    program.chmod(0o755)
    (page,) = read_pdf(write_scan(tmp_path / "scan.pdf", [SLIP])).pages
    assert (available_engine(), page.is_unread) == ("tesseract", True)


def test_only_a_page_with_something_on_it_is_unread(read_built):
    pdf = build_pdf([[], Sheet(pictures=[(50, 50, 550, 750)]), Sheet([["Map 1"]], pictures=[(50, 99, 550, 750)])])
    assert [page.is_unread for page in read_built(pdf).pages] == [False, True, False]


@needs_tesseract
def test_a_scan_with_only_a_watermark_is_read(tmp_path):
    stamp = At(10, 155, Text("Ann Lee (Order #12345)", 7))
    (page,) = read_pdf(write_scan(tmp_path / "scan.pdf", [SLIP], placed=[stamp])).pages
    assert [(line.text, line.role) for line in page.lines] == [
        ("The cellar is dark.", "body"),
        ("Ann Lee (Order #12345)", "watermark"),
    ]


@pytest.mark.parametrize(("pages", "stamp"), [(1, At(10, 156, "Ann Lee")), (2, At(90, 120, "Ann Lee"))])
@pytest.mark.slow
def test_a_stamp_of_unknown_wording_does_not_hide_a_scan(tmp_path, pages, stamp):
    document = read_pdf(write_scan(tmp_path / "scan.pdf", [SLIP] * pages, dpi=50, placed=[stamp]), ocr=False)
    assert [page.is_unread for page in document.pages] == [True] * pages


def test_a_hidden_layer_is_used_as_it_is(tmp_path, read_built):
    with pymupdf.open(write_scan(tmp_path / "scan.pdf", [SLIP])) as pdf:
        pdf[0].insert_text((54, 86), "The ce11ar is dark.", render_mode=3)
        (page,) = read_built(pdf, ocr=True).pages
    assert (page.text, page.text_origin, page.lines[0].is_bold) == ("The ce11ar is dark.", "layer", False)


@needs_tesseract
@pytest.mark.slow
def test_a_garbled_layer_is_read_from_the_picture(read_built):
    pdf = build_pdf([SHEET])
    for xref, *_ in pdf[0].get_fonts():
        table = int(pdf.xref_get_key(xref, "ToUnicode")[1].split()[0])
        wrong = b"1 begincodespacerange <0000> <ffff> endcodespacerange 1 beginbfrange <0000> <00ff> <e000> endbfrange"
        pdf.update_stream(table, wrong)
    assert read_built(pdf).pages[0].is_unread
    assert read_built(pdf, ocr=True).pages[0].text.split() == WORDS


@pytest.mark.parametrize("turn", [90, 180])
@pytest.mark.slow
def test_a_page_scanned_the_wrong_way_up_is_read(tmp_path, engine, turn):
    (page,) = read_pdf(write_scan(tmp_path / "scan.pdf", [SHEET], turn=turn)).pages
    assert page.text.split() == WORDS
    title = page.lines[0]
    assert (title.x0, title.y0) == pytest.approx({90: (160, 54), 180: (277, 160)}[turn], abs=8)


@pytest.mark.skipif("deu" not in installed_languages(), reason="tesseract's German is not installed")
@pytest.mark.slow
def test_a_german_scan_keeps_its_accents(tmp_path):
    text = "Die Tür ist mit Eisen beschlagen und der Schlüssel liegt in der Höhle, die ein großer Bär bewacht."
    sheet = Sheet(columns=[[Text(text, 12)]], width=360, height=160)
    assert read_pdf(write_scan(tmp_path / "scan.pdf", [sheet])).pages[0].text.split() == text.split()


def test_lines_run_together_across_a_gutter_are_parted_but_stretched_words_are_not():
    def word(text, x, row):
        return Word(text, x, 30 * row, x + 100, 30 * row + 30, 1)

    joined = [word("left", 0, 0), word("stretched", 140, 0), word("right", 280, 0)]
    parts = split_at_gutters([joined, [word("second", 282, 1)], [word("third", 279, 2)]])
    assert [[word.text for word in part] for part in parts] == [["left", "stretched"], ["right"], ["second"], ["third"]]


def test_a_poster_is_rendered_within_the_cap():
    with build_pdf([Sheet(width=7200, height=4800)]) as pdf:
        picture = render(pdf[0], dpi=300)
    assert picture.width * picture.height == pytest.approx(MOST_PIXELS, rel=0.001)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "".join(chr(ord(letter) - 29) if letter.isalpha() else letter for letter in STAIR + CRYPT + STAIR + CRYPT),
            True,
        ),
        ("".join(chr(33 + list(dict.fromkeys(STAIR)).index(letter)) for letter in STAIR * 4), True),
        ("\ufffd" * 40, True),
        (STAIR * 4, False),
        ("Schwarzschimmel wächst längs des Durchgangs, nichts schützt vorm Sturz. " * 6, False),
        ("Лестница ведёт вниз, и воздух становится холоднее. " * 6, False),
        (
            "Orc: AC 14, HD 1+1, #At 1, Dmg 1d6 (STR), Mv 30', Sv F1; XP 25/50*. HP 4 \uf06f\uf06f\uf06f\uf06f " * 6,
            False,
        ),
        ("Rumours " + "." * 300 + " 3", False),
        ("TTTTTTTT +---+ |..#| ~~~~~ TTTTTTTTTTTTT " * 12, False),
    ],
    ids=["shifted", "renumbered", "unmapped", "english", "german", "russian", "stat-block", "contents", "letter-map"],
)
def test_garbled_text_is_told_from_odd_text(text, expected):
    assert is_garbled(text) is expected
