"""What lorelake's own strategies make of a town, and the shaping of its ground."""

import numpy as np
import pytest
from PIL import ImageDraw
from pytest import approx

from lorelake._map import finish_map
from lorelake_core.errors import InputError
from lorelake_core.maps.placements.geometry import Frame
from lorelake_core.maps.placements.strategy_file import load_strategies, parse_strategies
from lorelake_core.maps.scenes.catalog import parse_catalog
from support.lakes import EXAMPLES
from support.plans import degrees_apart, disputes, heading_degrees, paint_bar, place, town, town_catalog


@pytest.fixture(scope="module")
def towns():
    return [finish_map(EXAMPLES / "maps/town.png", *[None] * 5, 300, shapes)[0] for shapes in (False, True)]


def of_class(finished, name):
    return [placement for placement in finished.plan.placements if placement.class_name == name]


def ground_at(finished, points):
    return Frame(finished.measured.scene, finished.plan.ground).heights_m(np.array(points))


def test_the_bridge_lies_over_the_water_and_meets_its_banks(towns):
    for finished in towns:
        [bridge] = of_class(finished, "bridge")
        assert bridge.y_m > finished.plan.water_level_m > ground_at(finished, [(bridge.x_m, bridge.z_m)])
        assert ground_at(finished, bridge.footprint) == approx(bridge.y_m + bridge.scale_m[1], abs=0.35)


def test_houses_face_the_road_and_the_well_is_low(towns):
    scene, pixels = towns[0].measured
    is_road, frame = pixels.mask("road"), Frame(scene, None)
    for house in of_class(towns[0], "house"):
        ahead = (house.x_m, house.z_m) + np.linspace(0, 5, 20)[:, None] * house.heading
        x, y = frame.pixels_under(ahead)
        assert is_road[y, x].any(), house.placement_id
    assert of_class(towns[0], "well")[0].scale_m[1] < 1.2


def test_shaping_lowers_paths_and_water_and_levels_pads(towns):
    plain, shaped = towns
    [bridge], road = of_class(plain, "bridge"), max(plain.plan.road_links, key=lambda link: link.length_m)
    river, field = (bridge.x_m, bridge.z_m + 5), (70, 25)
    path_drop, river_drop, field_drop = np.subtract(
        *(ground_at(one, [road.points_m[1], river, field]) for one in towns)
    )
    assert (path_drop, river_drop, field_drop) == approx((0.25, 1.5, 0), abs=0.02)
    for house in of_class(shaped, "house"):
        assert ground_at(shaped, house.footprint) == approx(house.y_m, abs=0.02)
    assert np.ptp([ground_at(plain, house.footprint) for house in of_class(plain, "house")], axis=1).max() > 0.05
    for thing in (*of_class(shaped, "tree"), *shaped.plan.road_nodes):
        assert ground_at(shaped, [(thing.x_m, thing.z_m)]) == approx(thing.y_m, abs=0.002)


def test_a_file_that_only_asks_for_shaping_keeps_the_shipped_strategies():
    asked = parse_strategies({"shape_ground": True})
    assert asked.shapes_ground and asked.classes == load_strategies().classes
    with pytest.raises(InputError, match="Give true or false"):
        parse_strategies({"shape_ground": "no"})


@pytest.mark.parametrize(
    ("name", "anchor"), [("Stone Bridge", "banks"), ("footbridge", "banks"), ("bridge_troll", None)]
)
def test_an_alias_with_a_star_takes_any_name_that_ends_so(name, anchor):
    entry = parse_catalog(town_catalog(bridge={"name": name})).classes[-2]
    assert load_strategies().of(entry)[0].y_anchor == (anchor or "heightmap_sample")


def test_a_small_thing_of_an_unknown_class_is_no_taller_than_it_is_wide():
    [barrel] = place(town(house=[(0, 0, 8, 8)]), classes=town_catalog(house={"name": "barrel"}), world=(20, 20))
    assert barrel.scale_m == approx((0.8, 0.8, 0.8))


@pytest.mark.parametrize(("angle", "length", "depth"), [(1, 47, 40), (38, 40, 34), (20, 60, 15)])
def test_a_stubby_box_follows_its_sides(angle, length, depth):
    [house] = place(paint_bar(town(), "house", angle, length, depth))
    assert degrees_apart(heading_degrees(house), angle, 90) < 1.5


def test_a_height_that_the_catalog_states_is_kept():
    def height(**strategy):
        classes = town_catalog(house={"strategy": {"canonical_size_meters": [2, 12, 2], **strategy}})
        return place(town(house=[(0, 0, 20, 20)]), classes=classes, world=(20, 20))[0].scale_m[1]

    assert (height(), height(max_height_ratio=2)) == (12, 4)


def test_a_ring_is_not_ground_to_shards_and_its_pieces_may_meet():
    image = town(size=(600, 600), house=[(290, 290, 310, 310)])
    ImageDraw.Draw(image).arc((10, 10, 590, 590), 0, 300, image.getpixel((300, 300)), width=90)
    assert 4 < len(place(image, world=(90, 60))) < 30
    assert "placement_overlap" not in [dispute.kind for dispute in disputes(image, world=(90, 60))]


def test_a_block_round_another_is_laid_out_in_pieces():
    image = town(house=[(20, 20, 180, 180)], grass=[(40, 40, 160, 180)])
    assert len(place(image)) == 1
    image.paste(image.getpixel((20, 20)), (90, 90, 110, 110))

    inner, *pieces = sorted(place(image), key=lambda placement: placement.instance_id, reverse=True)

    assert (inner.instance_id, inner.scale_m[::2]) == ("house_002", (20, 20))
    assert {one.instance_id for one in pieces} == {"house_001"}
    assert 1 <= sum(one.scale_m[0] * one.scale_m[2] for one in pieces) / (160 * 160 - 120 * 140) < 1.45
    assert "placement_off_pixels" not in [dispute.kind for dispute in disputes(image)]
