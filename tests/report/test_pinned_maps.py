import shutil

import pytest

from lorelake._report.build import build_report
from lorelake_warehouse.store import Store
from support.drawn_maps import SPOTS, draw_plan, write_keys, write_mapped_book, write_paragraph
from support.engine import run_steps
from support.lakes import ROOM_TEXT, ROOMS, rows, write_book
from support.pdfs import build_pdf, heading

PHONE = {"width": 360, "height": 740}


def plan_of(*keys):
    """Paints a map whose rooms have these keys."""

    def paint(page):
        write_paragraph(page)
        draw_plan(page)
        write_keys(page, dict(zip(keys, SPOTS.values(), strict=False)))

    return paint


def write_tower(path):
    """Level 1 is on two maps, and its room 7 on neither. The second map also pins level 2. Level 3 has none."""
    levels = {1: range(1, 8), 2: range(8, 11), 3: range(11, 14)}
    pages = [
        [
            heading(f"Level {level}", 16),
            *(part for key in keys for part in (heading(f"{key}. {ROOMS[key % 7]}"), ROOM_TEXT)),
        ]
        for level, keys in levels.items()
    ]
    with build_pdf([[heading("The Leaning Tower", 22), *pages[0]], *pages[1:]]) as pdf:
        for paint in (plan_of(1, 2, 3, 4), plan_of(5, 6, 8, 9, 10)):
            paint(pdf.new_page(width=612, height=792))
        path.write_bytes(pdf.tobytes())


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pinned")
    write_mapped_book(folder / "library" / "keep.pdf", plan_of(*SPOTS))
    write_book(folder / "library" / "bare.pdf", "The Bare Keep")
    write_tower(folder / "library" / "tower.pdf")
    run_steps(folder / "lake", folder / "library", ocr=False)
    build_report(Store(folder / "lake"), folder / "report", workers=1)
    return folder


@pytest.fixture
def open_book(tab, shelf):
    return lambda name: tab.goto((shelf / "report" / "books" / f"{name}.html").as_uri())


def pin(tab, key):
    return tab.locator(f".pin[aria-label^='{key} ']")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def chosen_and_lit(tab):
    return tab.text_content(".area.chosen .key"), tab.locator(".pin[aria-current] text").all_text_contents()


def test_pins_lie_on_their_keys_and_lead_to_their_rooms(tab, open_book, shelf):
    open_book("keep")
    ((box,),) = rows(
        shelf / "lake", "select box from level_maps join sources using (source_id) where name = 'keep.pdf'"
    )
    picture = tab.locator(".board image").bounding_box()
    scale = picture["width"] / (box[2] - box[0])
    for key, (x, y) in SPOTS.items():
        place = (picture["x"] + (x - box[0]) * scale, picture["y"] + (y - box[1]) * scale)
        assert centre(pin(tab, key)) == pytest.approx(place, abs=4)

    pin(tab, 5).click()
    assert chosen_and_lit(tab) == ("5", ["5"])
    assert 0 < centre(tab.locator(".area.chosen"))[1] < 900
    tab.click("#outline a:has-text('Guard Room')")
    tab.wait_for_selector(".pin[aria-current]:has-text('Guard Room')")


def test_the_map_is_walked_by_keyboard_and_keeps_the_lit_pin_in_sight(tab, open_book):
    open_book("keep")
    tab.keyboard.type("jp")
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        tab.keyboard.press(key)
    assert (tab.text_content(".caption i"), chosen_and_lit(tab)) == ("Old Chapel", ("1", ["1"]))
    tab.keyboard.press("Enter")
    assert chosen_and_lit(tab) == ("4", ["4"])

    board = tab.locator(".board").bounding_box()
    tab.keyboard.type("z")
    assert centre(pin(tab, 1))[0] < board["x"]
    tab.keyboard.type("kkk")
    assert board["x"] < centre(pin(tab, 1))[0] < board["x"] + board["width"]


def test_on_a_phone_the_map_is_one_tap_from_a_room_and_one_tap_back(tab, open_book):
    tab.set_viewport_size(PHONE)
    open_book("keep")
    tab.click(".area:has-text('Old Chapel') .to-map")
    place = tab.evaluate("scrollY")
    assert pin(tab, 4).is_visible() and chosen_and_lit(tab) == ("4", ["4"])
    tab.click(".caption a")
    assert tab.is_hidden("#side") and tab.evaluate("scrollY") == place

    tab.evaluate("document.querySelector('.area').scrollIntoView()")
    tab.click("#dock [data-panel=map]")
    assert chosen_and_lit(tab) == ("1", ["1"])
    x, y = centre(pin(tab, 3))
    tab.mouse.click(x - 22, y)  # a finger is not exact
    assert tab.is_hidden("#side") and chosen_and_lit(tab) == ("3", ["3"])


def test_the_map_follows_the_room_over_drawings_and_levels(tab, open_book):
    open_book("tower")
    for key, title, page, lit in [
        ("2", "Level 1", 4, ["2"]),
        ("7", "Levels 1, 2", 5, []),
        ("4", "Level 1", 4, ["4"]),
        ("9", "Levels 1, 2", 5, ["9"]),
    ]:
        tab.keyboard.type(f"/{key}\n")
        assert tab.locator("#level-map :is(.title, .folio)").all_text_contents() == [title, f"page {page}"]
        assert chosen_and_lit(tab) == (key, lit)
        assert tab.text_content(".caption span") == ("" if lit else "It has no pin on this map.")
    pin(tab, 5).click()
    tab.keyboard.type("[")
    pin(tab, 1).click()
    assert chosen_and_lit(tab) == ("1", ["1"])

    tab.keyboard.type("/12\n")
    assert tab.inner_text(".board") == "No map of this level was found in the book."
    tab.click(".level a:has-text('Map 2')")
    assert pin(tab, 8).is_visible()


def test_a_book_without_a_map_says_so_and_shows_its_page(tab, open_book):
    open_book("bare")
    assert "No map found" in tab.inner_text(".dungeon > header") and tab.is_visible(".leaf")
    tab.keyboard.type("m")
    assert tab.inner_text(".board") == "No map of this level was found in the book."


def test_a_map_whose_book_is_away_says_why_and_is_later_drawn_once(tab, library, lake, tmp_path):
    book, out = write_mapped_book(library / "keep.pdf", plan_of(*SPOTS)), tmp_path / "report"
    run_steps(lake, library, ocr=False)
    shutil.move(book, tmp_path)
    build_report(Store(lake), out, workers=1)
    tab.goto((out / "books" / "keep.html").as_uri())
    assert tab.inner_text(".board").startswith("The map on page 2 cannot be shown. The file is away")

    shutil.move(tmp_path / book.name, book)
    assert any(name.endswith("/map-p2-1.jpg") for name in build_report(Store(lake), out, workers=1).made)
    book.unlink()
    assert build_report(Store(lake), out, workers=1).made == []
    tab.reload()
    assert pin(tab, 1).is_visible()
