import pytest
from PIL import Image, ImageDraw

from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.books.level_maps.boxes import centre
from lorelake_core.books.level_maps.drawings import PixelReading, find_drawings
from lorelake_core.books.level_maps.grid import find_grid
from support.drawn_maps import (
    BOX,
    SPOTS,
    SQUARE,
    draw_plan,
    labelled_picture,
    paste_plan,
    write_keys,
    write_mapped_book,
)
from support.lakes import ROOM_TEXT


def drawings_of(tmp_path, *painters, reads_pixels=True):
    path = write_mapped_book(tmp_path / "keep.pdf", *painters)
    return find_drawings(path, read_pdf(path, ocr=False), PixelReading() if reads_pixels else None)


def spots(drawing):
    return {int(label.text): pytest.approx(centre(label.box), abs=3) for label in drawing.labels}


def in_strips(page):
    paste_plan(page, strips=16)
    write_keys(page)


def as_vectors(page):
    draw_plan(page)
    write_keys(page)


def under_the_text(page):
    paste_plan(page, box=(0, 0, 612, 792))
    write_keys(page)
    assert page.insert_textbox((40, 490, 570, 780), f"{ROOM_TEXT} " * 10, fontsize=11) >= 0


@pytest.mark.parametrize(
    ("paint", "kind", "pixels_per_pt"),
    [
        (labelled_picture, "picture", 2),
        (in_strips, "picture", 2),
        (as_vectors, "vector", None),
        (under_the_text, "picture", 2),
    ],
)
def test_a_map_is_one_drawing_however_it_is_made(tmp_path, paint, kind, pixels_per_pt):
    [drawing] = drawings_of(tmp_path, paint)
    assert (drawing.page, drawing.kind, drawing.pixels_per_pt) == (2, kind, pixels_per_pt)
    assert drawing.box == pytest.approx(BOX, abs=10)
    assert spots(drawing) == SPOTS
    assert drawing.marks == ()  # the text layer gives the keys
    assert drawing.grid.side == pytest.approx(SQUARE, rel=0.005)
    assert [(edge + 1) % SQUARE for edge in drawing.grid.origin] == pytest.approx([1, 1], abs=0.6)


def test_a_turned_page_is_measured_as_displayed(tmp_path):
    def turned(page):
        labelled_picture(page)
        page.set_rotation(90)

    [drawing] = drawings_of(tmp_path, turned)
    assert drawing.box == pytest.approx((792 - BOX[3], BOX[0], 792 - BOX[1], BOX[2]), abs=1)
    assert spots(drawing) == {key: (792 - y, x) for key, (x, y) in SPOTS.items()}


def test_without_pixels_only_a_map_with_text_labels_is_found(tmp_path):
    [drawing] = drawings_of(tmp_path, paste_plan, labelled_picture, reads_pixels=False)
    assert (drawing.page, drawing.box, drawing.grid, spots(drawing)) == (3, BOX, None, SPOTS)


def test_a_map_drawn_with_characters(tmp_path):
    walls = ["+-----+---+", "|     | 2 |", "|  1  +---+", "|     |10 |", "+-----+---+"]

    def typed(page):
        page.insert_text((100, 100), walls, fontname="cour", fontsize=10)

    [drawing] = drawings_of(tmp_path, typed)
    assert (drawing.kind, drawing.grid) == ("characters", None)
    assert {label.text: round(centre(label.box)[0]) for label in drawing.labels} == {"1": 121, "2": 151, "10": 148}


def test_the_numbers_of_a_table_on_a_map_are_no_labels(tmp_path):
    def with_table(page):
        labelled_picture(page)
        for row, result in enumerate(["Rats", "Bats", "Mould", "Echoes"], 1):
            page.insert_text((250, 290 + 18 * row), str(row), fontsize=10)
            page.insert_text((300, 290 + 18 * row), result, fontsize=10)

    [drawing] = drawings_of(tmp_path, with_table)
    assert (len(drawing.labels), spots(drawing)) == (len(SPOTS), SPOTS)


def test_a_labels_shadow_is_not_a_second_label(tmp_path):
    def shadowed(page):
        labelled_picture(page)
        write_keys(page, {key: (x + 1.5, y + 1.5) for key, (x, y) in SPOTS.items()})

    [drawing] = drawings_of(tmp_path, shadowed, reads_pixels=False)
    assert len(drawing.labels) == len(SPOTS)


def test_a_picture_that_many_pages_repeat_is_an_ornament(tmp_path):
    assert drawings_of(tmp_path, paste_plan, paste_plan, paste_plan) == []


def ruled(across, down, colours=("white", "grey")):
    picture = Image.new("L", (700, 500), colours[0])
    pen = ImageDraw.Draw(picture)
    for line in range(100):
        pen.line([(7 + line * across, 0), (7 + line * across, 500)], colours[1], 2)
        pen.line([(0, 11 + line * down), (700, 11 + line * down)], colours[1], 2)
    return picture


@pytest.mark.parametrize("colours", [("white", "grey"), ("black", "grey")])
def test_a_square_need_not_be_a_whole_number_of_pixels(colours):
    assert find_grid(ruled(23.4, 23.4, colours), 2).side == pytest.approx(11.7, rel=0.003)


@pytest.mark.parametrize(
    "picture", [ruled(24, 1000), ruled(1000, 1000), Image.effect_noise((700, 500), 60), ruled(9, 9).resize((8, 8))]
)
def test_stripes_and_noise_are_no_grid(picture):
    assert find_grid(picture, 2) is None
