"""Random maps, measured again by scikit-image and by brute force."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor
from skimage.measure import label, regionprops

from lorelake_core.maps.scenes.catalog import parse_catalog
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.components import measure_components, number_components
from lorelake_core.maps.scenes.extract import label_map
from support.maps import COLOURS, OBJECT_NAMES, catalog, draw_map, draw_tilted_house

NAMES = list(COLOURS)
PALETTE = np.array([ImageColor.getrgb(colour) for colour in COLOURS.values()], dtype=np.uint8)
seeds = st.integers(0, 2**32 - 1)


@st.composite
def label_grids(draw):
    """From single-pixel noise to blocks; uneven shares give both specks and winding patches."""
    chance = np.random.default_rng(draw(seeds))
    shares = chance.dirichlet(np.ones(len(NAMES)))
    cells = chance.choice(len(NAMES), size=chance.integers(1, 20, size=2), p=shares)
    return cells.repeat(draw(st.integers(1, 4)), axis=0).repeat(draw(st.integers(1, 4)), axis=1)


def box_of(region):
    top, left, bottom, right = region.bbox
    return [left, top, right, bottom]


def pixels_of(grid):
    return label_map(Image.fromarray(PALETTE[grid]), parse_catalog(catalog()))[0]


@given(label_grids(), st.booleans())
def test_components_equal_scikit_images(grid, by_corners):
    runs = pixels_of(grid).runs
    found = measure_components(runs, *number_components(runs, diagonal_labels=range(len(NAMES) * by_corners)))
    regions = regionprops(label(grid + 1, connectivity=1 + by_corners))

    assert found.label.tolist() == [grid[tuple(region.coords[0])] for region in regions]
    assert found.box.tolist() == [box_of(region) for region in regions]
    assert found.area.tolist() == [region.area for region in regions]
    np.testing.assert_allclose(np.column_stack([found.centre_y, found.centre_x]), [r.centroid for r in regions])


@given(label_grids())
def test_instances_equal_scikit_images(measure, grid):
    instances = list(measure(Image.fromarray(PALETTE[grid])).instances)

    for name in OBJECT_NAMES:
        regions = [r for r in regionprops(label(grid == NAMES.index(name), connectivity=1)) if r.area >= 20]
        for number, region in enumerate(regions, start=1):
            found = instances.pop(0)
            assert found.instance_id == f"{name}_{number:03}"
            assert [found.x0, found.y0, found.x1, found.y1, found.area_px] == [*box_of(region), region.area]
            elongation = region.axis_major_length / max(region.axis_minor_length, 1e-9)
            assert found.rotation_confidence == pytest.approx(min(elongation - 1, 1), abs=0.006)
            if elongation > 1.21:
                # scikit-image measures anticlockwise, and an axis repeats every 180 degrees.
                gap = (found.rotation_deg + np.degrees(region.orientation) + 90) % 180 - 90
                assert abs(gap) < 0.051
    assert instances == []


@given(label_grids())
def test_terrain_boxes_cover_each_river_pixel_once(measure, grid):
    covered = np.zeros_like(grid)
    for box in measure(Image.fromarray(PALETTE[grid])).terrain_boxes:
        assert box.class_name == "river"
        covered[box.y0 : box.y1, box.x0 : box.x1] += 1

    np.testing.assert_array_equal(covered, grid == NAMES.index("river"))


@given(label_grids())
def test_an_exact_map_is_left_as_it_is_and_stored_without_loss(grid):
    height, width = grid.shape

    pixels = ClassMap.from_bytes(pixels_of(grid).to_bytes(), width, height, NAMES)

    np.testing.assert_array_equal(pixels.labels(), grid)
    np.testing.assert_array_equal(pixels.labels_at(*np.indices(grid.shape)[::-1]), grid)
    np.testing.assert_array_equal(pixels.mask("river", "tree", "no such class"), np.isin(grid, [1, 3]))


@given(st.floats(-180, 180), st.integers(120, 160), st.integers(20, 50))
def test_a_shape_drawn_at_any_angle_is_measured_at_it(measure, angle, length, depth):
    (house,) = measure(draw_tilted_house(angle, length, depth)).instances

    assert -90 <= house.rotation_deg < 90
    assert abs((house.rotation_deg - angle + 90) % 180 - 90) < 1


@given(label_grids())
def test_cutting_keeps_every_pixel(measure, grid):
    image = Image.fromarray(PALETTE[grid])

    pieces = measure(image, catalog(house={"split_elongated": True})).instances

    assert sum(row.area_px for row in pieces) == sum(row.area_px for row in measure(image).instances)


@pytest.mark.parametrize("colours", [["#000000", "#202020"], ["#202020", "#000000"]])
def test_a_tie_goes_to_the_earlier_colour(measure, colours):
    classes = catalog(grass={"hex": colours[0]}, river={"hex": colours[1]})

    assert measure(Image.new("RGB", (3, 1), "#101010"), classes).classes[0].area_px == 3


def test_an_object_stays_whole_in_a_map_read_in_several_strips(measure):
    (house,) = measure(draw_map((1500, 700), house=[(1490, 3, 1500, 700)])).instances

    assert (house.x0, house.y0, house.x1, house.y1, house.area_px) == (1490, 3, 1500, 700, 6970)
