"""Keys are read from a map's pixels with the shipped weights, and chosen by what the text expects."""

import json
from importlib.resources import files
from io import BytesIO
from math import dist

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps
from scipy.signal import correlate

from lorelake_core.books.level_maps.pixel_keys import Mark, choose_keys, network, read_marks

KEYS = ["1", "2", "3", "4a", "5", "7", "12", "26", "B", "A2", "1.3", "18"]
PLACES = {key: (80 + 141 * (index % 4), 83 + 139 * (index // 4)) for index, key in enumerate(KEYS)}


def draw_map(circled=False, **type_options):
    """Rooms on a grid that runs through the keys, in a typeface that the networks were not trained on."""
    picture = Image.new("RGB", (600, 440), "white")
    draw = ImageDraw.Draw(picture)
    for at in range(0, 600, 20):
        draw.line((at, 0, at, 440), "gray")
        draw.line((0, at, 600, at), "gray")
    for key, (x, y) in PLACES.items():
        draw.rectangle((x - 55, y - 50, x + 50, y + 55), outline="black", width=4)
        if circled:
            draw.circle((x, y), 22, "white", "black", 2)
        draw.text((x, y), key, font=ImageFont.load_default(24), anchor="mm", **{"fill": "black"} | type_options)
    return picture


def as_jpeg(picture):
    file = BytesIO()
    picture.save(file, "JPEG", quality=40)
    return Image.open(file)


def on_nothing(picture):
    ink = Image.new("RGBA", picture.size)
    ink.putalpha(ImageOps.invert(picture.convert("L")))
    return ink


def centres(picture):
    return {key: matches[0].mark.centre for key, matches in choose_keys(read_marks(picture), KEYS).found.items()}


def assert_pinned(found, places, within_px=8):
    assert len(found) >= len(places) - 1
    assert [key for key in found if dist(found[key], places[key]) > within_px] == []


@pytest.mark.parametrize(
    "make",
    [
        draw_map,
        lambda: draw_map(circled=True),
        lambda: draw_map(fill="white", stroke_width=2, stroke_fill="black"),
        lambda: draw_map(fill="red"),
        lambda: ImageOps.invert(draw_map()),
        lambda: as_jpeg(draw_map()),
        lambda: draw_map().convert("L"),
        lambda: on_nothing(draw_map()),
    ],
    ids=["plain", "circled", "outlined", "red", "white on black", "jpeg", "grey", "transparent"],
)
def test_keys_are_pinned_where_they_are_printed(make):
    assert_pinned(centres(make()), PLACES)


@pytest.mark.parametrize("scale", [0.6, 5])
def test_boxes_are_in_the_pixels_of_the_picture_given(scale):
    picture = ImageOps.scale(draw_map(), scale)
    assert_pinned(centres(picture), {key: (x * scale, y * scale) for key, (x, y) in PLACES.items()}, 8 * scale)


def test_a_map_on_its_side_is_read_either_way():
    assert_pinned(centres(draw_map().rotate(90, expand=True)), {key: (y, 600 - x) for key, (x, y) in PLACES.items()})
    assert_pinned(centres(draw_map().rotate(-90, expand=True)), {key: (440 - y, x) for key, (x, y) in PLACES.items()})


@pytest.mark.parametrize("size", [(0, 0), (1, 1), (5000, 3), (300, 200)])
def test_an_empty_picture_has_no_marks(size):
    assert read_marks(Image.new("RGB", size, "white")) == []


@pytest.mark.xfail(strict=True, reason="the last letter of a word in capitals can pass for a key")
def test_the_letters_of_a_word_are_not_keys():
    picture = Image.new("RGB", (400, 120), "white")
    ImageDraw.Draw(picture).text((30, 40), "FADED CABBAGE BED", "black", ImageFont.load_default(26))
    assert choose_keys(read_marks(picture), list("ABCDEFG")).found == {}


def test_marks_repeat_and_survive_json():
    marks = read_marks(draw_map())
    assert marks
    assert [Mark.from_json(fields) for fields in json.loads(json.dumps(marks))] == read_marks(draw_map())


def test_the_weights_are_under_two_megabytes():
    assert len(files(network.__package__).joinpath(network.WEIGHTS_FILE).read_bytes()) < 2_000_000


def test_a_convolution_done_in_pieces_agrees_with_scipy(monkeypatch):
    monkeypatch.setattr(network, "WINDOWS_AT_ONCE", 10)
    random = np.random.default_rng(0)
    values, kernel = random.random((2, 9, 8, 3), np.float32), random.random((3, 3, 3, 1), np.float32)
    result = network.convolve(values, network.Layer(kernel, np.float32([1]), stride=2, padding=1))
    padded = np.pad(values, ((0, 0), (1, 1), (1, 1), (0, 0)))
    assert np.allclose(result, [correlate(picture, kernel[..., 0], "valid")[::2, ::2] + 1 for picture in padded])


def mark(text, x, y=0, height=20, probability=0.98, **style):
    return Mark((x, y, x + height, y + height), ((text, probability),), **style)


def lefts(marks, expected):
    return {key: [match.mark.box[0] for match in found] for key, found in choose_keys(marks, expected).found.items()}


ROOMS = [mark("1", 100, 300), mark("2", 200, 500), mark("3", 300, 700)]
PINS = {"1": [100], "2": [200], "3": [300]}


@pytest.mark.parametrize("other", [{"height": 11}, {"height": 35}, {"lightness": 1, "framed": 1}])
def test_a_mark_in_another_style_is_no_key(other):
    assert lefts([mark("2", 900, **other), mark("4", 950, **other), *ROOMS], list("1234")) == PINS


def test_keys_on_the_map_are_preferred_to_its_legend():
    legend = [mark(key, 900, 30 * int(key), among_words=1) for key in "123"]
    assert lefts(legend + ROOMS, list("123")) == PINS
    assert lefts(legend, list("123")) == {}


def test_a_doubtful_mark_takes_the_key_that_no_other_mark_shows():
    doubtful = mark("1", 700)._replace(readings=(("1", 0.6), ("7", 0.35)))
    assert lefts([*ROOMS, doubtful], list("1237")) == PINS | {"7": [700]}


def test_what_is_printed_many_times_is_a_symbol():
    trees = [mark("F", 100 * place, 900) for place in range(5)]
    assert lefts(ROOMS + trees, list("123F")) == PINS


def test_keys_are_matched_however_the_text_writes_them():
    marks = [mark("4A", 100), mark("1.3", 200), mark("7", 300), mark("B.2", 400), mark("1O", 500), mark("1", 600)]
    expected = {"4a": [100], "1-3": [200], "07": [300], "B2": [400], "10": [500], "I": [600]}
    assert lefts(marks, expected) == expected


def test_a_second_reading_is_taken_only_if_it_is_nearly_as_likely():
    unsure, sure = ((("S", 0.5), ("5", 0.45)), (("S", 0.9), ("5", 0.1)))
    assert lefts([*ROOMS, mark("S", 500)._replace(readings=unsure)], list("1235")) == PINS | {"5": [500]}
    assert lefts([*ROOMS, mark("S", 500)._replace(readings=sure)], list("1235")) == PINS


def test_a_key_printed_twice_has_both_marks_unless_both_are_doubtful():
    assert lefts([*ROOMS, mark("3", 800)], list("123"))["3"] == [300, 800]
    assert lefts([*ROOMS, mark("4", 800, probability=0.5), mark("4", 900, probability=0.5)], list("1234")) == PINS


def test_a_scale_bar_is_no_key():
    bar = [mark("0", 500), mark("5", 550), mark("10", 600), mark("20", 700)]
    chosen = choose_keys(ROOMS + bar, ["1", "2", "3", "5", "10"])
    assert (list(chosen.found), chosen.strays) == (["1", "2", "3"], [])


def test_a_ring_in_line_with_keys_does_not_make_them_a_scale_bar():
    marks = [mark("O", -10, -10, height=40), mark("1", 100), mark("2", 200), mark("3", 300)]
    assert lefts(marks, list("123")) == PINS


def test_a_compass_and_secret_doors_are_no_keys():
    rooms = [mark("A", 100, 400), mark("E", 200, 600)]
    compass = [mark("N", 800, 0), mark("S", 800, 100), mark("E", 850, 50), mark("W", 750, 50)]
    doors = [mark("S", 300, 900), mark("S", 400, 900)]
    assert lefts(rooms + compass + doors, list("AENS")) == {"A": [100], "E": [200]}
    assert choose_keys(rooms + compass + doors, list("AE")).strays == []


def test_strays_are_sure_and_look_like_the_keys():
    others = [mark("14", 400), mark("15", 500, probability=0.5), mark("16", 600, height=10), mark("K", 700)]
    assert [stray.key for stray in choose_keys(ROOMS + others, list("123")).strays] == ["14"]


def test_nothing_is_chosen_where_nothing_is_expected():
    assert choose_keys(ROOMS, []) == choose_keys([], ["1"]) == ({}, [])
