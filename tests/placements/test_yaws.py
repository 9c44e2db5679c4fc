import math
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from support.plans import FITTED, degrees_apart, heading_degrees, paint_bar, place, spots, town

angles = st.floats(-180, 180)
fronts = st.sampled_from(["+X", "-X", "+Z", "-Z"])
worlds = st.sampled_from([(200, 200), (200, 130), (120, 200)])
few = settings(max_examples=30)
RANDOM = {
    "house": {"extraction_method": "instance_per_component", "rotation_rule": "random_seeded"},
    "tree": {"extraction_method": "scatter_in_mask", "rotation_rule": "random_seeded", "scatter_density_per_m2": 0.002},
}
HOUSES = [(x, y, x + 9, y + 6) for x in (20, 80, 140) for y in (20, 80, 140)]


def towards(degrees, distance):
    return distance * math.cos(math.radians(degrees)), -distance * math.sin(math.radians(degrees))


@given(angles, worlds)
def test_a_fitted_box_has_the_angle_and_size_that_it_was_drawn_with(degrees, world):
    (house,) = place(paint_bar(town(), "house", degrees, 70, 24, (9, -7), world), world=world, house=FITTED)

    assert degrees_apart(math.degrees(house.yaw_rad), degrees, 180) < 1.5
    assert (house.x_m, house.z_m) == approx((9, -7), abs=0.6)
    assert house.scale_m == approx((70, 3, 24), abs=1.6)


@given(angles, st.floats(40, 50))
def test_the_shipped_strategy_follows_a_tilted_square(degrees, length):
    (house,) = place(paint_bar(town(), "house", degrees, length, 40))

    assert degrees_apart(math.degrees(house.yaw_rad), degrees, 90) < 2
    assert sorted(house.scale_m[::2]) == approx([40, length], abs=2)


def test_a_patch_too_round_to_fit_is_boxed_square_to_the_world():
    (house,) = place(paint_bar(town(), "house", 45, 44, 40), house=FITTED)

    assert house.yaw_rad == 0
    assert house.scale_m[::2] == approx((59.4, 59.4), abs=1.5)


@few
@given(angles, worlds, st.sampled_from(["polygon_decompose", "skeleton_polyline"]))
def test_an_edge_lies_along_its_line(degrees, world, method):
    image = paint_bar(town(), "wall", degrees, 110, 3, world=world)

    (wall,) = place(image, world=world, wall={"extraction_method": method})

    assert degrees_apart(math.degrees(wall.yaw_rad), degrees, 180) < 2
    assert wall.scale_m[0] == approx(110, abs=5)


@few
@given(angles, fronts, worlds)
def test_face_anchor_turns_any_front_to_the_plaza(degrees, front, world):
    image = paint_bar(town(), "plaza", 0, 12, 12, towards(degrees, 50), world)
    paint_bar(image, "house", 0, 8, 8, world=world)

    (house,) = place(image, world=world, house={"rotation_rule": "face_anchor", "canonical_front_axis": front})

    assert degrees_apart(heading_degrees(house), degrees) < 1


def test_yaws_turn_as_godot_does():
    image = town(plaza=[(150, 95, 161, 106)], house=[(95, 95, 106, 106)])
    yaws = [
        place(image, house={"rotation_rule": "face_anchor", "canonical_front_axis": front})[0].yaw_rad
        for front in ("+X", "-Z", "-X", "+Z")
    ]

    assert yaws == [0, -1.5708, 3.1416, 1.5708]


@given(angles, worlds, st.sampled_from([("road", "face_nearest_road"), ("river", "perpendicular_to_water")]))
def test_a_front_is_square_on_to_a_road_or_a_shore(degrees, world, target):
    name, rule = target
    image = paint_bar(town(), name, degrees + 90, 400, 5, towards(degrees, 25), world)
    paint_bar(image, "house", 0, 8, 8, world=world)

    (house,) = place(image, world=world, house={"rotation_rule": rule})

    assert degrees_apart(heading_degrees(house), degrees) < 4


@few
@given(angles)
def test_a_bridge_crosses_its_river(degrees):
    image = paint_bar(paint_bar(town(), "river", degrees + 90, 400, 30), "bridge", degrees, 44, 10)

    (bridge,) = place(image, bridge={"rotation_rule": "perpendicular_to_water"})

    assert degrees_apart(heading_degrees(bridge), degrees, 180) < 4


@few
@given(angles, st.sampled_from(["along_tangent", "edge_aligned"]))
def test_along_rules_follow_a_shape_or_else_the_road(degrees, rule):
    image = paint_bar(town(), "road", degrees, 400, 6, towards(degrees + 90, 40))
    paint_bar(paint_bar(image, "house", degrees + 50, 36, 10), "tree", 0, 6, 6, towards(degrees + 90, 55))

    house, tree = place(image, house={"rotation_rule": rule}, tree={"rotation_rule": rule})

    assert degrees_apart(math.degrees(house.yaw_rad), degrees + 50, 180) < 3
    assert degrees_apart(math.degrees(tree.yaw_rad), degrees, 180) < 4


@few
@given(angles)
def test_a_fitted_house_keeps_its_walls_and_turns_its_front_to_the_road(degrees):
    image = paint_bar(town(), "road", degrees + 105, 400, 6, towards(degrees, 45))

    (house,) = place(
        paint_bar(image, "house", degrees + 90, 50, 20), house=FITTED | {"rotation_rule": "face_nearest_road"}
    )

    assert degrees_apart(heading_degrees(house), degrees) < 2
    assert house.scale_m[::2] == approx((20, 50), abs=2)


@pytest.mark.parametrize("rule", ["no_rotation", "face_nearest_road", "perpendicular_to_water", "along_tangent"])
def test_with_nothing_to_aim_at_the_yaw_is_zero(rule):
    assert place(town(house=[(0, 0, 9, 9)]), house={"rotation_rule": rule})[0].yaw_rad == 0


def random_town(seed=42, houses=HOUSES):
    return place(town(house=houses), seed=seed, **RANDOM)


def test_random_yaws_cover_the_turn_and_follow_the_seed():
    quadrants = [placement.yaw_rad // (math.pi / 2) for placement in random_town()]

    assert min(map(quadrants.count, (-2, -1, 0, 1))) > 12
    assert not {placement.yaw_rad for placement in random_town(seed=7)} & {p.yaw_rad for p in random_town()[:9]}


@pytest.mark.parametrize("houses", [HOUSES[1:], [(2, 2, 12, 12), *HOUSES], [(15, 15, 45, 35), *HOUSES[1:]]])
def test_repainting_one_house_turns_nothing_else(houses):
    before, after = (
        dict(zip(spots(found), (placement.yaw_rad for placement in found), strict=True))
        for found in (random_town(), random_town(houses=houses))
    )
    kept = before.keys() & after.keys()

    assert len(kept) >= len(before) - 4  # the house, and any trees on the grass that it took
    assert all(before[spot] == after[spot] for spot in kept)


def test_another_process_gives_the_same_placements():
    script = f"import runpy; print(runpy.run_path({__file__!r})['random_town']())"
    environment = os.environ | {"PYTHONHASHSEED": "12345", "PYTHONPATH": str(Path(__file__).parents[1])}

    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)

    assert done.stdout.strip() == str(random_town())
