import io
import json
import re

import numpy as np
import pytest
from PIL import Image, ImageColor

import lorelake
from lorelake._report.build import build_report
from lorelake._report.class_pictures import ClassPicture
from lorelake._report.object_shapes import ObjectShapes
from lorelake.villages import generate
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.runs import run_starts, runs_from_starts
from lorelake_warehouse.store import Store
from support.engine import run_steps
from support.lakes import write_map
from support.maps import COLOURS, catalog

HOUSES = [(5, 5, 15, 15), (5, 70, 15, 80), (70, 5, 80, 15), (40, 40, 50, 50)]
RING = [(60, 50, 95, 54), (60, 86, 95, 90), (60, 50, 64, 90), (91, 50, 95, 90), (72, 65, 83, 76)]
MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    classes = catalog(house={"expected_count": 10}, tree={"name": MARKUP})
    write_map(folder / "in" / "ford #1.png", classes, river=[(45, 0, 55, 100)], house=HOUSES, tree=RING)
    grid = [(x, y, x + 5, y + 5) for x in range(0, 700, 7) for y in range(0, 357, 7)]
    write_map(folder / "in" / "city.png", size=(720, 357), river=[(705, 0, 715, 357)], house=grid)
    (write_map(folder / "in" / "torn.png")).write_bytes(b"no picture")
    hooks = [(10, 10, 15, 90), (10, 43, 40, 47), (30, 30, 60, 35), (50, 30, 60, 60)]
    write_map(folder / "in" / "hooks.png", house=[], tree=hooks)
    generate(folder / "in" / "villages", 1)
    run_steps(folder / "lake", folder / "in")
    build_report(Store(folder / "lake"), folder / "out", workers=1)
    return folder


@pytest.fixture
def ford(tab, folder):
    tab.goto((folder / "out" / "maps" / "ford #1.html").as_uri())
    return tab


def on_screen(tab, x, y):
    script = "([x, y]) => new DOMPoint(x, y).matrixTransform(document.getElementById('map-view').getScreenCTM())"
    point = tab.evaluate(f"(at) => ({script})(at).toJSON()", [x, y])
    return point["x"], point["y"]


def colour_at(tab, x, y):
    tab.evaluate("document.getElementById('map-pixels').decode()")
    left, top = on_screen(tab, x, y)
    shot = tab.screenshot(clip={"x": left, "y": top, "width": 1, "height": 1})
    return Image.open(io.BytesIO(shot)).convert("RGB").getpixel((0, 0))


def boxes(tab, selector):
    path = tab.locator(selector).last.get_attribute("d")
    return sorted(tuple(map(int, box)) for box in re.findall(r"M(\d+) (\d+)H(\d+)V(\d+)", path))


def test_a_class_is_switched_off_and_on_by_keyboard(ford):
    house = ImageColor.getrgb(COLOURS["house"])
    assert colour_at(ford, 10, 10) == house
    ford.get_by_role("checkbox", name="house").press("Space")
    assert min(colour_at(ford, 10, 10)) > 220
    assert len(boxes(ford, "#map-boxes")) == 2
    ford.get_by_role("button", name="Only house").press("Enter")
    assert colour_at(ford, 10, 10) == house
    assert boxes(ford, "#map-boxes") == sorted(HOUSES)


def test_counts_stand_beside_what_was_expected_and_names_stay_text(ford):
    cells = ford.locator(".classes tr", has_text="house").locator(".number").all_inner_texts()
    assert cells == ["4", "\N{MINUS SIGN}6 10"]
    assert ford.get_by_role("checkbox", name=MARKUP).is_checked()
    assert ford.locator("main img").count() == 0
    ford.get_by_role("link", name="disputed").first.click()
    assert "4 found, but the catalog expects 10" in ford.locator(".dispute").first.inner_text()


def test_a_side_count_shows_its_witnesses(ford):
    assert ford.locator(".sides tr", has_text="house").locator("td").all_inner_texts() == ["2", "1", "1"]
    ford.get_by_role("button", name="house, left of the river: 2").press("Enter")
    assert boxes(ford, ".map-witnesses") == HOUSES[:2]
    assert boxes(ford, "#map-river") == [(45, 0, 55, 100)]
    assert ford.locator("#map-labels text").all_text_contents() == ["1", "2"]
    assert ford.is_hidden("#map-hint")
    ford.locator("#witness-list button").last.press("Enter")
    assert boxes(ford, ".map-chosen") == [HOUSES[1]]
    ford.keyboard.press("Escape")
    assert boxes(ford, ".map-witnesses") == []


def test_a_tap_picks_the_object_inside_a_ring_and_keys_move_the_map(ford):
    ford.mouse.click(*on_screen(ford, 77, 70))
    ford.get_by_text("[72, 65, 83, 76]").wait_for()
    ford.mouse.click(*on_screen(ford, 63.5, 70))  # the ring's own pixel
    ford.get_by_text("[60, 50, 95, 90]").wait_for()
    whole = on_screen(ford, 60, 50)[0] - on_screen(ford, 50, 50)[0]
    ford.keyboard.press("+")
    before = on_screen(ford, 50, 50)
    assert on_screen(ford, 60, 50)[0] - before[0] == pytest.approx(1.5 * whole, abs=1)
    ford.keyboard.press("ArrowDown")
    assert on_screen(ford, 50, 50)[1] == pytest.approx(before[1] - 80, abs=1)


def test_a_tap_picks_the_pixels_owner_though_a_smaller_box_covers_it(tab, folder):
    tab.goto((folder / "out" / "maps" / "hooks.html").as_uri())
    for pixel, box in [((35, 45), "[10, 10, 40, 90]"), ((55, 45), "[30, 30, 60, 60]")]:
        tab.mouse.click(*on_screen(tab, *pixel))
        tab.get_by_text(box).wait_for()


def test_keys_work_after_a_tick_and_a_reload_keeps_what_was_chosen(ford):
    ford.get_by_role("checkbox", name=MARKUP).click()
    ford.keyboard.press("j")
    assert len(boxes(ford, ".map-chosen")) == 1
    ford.get_by_role("button", name="house, left of the river: 2").click()
    ford.keyboard.press("k")
    ford.reload()
    assert (boxes(ford, ".map-witnesses"), boxes(ford, ".map-chosen")) == (HOUSES[:2], [HOUSES[1]])
    assert not ford.get_by_role("checkbox", name=MARKUP).is_checked()
    ford.evaluate("location.hash = 'class=moat&count=999&object=none'")
    ford.get_by_text("Objects shown: 6").wait_for()


def test_thousands_of_witnesses_need_few_elements(tab, folder):
    tab.goto((folder / "out" / "maps" / "city.html").as_uri())
    tab.get_by_role("button", name="house, left of the river: 5,100").click()
    assert len(boxes(tab, ".map-witnesses")) == 5100
    assert tab.locator("*").count() < 500
    assert tab.inner_text("#map-hint") == "Zoom in for 5,100 numbers"
    listed = tab.locator("#witness-list li").count()
    tab.get_by_role("button", name="Show more").click()
    assert tab.locator("#witness-list li").count() == 2 * listed


def test_the_list_finds_a_village_whose_question_shows_its_witnesses(tab, folder):
    [answer] = lorelake.open(folder / "lake").table("questions")["answer"]
    tab.goto((folder / "out" / "maps.html").as_uri())
    assert "torn.png" in tab.locator(".notice").text_content()
    assert tab.locator("#listing li").count() == 4
    tab.get_by_role("searchbox").fill("houses")
    names = tab.locator("#listing h2").all_text_contents()
    assert {"city.png", "ford #1.png"} <= {*names} and "hooks.png" not in names
    tab.get_by_role("searchbox").clear()
    tab.get_by_role("searchbox").blur()
    tab.keyboard.press("/")
    tab.keyboard.type("villages/maps")
    tab.locator("#listing a").click()
    tab.get_by_role("region", name="Generated question").get_by_role("button").click()
    assert len(boxes(tab, ".map-witnesses")) == answer > 0


def test_on_a_phone_the_map_and_a_tapped_objects_card_stay_in_sight(ford):
    ford.set_viewport_size({"width": 340, "height": 640})
    ford.locator(".sides button").last.click()
    assert 0 <= on_screen(ford, 50, 50)[1] < 320
    ford.mouse.click(*on_screen(ford, 77, 70))
    ford.get_by_text("[72, 65, 83, 76]").wait_for()
    card, figure = (ford.locator(selector).bounding_box() for selector in (".object", ".map"))
    assert figure["y"] + figure["height"] <= card["y"] <= 640 - card["height"]
    ford.get_by_role("button", name="Close").click()
    assert ford.is_hidden("#object-details")
    assert ford.evaluate("document.documentElement.scrollWidth") <= 340


def test_each_objects_pixel_is_its_own(folder):
    page = (folder / "out" / "maps" / "ford #1.html").read_text(encoding="utf-8")
    objects = json.loads(re.search(r'id="map-data">(.*?)</script>', page)[1])["objects"]
    pixels = {tuple(each["box"]): each["pixel"] for each in objects}
    assert pixels[HOUSES[0]] == [10, 10]
    assert pixels[60, 50, 95, 90] == [62, 70]  # and not its centre, where another stands


def picture_of(labels):
    labels = np.array(labels)
    names = tuple(f"c{number}" for number in range(labels.max() + 1))
    (height, width), starts = labels.shape, run_starts(labels)
    pixels = ClassMap(width, height, names, runs_from_starts(starts, labels.ravel()[starts], width, height))
    return ClassPicture(width, height, names, [f"#{number:06x}" for number in range(len(names))], pixels.to_bytes())


def test_objects_joined_by_corners_or_cut_from_a_row_have_pixels_too():
    pixels = picture_of([[1, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0], [0] * 6, [1] * 6]).pixels
    shapes = [([0, 0, 2, 2], 2), ([0, 3, 3, 4], 3), ([3, 3, 6, 4], 3)]
    objects = [{"class_name": "c1", "box": box, "area_px": area} for box, area in shapes]
    assert ObjectShapes(pixels, objects).inner_pixels() == [(1, 1), (1, 3), (4, 3)]


def test_the_largest_classes_of_a_huge_catalog_keep_their_colours():
    picture = picture_of([list(range(300)), [299] * 300])
    image = Image.open(io.BytesIO(picture.crop((0, 0, 300, 2), 300, None))).convert("RGB")
    assert image.getpixel((0, 1)) == (0, 1, 43)
    assert len(image.getcolors()) == 255
