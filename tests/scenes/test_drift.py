import re
from dataclasses import replace

import pytest

from lorelake_core.maps.disputes.scenes import scene_disputes
from support.maps import catalog, draw_map


def houses(count):
    return draw_map(house=[(10 * place, 0, 10 * place + 5, 5) for place in range(count)])


def river(coverage_pct):
    return draw_map(river=[(0, 0, coverage_pct, 100)])


def specks(count):
    return [(4 * place, 50, 4 * place + 2, 52) for place in range(count)]


@pytest.fixture
def disputes(measure):
    return lambda image, **fields_by_class: scene_disputes(measure(image, catalog(**fields_by_class)))


@pytest.mark.parametrize(("found", "expected"), [(2, 4), (6, 4), (0, 0), (9, None), (0, None)])
def test_a_count_within_half_is_not_disputed(disputes, found, expected):
    assert disputes(houses(found), house={"expected_count": expected}) == []


@pytest.mark.parametrize(
    ("found", "expected", "advice"), [(7, 4, "drawn in pieces"), (1, 0, "drawn in pieces"), (1, 4, "that touch")]
)
def test_count_drift_says_what_to_try(disputes, found, expected, advice):
    (dispute,) = disputes(houses(found), house={"expected_count": expected})

    assert (dispute.kind, dispute.checked_against, dispute.class_name) == ("count_drift", "catalog", "house")
    assert (dispute.reading, dispute.second_reading, dispute.status) == (str(found), str(expected), "open")
    assert advice in dispute.message


@pytest.mark.parametrize("found", [7, 13])
def test_coverage_within_30_percent_is_not_disputed(disputes, found):
    assert disputes(river(found), river={"expected_coverage_pct": 10}) == []


@pytest.mark.parametrize(("found", "advice"), [(14, "that the catalog lacks"), (6, "is painted #3070c0")])
def test_coverage_drift_says_what_to_try(disputes, found, advice):
    (dispute,) = disputes(river(found), river={"expected_coverage_pct": 10})

    assert (dispute.kind, dispute.class_name) == ("coverage_drift", "river")
    assert (dispute.reading, dispute.second_reading) == (f"{found}%", "10%")
    assert advice in dispute.message


def test_a_class_with_no_colour_is_never_disputed(disputes):
    hills = {"intent_type": "terrain_displacement", "expected_coverage_pct": 40, "expected_count": 3}

    assert disputes(draw_map(), tree=hills) == []


@pytest.mark.parametrize(
    ("image", "fields", "advice"),
    [
        (draw_map(), {"house": {"expected_count": 4, "min_count": 1}}, "No pixel reads as #a04020"),
        (draw_map(), {"house": {"min_count": 1}}, "change min_count"),
        (draw_map(), {"river": {"expected_coverage_pct": 10}}, "No pixel reads as #3070c0"),
        (houses(2), {"house": {"expected_count": 2, "min_area_px": 30}}, "under 30 px"),
    ],
)
def test_a_missing_class_is_one_dispute(disputes, image, fields, advice):
    (dispute,) = disputes(image, **fields)

    assert (dispute.kind, [dispute.class_name]) == ("class_missing", list(fields))
    assert advice in dispute.message


def test_a_required_minimum(disputes):
    assert disputes(houses(3), house={"min_count": 3}) == []
    assert [dispute.kind for dispute in disputes(houses(2), house={"min_count": 3})] == ["below_minimum"]


def test_many_specks_are_disputed_and_a_few_are_not(disputes):
    (dispute,) = disputes(draw_map(house=specks(10)))

    assert (dispute.kind, dispute.second_reading, "min_area_px" in dispute.message) == ("specks", "10 specks", True)
    assert disputes(draw_map(house=[*specks(9), (0, 0, 9, 9)])) == []
    assert [dispute.kind for dispute in disputes(draw_map(house=specks(2)))] == ["specks"]
    assert disputes(draw_map(house=specks(10)), house={"min_area_px": 4}) == []


def test_the_few_stray_pixels_that_repair_leaves_are_not_disputed(measure):
    scene = measure(draw_map(house=[*specks(12), (0, 0, 40, 40)]))

    assert [dispute.kind for dispute in scene_disputes(scene)] == ["specks"]
    assert scene_disputes(replace(scene, repaired_pct=2.0)) == []


def test_a_blob_that_fills_the_map_is_disputed_and_a_town_wall_is_not(disputes):
    (dispute,) = disputes(draw_map(house=[(2, 2, 98, 98)], grass=[(20, 20, 80, 90)]))

    assert (dispute.kind, dispute.instance_id, "terrain_shader" in dispute.message) == ("one_blob", "house_001", True)
    assert disputes(draw_map(house=[(2, 2, 98, 98)], grass=[(5, 5, 95, 95)])) == []


def test_a_colour_far_from_every_class_is_disputed_with_a_place(disputes):
    image = draw_map()
    image.paste("#ff00ff", (60, 20, 71, 31))
    (dispute,) = disputes(image)
    x, y = map(int, re.search(r"pixel \((\d+), (\d+)\)", dispute.message).groups())

    assert (dispute.kind, dispute.reading, image.getpixel((x, y))) == ("off_palette", "#ff00ff", (255, 0, 255))


@pytest.mark.parametrize(("painted", "status"), [("#a0d870", "explained"), ("#a4d874", "open")])
def test_close_colours_need_a_look_only_in_a_map_that_is_not_exact(disputes, painted, status):
    image = draw_map()
    image.paste(painted, (0, 0, 100, 100))
    (dispute,) = disputes(image, river={"hex": "#a0d87a"})

    assert (dispute.kind, dispute.status) == ("close_colours", status)
