from itertools import groupby

import pymupdf
import pytest

from support.pdfs import At, Sheet, Text, build_pdf, heading

PROSE = "The stair winds down past old niches, and the air grows colder with each step that is taken. " * 3
COLUMNS = Sheet(columns=[[heading("1. Stair"), PROSE], [heading("2. Crypt"), PROSE]])


def displayed_box(page, words):
    return page.search_for(words)[0] * page.rotation_matrix


@pytest.mark.parametrize("drawn_at", [0, 90, 180, 270])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_rotated_or_sideways_page_reads_the_same_with_boxes_as_displayed(read_built, drawn_at, rotation):
    with build_pdf([COLUMNS]) as upright, pymupdf.open() as pdf:
        page = pdf.new_page(width=792, height=612) if drawn_at % 180 else pdf.new_page(width=612, height=792)
        page.show_pdf_page(page.rect, upright, rotate=drawn_at)
        page.set_rotation(rotation)
        (read,) = read_built(pdf).pages
        assert read.text == read_built(upright).pages[0].text
        assert (read.width_pt, read.height_pt) == (page.rect.width, page.rect.height)
        line = next(line for line in read.lines if line.text == "2. Crypt")
        assert line[1:5] == pytest.approx(tuple(displayed_box(page, "2. Crypt")), abs=4)


def test_a_cropped_page_loses_what_is_outside_and_is_measured_from_its_new_corner(read_built):
    with build_pdf([Sheet(placed=[At(20, 30, "Printer's mark"), At(150, 200, "1. Stair")])]) as pdf:
        pdf[0].set_cropbox(pymupdf.Rect(100, 100, 500, 700))
        (page,) = read_built(pdf).pages
    assert (page.text, page.width_pt, page.height_pt) == ("1. Stair", 400, 600)
    assert page.lines[0].x0 == 50 and page.lines[0].y0 < 100 < page.lines[0].y1


def test_text_wrapped_round_a_map_stays_in_its_column(read_page):
    left = [At(54, 100, "Alpha " + PROSE, 240), At(54, 180, "Beta " + PROSE, 130), At(54, 320, "Gamma " + PROSE, 240)]
    right = [At(316, 100, "Delta " + PROSE, 240), At(426, 180, "Eta " + PROSE, 130), At(316, 320, "Zeta " + PROSE, 240)]
    page = read_page(Sheet(placed=[*right, At(280, 240, "Great Hall"), *left], pictures=[(200, 170, 410, 300)]))
    openings = [next(lines).text.split()[0] for _, lines in groupby(page.lines, key=lambda line: line.block)]
    assert openings == ["Alpha", "Beta", "Gamma", "Delta", "Eta", "Zeta", "Great"]


@pytest.mark.parametrize("place", [0, 2, 3], ids=["drawn-first", "drawn-by-its-baseline", "drawn-last"])
def test_a_drop_cap_opens_its_word_and_makes_no_heading(read_page, place):
    placed = [At(82, 100, "he stair winds down"), At(82, 112, "past old niches"), At(82, 124, "to a door.")]
    placed.insert(place, At(54, 124, Text("T", 42)))
    page = read_page(Sheet(placed=placed))
    assert page.text == "The stair winds down\npast old niches\nto a door."
    assert {(line.size, line.block) for line in page.lines} == {(10, 0)}


def test_a_raised_cap_makes_no_heading(read_built):
    with pymupdf.open() as pdf:
        pdf.new_page().insert_htmlbox((54, 90, 400, 200), '<span style="font-size:30px">T</span>he stair winds down.')
        (line,) = read_built(pdf).pages[0].lines
    assert (line.text, line.size) == ("The stair winds down.", 12)


def test_a_key_two_lines_tall_opens_the_first_of_them(read_page):
    placed = [At(54, 112, heading("7", 28)), At(78, 100, "Guard Room. Two orcs"), At(78, 112, "play at dice.")]
    assert read_page(Sheet(placed=placed)).text == "7 Guard Room. Two orcs\nplay at dice."


def test_small_capitals_made_of_two_sizes_are_one_style(read_built):
    markup = "G<small>UARD</small> R<small>OOM</small> <i>with two orcs at dice</i>"
    with pymupdf.open() as pdf:
        pdf.new_page().insert_htmlbox((54, 90, 400, 200), markup)
        (line,) = read_built(pdf).pages[0].lines
    assert line.text[: line.lead_chars] == "GUARD ROOM"


def test_letters_thickened_by_a_stroke_are_bold(read_built):
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((54, 100), "1. Stair", render_mode=2, border_width=0.03)
        (line,) = read_built(pdf).pages[0].lines
    assert (line.text, line.is_bold) == ("1. Stair", True)


def test_a_picture_counts_but_a_border_or_a_backdrop_does_not(read_built):
    with build_pdf([Sheet(columns=[[PROSE]], pictures=[(0, 0, 40, 792)])] * 3 + [[PROSE] * 12]) as pdf:
        for page, box in ((pdf[1], (0, 400, 612, 792)), (pdf[3], pdf[3].rect)):
            picture = pymupdf.Pixmap(pymupdf.csGRAY, 1, 1, bytes([page.number]), False)
            page.insert_image(box, pixmap=picture, keep_proportion=False)
        assert [page.picture_share for page in read_built(pdf).pages] == [0, 0.5, 0, 0]


def test_a_map_drawn_in_lines_counts_as_picture(read_built):
    with build_pdf([[heading("Map of the crypt")]]) as pdf:
        for room in range(12):
            x, y = 60 + room % 3 * 170, 130 + room // 3 * 150
            pdf[0].draw_rect((x, y, x + 150, y + 130), fill=0.8)
        assert 0.45 < read_built(pdf).pages[0].picture_share < 0.75
