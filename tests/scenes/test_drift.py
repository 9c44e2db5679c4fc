import pytest

from lorelake_core.disputes.scenes import scene_disputes
from support.maps import catalog, draw_map


def houses(count):
    return draw_map(house=[(10 * place, 0, 10 * place + 5, 5) for place in range(count)])


def river(coverage_pct):
    return draw_map(river=[(0, 0, coverage_pct, 100)])


@pytest.mark.parametrize(("found", "expected"), [(2, 4), (6, 4), (0, 0), (9, None)])
def test_a_count_within_half_is_not_disputed(measure, found, expected):
    assert scene_disputes(measure(houses(found), catalog(house={"expected_count": expected})).classes) == []


@pytest.mark.parametrize(
    ("found", "expected", "advice"),
    [(7, 4, "drawn in pieces"), (1, 0, "drawn in pieces"), (1, 4, "that touch"), (0, 4, "No pixel reads as #a04020")],
)
def test_count_drift_says_what_to_try(measure, found, expected, advice):
    (dispute,) = scene_disputes(measure(houses(found), catalog(house={"expected_count": expected})).classes)

    assert (dispute.kind, dispute.checked_against, dispute.class_name) == ("count_drift", "catalog", "house")
    assert (dispute.reading, dispute.second_reading, dispute.status) == (str(found), str(expected), "open")
    assert advice in dispute.message


@pytest.mark.parametrize("found", [7, 13])
def test_coverage_within_30_percent_is_not_disputed(measure, found):
    assert scene_disputes(measure(river(found), catalog(river={"expected_coverage_pct": 10})).classes) == []


@pytest.mark.parametrize(
    ("found", "advice"), [(14, "that the catalog lacks"), (6, "is painted #3070c0"), (0, "No pixel reads as #3070c0")]
)
def test_coverage_drift_says_what_to_try(measure, found, advice):
    (dispute,) = scene_disputes(measure(river(found), catalog(river={"expected_coverage_pct": 10})).classes)

    assert (dispute.kind, dispute.class_name) == ("coverage_drift", "river")
    assert (dispute.reading, dispute.second_reading) == (f"{found}%", "10%")
    assert advice in dispute.message


def test_a_class_with_no_colour_is_never_disputed(measure):
    hills = {"intent_type": "terrain_displacement", "expected_coverage_pct": 40, "expected_count": 3}

    assert scene_disputes(measure(draw_map(), catalog(tree=hills)).classes) == []
