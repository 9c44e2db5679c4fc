import numpy as np
import pytest

from lorelake_core.maps.outputs.drawing import Pen
from lorelake_core.maps.outputs.overlay import MAX_SIDE_PX, MIN_SIDE_PX, Footprint, draw_overlay
from lorelake_core.maps.scenes.catalog import parse_catalog
from lorelake_core.maps.scenes.extract import measure_map
from support.maps import catalog, draw_map, save_image


@pytest.fixture
def overlay(tmp_path):
    def draw(image, footprints=(), classes=None):
        measured = measure_map(
            save_image(tmp_path / "a.png", image), parse_catalog(classes or catalog()), None, (80, 80)
        )
        return draw_overlay(*measured, "a.png", footprints, [])

    return draw


@pytest.fixture
def tags(monkeypatch):
    drawn, tag = {}, Pen.tag

    def record(pen, corner, text, size_px, colour):
        drawn[corner] = text, pen.tag_size(text, size_px)
        tag(pen, corner, text, size_px, colour)

    monkeypatch.setattr(Pen, "tag", record)
    return drawn


@pytest.mark.parametrize(("size", "width"), [((1, 1), MIN_SIDE_PX), ((9000, 2), MAX_SIDE_PX // 2), ((1500, 90), 1500)])
def test_any_map_is_drawn_at_a_size_that_can_be_read(overlay, size, width):
    assert overlay(draw_map(size)).width == width


def test_an_object_gets_a_box_and_its_id(overlay, tags):
    pixels = np.asarray(overlay(draw_map(house=[(20, 40, 30, 50)])).convert("L"))

    assert [text for text, _ in tags.values()] == ["house_001"]
    assert pixels[480:600, [239, 360]].max() < pixels[540, 300] < pixels[540, 230]


def test_an_arrow_points_along_its_heading(overlay):
    pixels = np.asarray(overlay(draw_map(), [Footprint(49.5, 49.5, 0.6, -0.8, 9, [(-9, -9), (-8, -8)], False)]))[
        :MIN_SIDE_PX
    ]
    rows, columns = np.nonzero((pixels != pixels[0, 0]).any(axis=2))

    assert (columns.mean() - 599.5) / (rows.mean() - 599.5) == pytest.approx(-0.75, abs=0.1)
    assert rows.mean() < 595


def test_footprints_that_overlap_are_red_and_deeper_where_they_do(overlay):
    def square(left, is_overlapping):
        outline = [(left, 10), (left + 20, 10), (left + 20, 30), (left, 30)]
        return Footprint(left, 90, 1, 0, 1, outline, is_overlapping)

    pixels = np.asarray(overlay(draw_map(), [square(10, True), square(20, True), square(60, False)])).astype(int)
    bare, once, twice, apart = (pixels[240, 12 * x] for x in (50, 15, 25, 70))

    assert twice[1] < once[1] < bare[1] and twice[0] > bare[0]
    assert apart[0] < bare[0] and apart[2] > bare[2]


def test_crowded_labels_never_cover_each_other(overlay, tags):
    houses = [(x, y, x + 5, y + 5) for x in range(0, 90, 7) for y in range(0, 90, 7)]
    picture = overlay(draw_map((600, 600), house=houses))
    cover = np.zeros(picture.size[::-1], dtype=int)
    for (x, y), (_, (width, height)) in tags.items():
        cover[y : y + height, x : x + width] += 1

    assert len(tags) > 30 and cover.max() == 1


def test_a_name_that_the_font_lacks_leaves_the_number(overlay, tags):
    overlay(draw_map(house=[(20, 40, 30, 50)]), classes=catalog(house={"name": "家"}))

    assert [text for text, _ in tags.values()] == ["001"]
