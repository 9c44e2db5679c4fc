import pymupdf
import pytest

from lorelake_core.books.documents.characters import clean_text
from support.pdfs import At, Sheet, build_pdf, heading

PROSE = "Sacks of flour lean on the wall, and a ladder climbs into the dark above the millstones."


def written(*pieces, **options):
    """A page with each (x, y, text) drawn in turn."""
    pdf = pymupdf.open()
    page = pdf.new_page()
    for x, y, text in pieces:
        page.insert_text((x, y), text, **options)
    return pdf


def tracked(text, em):
    pdf = written((60, 200, text), fontsize=10)
    [stream] = pdf[0].get_contents()
    pdf.update_stream(stream, pdf.xref_stream(stream).replace(b"BT", b"BT %g Tc" % (10 * em)))
    return pdf


def with_codes(pdf, codes):
    """Give the page's fonts a table that maps these characters to other codes."""
    rows = " ".join(f"<{ord(char):02X}> <{ord(code):04X}>" for char, code in codes.items())
    table = f"begincmap 1 begincodespacerange <00> <FF> endcodespacerange {len(codes)} beginbfchar {rows} endbfchar"
    pdf.update_object(xref := pdf.get_new_xref(), "<<>>")
    pdf.update_stream(xref, f"{table} endcmap".encode())
    for font in pdf[0].get_fonts():
        pdf.xref_set_key(font[0], "ToUnicode", f"{xref} 0 R")
    return pdf


@pytest.fixture
def text_of(read_built):
    return lambda pdf: read_built(pdf).pages[0].text


@pytest.mark.parametrize("em", [0.18, 0.3, 0.6])
@pytest.mark.parametrize("title", ["12. THE MILL RACE", "Under the wheel"])
def test_spaced_letters_make_words(text_of, title, em):
    assert text_of(tracked(title, em)) == title


def test_letters_spaced_by_typing_make_words(text_of):
    assert text_of(written((60, 200, "T H E   G R A N A R Y"))) == "THE GRANARY"


@pytest.mark.parametrize("row", ["A B C D E", "HP 4 4 6 2", "S D C I W CH", "The runes read O P E N in red paint."])
def test_rows_of_single_characters_stay_apart(text_of, row):
    assert text_of(written((60, 200, row))) == row


def test_small_capitals_and_old_style_figures_are_plain_characters():
    assert clean_text("\uf731\uf732. M\uf7fc\uf768\uf76c\uf765") == "12. Mühle"


def test_an_accent_drawn_later_joins_its_letter(text_of):
    x = 60 + pymupdf.get_text_length("Le caf", fontsize=11)
    assert text_of(written((60, 200, "Le cafe du moulin"), (x + 1.5, 200, "´"))) == "Le café du moulin"


def test_an_accent_used_as_an_apostrophe_stays(text_of):
    assert text_of(written((60, 200, "Anne´s attic"))) == "Anne´s attic"


def test_a_ligature_at_a_private_code_is_read_from_its_shape(read_built):
    pdf = written()
    writer = pymupdf.TextWriter(pdf[0].rect)
    writer.append((60, 260), "A \ufb02ock of \ufb01ve jumps over the lazy dog, like this", pymupdf.Font("tiro"))
    writer.write_text(pdf[0])
    for font in pdf[0].get_fonts():
        kind, table = pdf.xref_get_key(font[0], "ToUnicode")
        if kind == "xref":
            face, xref = pymupdf.Font("tiro"), int(table.split()[0])
            rows = f"<{face.has_glyph(0xFB01):04x}> <e101> <{face.has_glyph(0xFB02):04x}> <e102>"
            ending = f"2 beginbfchar {rows} endbfchar endcmap".encode()
            pdf.update_stream(xref, pdf.xref_stream(xref).replace(b"endcmap", ending))
    assert "\ue102ock" in pymupdf.open(stream=pdf.tobytes())[0].get_text()
    assert "A flock of five" in read_built(pdf).pages[0].text


def test_an_icon_at_a_private_code_is_not_taken_for_letters(text_of):
    pdf = with_codes(written((60, 200, "Take @fire damage"), (60, 230, PROSE)), {"@": "\ue000"})
    assert text_of(pdf).startswith("Take \ue000fire damage")


@pytest.mark.parametrize("replacement", ["", "Malt House"])
def test_a_line_that_is_painted_over_is_dropped(text_of, replacement):
    pdf = written((60, 200, "Drying Room"), (60, 230, PROSE))
    pdf[0].draw_rect((55, 186, 200, 205), fill=(1, 0.95, 0.8), color=None)
    pdf[0].insert_text((60, 200), replacement)
    assert text_of(pdf) == f"{replacement}\n{PROSE}".strip()


def test_a_line_under_a_highlighters_stroke_is_kept(text_of):
    pdf = written((60, 200, "Drying Room"), (60, 230, PROSE))
    pdf[0].add_highlight_annot(pymupdf.Rect(55, 186, 200, 205))
    pdf.bake()
    pdf.xref_set_key(int(pdf.xref_get_key(pdf[0].xref, "Resources")[1].split()[0]), "ExtGState/M", "<</BM/Multiply>>")
    stream = pdf[0].get_contents()[-1]
    pdf.update_stream(stream, pdf.xref_stream(stream) + b" q /M gs 1 1 0 rg 55 605 500 20 re f Q")
    assert text_of(pdf) == f"Drying Room\n{PROSE}"


def test_a_line_drawn_again_over_a_box_is_kept_once(text_of):
    pdf = written((60, 200, "Drying Room"), (60, 230, PROSE))
    pdf[0].draw_rect((55, 186, 200, 205), fill=(1, 1, 1), color=None)
    pdf[0].insert_text((60, 200), "Drying Room")
    assert text_of(pdf) == f"Drying Room\n{PROSE}"


def test_a_key_drawn_again_over_its_line_is_kept_once(text_of):
    assert text_of(written((60, 200, "K. The kiln"), (60, 230, PROSE), (60, 200, "K."))) == f"K. The kiln\n{PROSE}"


@pytest.mark.parametrize("text", ["7", "The Kiln"])
def test_text_over_its_shadow_has_its_own_colour(read_built, text):
    pdf = written((62, 200, text), fontsize=20)
    pdf[0].insert_text((59.5, 200), text, fontsize=20, color=(0, 0, 1))
    assert [(line.text, line.colour) for line in read_built(pdf).pages[0].lines] == [(text, 0x0000FF)]


@pytest.mark.parametrize("gap", [16, 40])
def test_a_numbered_heading_may_open_several_pages(read_built, gap):
    sheets = []
    for grain in ("Rye", "Oats", "Wheat", "Barley"):
        sheets.append(Sheet(placed=[At(54, 300, heading("2. Loft")), At(54, 320, f"{grain} is stored here.")]))
        sheets.append(Sheet(placed=[At(54, 60, heading("3. Mill Pond")), At(54, 60 + gap, f"{grain} floats here.")]))
    assert all(page.text.startswith("3. Mill Pond") for page in read_built(build_pdf(sheets)).pages[1::2])


@pytest.mark.parametrize("numbers", [(1, 3, 2, 4), (1, 2, 3, 4)], ids=["downwards", "across"])
def test_entries_drawn_row_by_row_are_read_as_they_are_numbered(read_page, numbers):
    placed = [At(54 + 260 * (n % 2), 200 + 90 * (n // 2), f"{key}. {PROSE}", 220) for n, key in enumerate(numbers)]
    lines = read_page(Sheet(placed=placed)).lines
    assert [line.text[0] for line in lines if line.text[0].isdigit()] == list("1234")


@pytest.mark.parametrize(("x", "turn"), [(190, 90), (110, 90), (440, 270)])
def test_a_sideways_name_comes_just_before_its_text(read_built, x, turn):
    names = ["Loft", "Kiln", "Weir"]
    pdf = build_pdf([Sheet(placed=[At(200, 200 + 90 * n, f"{n}{n}th floor. {PROSE}", 160) for n in range(3)])])
    for n, name in enumerate(names):
        pdf[0].insert_text((x, (225 if turn == 90 else 198) + 90 * n), name, fontsize=13, rotate=turn)
    words = read_built(pdf).pages[0].text.split()
    assert [words[words.index(name) + 1] for name in names] == ["00th", "11th", "22th"]
