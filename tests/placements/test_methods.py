import math
from itertools import combinations

import pytest
from pytest import approx

from lorelake_core.errors import InputError
from support.plans import EAST_SLOPE, FITTED, place, plan, spots, town, town_catalog

SCATTER = {"extraction_method": "scatter_in_mask", "mask_source_class": "plaza", "scatter_density_per_m2": 0.01}
RING = {"wall": [(40, 40, 161, 141)], "grass": [(47, 47, 154, 134)]}


def by(method, **options):
    return {"extraction_method": method, **options}


def test_single_instance_takes_the_largest_patch_and_is_the_method_when_none_is_named():
    (house,) = place(town(house=[(0, 0, 5, 5), (110, 120, 121, 131)]), house={"mesh": "hut"})

    assert (house.placement_id, house.instance_id, house.method) == ("house_001", "house_002", "single_instance")
    assert (house.x_m, house.y_m, house.z_m, house.yaw_rad, house.scale_m) == (15, 0, 25, 0, (1, 1, 1))
    assert (house.mesh, house.albedo, house.asset_source, house.front_axis) == ("hut", "#a04020", "kit", "-Z")


@pytest.mark.parametrize(
    ("in_strategy", "in_catalog", "count"), [(None, None, 2), (9, None, 3), (26, None, 1), (9, 26, 1), (None, 9, 3)]
)
def test_the_greater_stated_minimum_area_holds(in_strategy, in_catalog, count):
    image = town(house=[(0, 0, 3, 3), (10, 0, 15, 5), (20, 0, 30, 10)])
    classes = town_catalog(house={"min_area_px": in_catalog})

    assert len(place(image, classes=classes, house=by("instance_per_component", min_area_px=in_strategy))) == count


def test_clusters_chain_and_stand_at_their_area_weighted_centre():
    image = town(house=[(98, 98, 103, 103), (108, 93, 113, 108), (118, 98, 123, 103), (8, 148, 13, 153)])

    assert spots(place(image, house=by("cluster_extract", cluster_within_meters=10))) == [(10, 0), (-90, 50)]
    assert len(place(image, house=by("cluster_extract", cluster_within_meters=9.9))) == 4


def test_many_patches_cluster_as_few_do():
    image = town((400, 400), house=[(x, y, x + 5, y + 5) for x in range(0, 400, 8) for y in range(0, 400, 10)])

    assert len(place(image, house=by("cluster_extract", cluster_within_meters=9))) == 40


def test_require_adjacent_needs_a_shared_edge():
    sides = [(40, 55, 50, 60), (70, 55, 80, 60), (55, 40, 60, 50), (55, 70, 60, 80)]
    image = town(river=[(50, 50, 70, 70)], bridge=[*sides, (70, 70, 80, 80), (20, 20, 30, 30)])

    assert len(place(image, bridge=by("require_adjacent"))) == 4
    assert place(image, bridge=by("require_adjacent", must_touch_class="lava")) == ()


@pytest.mark.parametrize(
    ("painted", "source", "expected"),
    [
        ({"plaza": [(0, 0, 9, 9), (110, 60, 131, 81)]}, "focal_anchor", [(20, -30)]),
        ({"plaza": [(0, 0, 7, 7)]}, "focal_anchor", [(0, 0)]),
        ({"road": [(0, 59, 200, 62), (129, 0, 132, 200)]}, "road_intersections", [(30, -40)]),
        ({}, "road_intersections", []),
        (RING, "wall_ring_corners", [(-57, -57), (-57, 37), (57, -57), (57, 37)]),
    ],
)
def test_snap_to_anchor(painted, source, expected):
    found = place(town(**painted), house=by("snap_to_anchor", anchor_source=source))
    houses = spots(placement for placement in found if placement.class_name == "house")

    assert len(houses) == len(expected)
    assert all(min(math.dist(spot, house) for house in houses) < 2.5 for spot in expected)


def test_scatter_keeps_to_its_mask_density_and_spacing():
    trees = spots(place(town(plaza=[(100, 0, 200, 50)]), tree=SCATTER | {"min_distance_between_meters": 6}))

    assert len(trees) == 50
    assert all(x >= 0 and z < -50 for x, z in trees)
    assert min(math.dist(*pair) for pair in combinations(trees, 2)) >= 6
    assert 15 < sum(x < 50 for x, _ in trees) < 35


def test_scatter_is_capped_by_the_expected_count():
    classes = town_catalog(tree={"expected_count": 10})

    assert len(place(town(plaza=[(100, 0, 200, 50)]), classes=classes, tree=SCATTER)) == 15


@pytest.mark.parametrize(
    ("options", "count"), [({}, 0), ({"own_mask_fallback": True}, 4), ({"mask_source_class": "moor"}, 4)]
)
def test_scatter_falls_back_on_its_own_pixels(options, count):
    assert len(place(town(tree=[(0, 0, 20, 20)]), tree=SCATTER | options)) == count


def test_scattered_sizes_vary_within_their_range():
    trees = place(town(plaza=[(0, 0, 99, 99)]), tree=SCATTER | {"scale_min": 0.5, "scale_max": 2})
    widths = [tree.scale_m[0] for tree in trees]

    assert 0.5 <= min(widths) < 0.7 and 1.8 < max(widths) <= 2


def test_an_absurd_scatter_is_refused():
    with pytest.raises(InputError, match=r'"tree" asks for 250,000 placements.*scatter_density_per_m2'):
        place(town((500, 500)), tree=by("scatter_in_mask", scatter_density_per_m2=5))


@pytest.mark.parametrize("method", ["polygon_decompose", "skeleton_polyline"])
def test_a_thick_ring_becomes_four_walls_on_its_centre_line(method):
    walls = place(town(**RING), wall=by(method, simplify_tolerance_meters=2, canonical_size_meters=[9, 3, 0.5]))
    expected = {(0, -57): (114, 0), (0, 37): (114, 0), (-57, -10): (94, math.pi / 2), (57, -10): (94, math.pi / 2)}

    assert len(walls) == 4
    for spot, (length, yaw) in expected.items():
        wall = min(walls, key=lambda wall: math.dist(spot, (wall.x_m, wall.z_m)))
        assert (wall.x_m, wall.z_m, wall.scale_m[0]) == approx((*spot, length), abs=2.5)
        assert (abs(wall.yaw_rad), *wall.scale_m[1:]) == approx((yaw, 3, 0.5), abs=0.03)


def test_polygon_decompose_gives_a_bar_one_edge_and_a_block_its_outline():
    bar, *outline = place(
        town(wall=[(50, 10, 151, 15), (80, 80, 120, 120)]), wall=by("polygon_decompose", simplify_tolerance_meters=1)
    )

    assert (bar.x_m, bar.z_m, bar.yaw_rad, bar.scale_m[0]) == (0, -88, 0, 101)
    assert [edge.scale_m[0] for edge in outline] == approx([40] * 4, abs=1.1)


def test_a_skeleton_keeps_hairlines_and_drops_stubs():
    image = town(fence=[*((n, n, n + 1, n + 1) for n in range(20, 80)), (150, 20, 154, 21)])

    (fence,) = place(image, fence=by("skeleton_polyline", min_area_px=3))

    assert (fence.placement_id, fence.yaw_rad) == ("fence_001", approx(-math.pi / 4, abs=1e-4))
    assert place(image, fence=by("skeleton_polyline", min_area_px=61)) == ()


def test_a_fitted_box_holds_every_pixel_and_stands_at_its_own_centre():
    image = town(house=[(100, 100, 140, 110), (115, 110, 125, 116)])

    (house,) = place(image, house=FITTED)
    (shrunk,) = place(image, house=FITTED | {"footprint_scale": 0.5})
    (stock,) = place(image, house=FITTED | {"use_canonical_scale": True, "canonical_size_meters": [1, 2, 3]})

    assert (house.x_m, house.z_m, house.yaw_rad, house.scale_m) == (19.5, 7.5, 0, (40, 3, 16))
    assert shrunk.scale_m == (20, 3, 8)
    assert (stock.scale_m, stock.is_canonical_scale, house.is_canonical_scale) == ((1, 2, 3), True, False)


def test_buckets_name_number_and_dress_by_area():
    buckets = [
        {"def": "hut", "max_area_px": 100, "mesh": "hut_kit"},
        {"def": "hall", "max_area_px": 200, "canonical_size_meters": [5, 9, 5], "mesh_prompt": "a hall"},
    ]
    image = town(house=[(0, 0, 10, 10), (20, 0, 31, 10), (40, 0, 70, 30), (80, 0, 85, 5)])

    houses = place(image, house=by("instance_per_component", variant_buckets=buckets))

    assert [house.placement_id for house in houses] == ["hut_001", "hall_001", "hall_002", "hut_002"]
    assert {(house.class_name, house.is_canonical_scale) for house in houses} == {("house", True)}
    assert [(house.mesh, house.asset_source, house.scale_m) for house in houses[:2]] == [
        ("hut_kit", "kit", (1, 1, 1)),
        (None, "tripo", (5, 9, 5)),
    ]
    assert place(image, house=FITTED | {"variant_buckets": buckets})[1].scale_m == (11, 9, 10)


def test_a_bucket_named_as_another_class_shares_its_numbers():
    image = town(house=[(0, 0, 9, 9)], tree=[(20, 0, 29, 9)])

    found = place(image, house=FITTED | {"variant_buckets": [{"def": "tree"}]})

    assert [placement.placement_id for placement in found] == ["tree_001", "tree_002"]


@pytest.mark.parametrize(
    ("y_anchor", "height"),
    [("heightmap_sample", 0.75), ("constant", 7), ("water_level", -0.24), ("anchor_floor", -1.2)],
)
@pytest.mark.parametrize("is_fitted", [False, True])
def test_height_anchors_in_an_oblong_world(y_anchor, height, is_fitted):
    image = town(river=[(0, 100, 100, 110)], plaza=[(15, 15, 26, 26)], house=[(145, 45, 156, 56)])
    strategy = FITTED | {"pca_oriented": is_fitted, "y_anchor": y_anchor, "y_value_meters": 7}

    (house,) = place(image, world=(50, 400), ground=EAST_SLOPE, house=strategy)

    assert (house.x_m, house.y_m, house.z_m) == approx((12.5, height, -100), abs=0.005)


def test_the_water_level_needs_water():
    wet, dry = town(river=[(0, 0, 9, 9)]), town(house=[(145, 45, 156, 56)])

    assert plan(wet).water_level_m == 0
    assert plan(dry, ground=EAST_SLOPE).water_level_m is None
    assert place(dry, ground=EAST_SLOPE, house={"y_anchor": "water_level"})[0].y_m == 0.75


def test_an_enclosure_closes_round_its_target_without_a_heightmap():
    fence = by("skeleton_polyline", enclose_around=["house"], canonical_size_meters=[4, 1, 0.2])

    _, *panels = place(town(house=[(90, 96, 110, 104)]), house=FITTED, fence=fence)

    assert [panel.scale_m for panel in panels] == [(4, 1, 0.2)] * (6 + 3 + 6 + 3)
    assert {panel.z_m for panel in panels if panel.yaw_rad == 0} == {-6.5, 5.5}
    assert {panel.x_m for panel in panels if panel.yaw_rad == 1.5708} == {-12.5, 11.5}
