"""A map against its key, and the user's corrections of pins and maps."""

import pytest

from lorelake_core.errors import InputError
from support.corrections import correct
from support.drawn_maps import BOX, SPOTS, paste_plan, write_keys, write_mapped_book, write_paragraph
from support.lakes import refresh, rows


def mapped(lake, library, spots=SPOTS, twice=()):
    def paint(page):
        write_paragraph(page)
        paste_plan(page)
        write_keys(page, spots)
        write_keys(page, dict.fromkeys(twice, (300, 320)))

    write_mapped_book(library / "keep.pdf", paint)
    assert not refresh(lake, library, ocr=False).failed_checks


def map_disputes(lake):
    return rows(lake, "select kind, key, status, fix from disputes where checked_against = 'map' order by all")


def pins(lake):
    return rows(lake, "select area_id[-1], page, x_pt::int, y_pt::int from area_pins where origin = 'correction'")


def test_a_map_that_agrees_with_its_key_raises_nothing(lake, library):
    mapped(lake, library)
    assert rows(lake, "select count(*) from area_pins") == [(5,)]
    assert rows(lake, "from disputes") == []


def test_differences_that_the_text_does_not_bear_out_are_explained(lake, library):
    mapped(lake, library, {key: SPOTS[key] for key in (1, 2, 3, 4)}, twice=[2])
    assert map_disputes(lake) == [
        ("entry_not_on_map", "5", "explained", None),
        ("key_twice_on_map", "2", "explained", None),
    ]


def test_a_map_that_is_read_poorly_raises_nothing(lake, library):
    mapped(lake, library, {key: SPOTS[key] for key in (1, 2, 3)}, twice=[2])
    assert rows(lake, "select count(*) from level_maps") == [(1,)]
    assert map_disputes(lake) == []


@pytest.mark.slow
def test_a_pin_is_moved_dropped_and_placed_where_no_map_was_found(lake, library):
    mapped(lake, library)
    correct(lake, "place-pin", "keep.pdf", 2, "60,500", "--page", 2)
    correct(lake, "drop-pin", "keep.pdf", 3)
    correct(lake, "place-pin", "keep.pdf", 3, "80,90.4", "--page", 1)
    assert sorted(pins(lake)) == [("2", 2, 60, 500), ("3", 1, 80, 90)]
    assert rows(lake, "select count(*), count(distinct area_id) from area_pins") == [(5, 5)]
    assert rows(lake, "select map_pages from levels") == [([1, 2],)]
    assert not refresh(lake, ocr=False).failed_checks


def test_a_maps_box_and_grid_are_set_and_undone(lake, library):
    mapped(lake, library)
    correct(lake, "set-map", "keep.pdf", "--page", 2, "--box", "100,140,500,300", "--grid", 25)
    assert rows(lake, "select box, grid_pt, grid_origin from level_maps") == [([100, 140, 500, 300], 25, [100, 140])]
    assert rows(lake, "select count(*) from area_pins") == [(3,)]
    correct(lake, "undo")
    assert rows(lake, "select box, grid_pt from level_maps") == [(list(BOX), None)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["place-pin", "keep.pdf", 2, "900,10", "--page", 2], "off page 2"),
        (["place-pin", "keep.pdf", 2, "left", "--page", 2], "no place on a page"),
        (["set-map", "keep.pdf", "--page", 2, "--box", "300,300,100,100"], "holds no map"),
        (["set-map", "keep.pdf", "--page", 9, "--grid", 10], "no page 9"),
    ],
)
def test_a_place_that_is_not_on_the_page_is_refused(lake, library, arguments, cause):
    mapped(lake, library)
    with pytest.raises(InputError, match=cause):
        correct(lake, *arguments)
