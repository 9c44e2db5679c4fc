import pytest

from support.plans import FITTED, disputes, paint_bar, town

STOCK = {"extraction_method": "instance_per_component", "canonical_size_meters": [10, 3, 10]}


def test_neighbours_whose_boxes_nearly_touch_are_not_disputed():
    image = paint_bar(paint_bar(town(), "house", 30, 80, 10), "house", 30, 80, 10, centre=(0, 14))

    assert disputes(image) == []


@pytest.mark.parametrize(
    ("options", "is_disputed"),
    [({}, True), ({"collision": "none"}, False), ({"primitive": "prim_unit_cylinder"}, False)],
)
def test_overlap_follows_the_shape(options, is_disputed):
    found = disputes(town(house=[(50, 50, 55, 55), (58, 58, 63, 63)]), house=STOCK | options)

    assert [dispute.kind for dispute in found] == ["placement_overlap"] * is_disputed


@pytest.mark.parametrize("rows", [1, 400])
def test_an_overlap_names_both_and_a_remedy(rows):
    apart = [(20 + n % 20 * 12, 20 + n // 20 * 12, 25 + n % 20 * 12, 25 + n // 20 * 12) for n in range(rows)]

    (dispute,) = disputes(town((300, 300), house=[(0, 0, 5, 5), (8, 0, 13, 5), *apart]), house=STOCK)

    assert (dispute.instance_id, dispute.reading) == ("house_001", f"2 of {rows + 2}")
    assert "first house_001 at x -148.0 m, z -148.0 m, into house_002. Lower footprint_scale" in dispute.message


def test_an_enclosure_past_the_maps_edge_is_outside_the_world():
    fence = {"enclose_around": "house", "canonical_size_meters": [14, 1, 0.1]}

    (dispute,) = disputes(town(house=[(0, 50, 10, 60)]), house=FITTED, fence=fence)

    assert (dispute.kind, dispute.class_name, dispute.reading) == ("placement_outside_world", "fence", "1 of 4")


def test_a_hollow_patch_stands_off_its_pixels_unless_placed_by_its_edges():
    image = town(house=[(50, 50, 150, 150)], grass=[(55, 55, 145, 145)])

    assert [(d.kind, d.instance_id) for d in disputes(image)] == [("placement_off_pixels", "house_001")]
    assert disputes(image, house={"extraction_method": "polygon_decompose"}) == []


def test_a_class_that_its_strategy_leaves_out_is_disputed():
    (dispute,) = disputes(town(bridge=[(0, 0, 9, 9)]), bridge={"extraction_method": "require_adjacent"})

    assert (dispute.kind, dispute.class_name, dispute.second_reading) == ("class_unplaced", "bridge", "1")
