import pytest

from support.maps import catalog, draw_map, draw_tilted_house


def boxes(scene):
    return [(row.x0, row.y0, row.x1, row.y1) for row in scene.instances]


def test_each_class_has_its_own_minimum_area_and_counts_its_specks(measure):
    image = draw_map(house=[(0, 0, 6, 6), (10, 0, 15, 5), (20, 0, 30, 10)], tree=[(50, 50, 52, 52)])

    scene = measure(image, catalog(house={"min_area_px": 37}, tree={"min_area_px": 4}))

    assert boxes(scene) == [(20, 0, 30, 10), (50, 50, 52, 52)]
    assert [(row.speck_count, row.speck_px) for row in scene.classes[1:]] == [(None, None), (2, 61), (0, 0)]


def test_only_the_class_that_asks_joins_at_corners(measure):
    image = draw_map(house=[(0, 0, 5, 5), (5, 5, 10, 10)], tree=[(50, 0, 55, 5), (55, 5, 60, 10)])

    scene = measure(image, catalog(house={"connectivity": 8}))

    assert [row.instance_id for row in scene.instances] == ["house_001", "tree_001", "tree_002"]


def test_a_tolerance_takes_the_place_of_the_nearest_colour(measure):
    image = draw_map()
    image.paste("#be5e3e", (0, 0, 10, 10))  # 30 from the house's colour in every channel
    image.paste("#a0403f", (50, 0, 70, 10))  # 31 in one

    scene = measure(image, catalog(house={"tolerance": 30}))

    assert boxes(scene) == [(0, 0, 10, 10)]
    assert (scene.unassigned_pct, scene.off_palette_pct) == (2, 0)


def test_members_of_a_family_are_tagged(measure):
    image = draw_map(house=[(0, 0, 5, 5)], tree=[(5, 0, 10, 5)])

    scene = measure(image, catalog(house={"family": "building"}))

    assert [(row.family, row.family_member) for row in scene.instances] == [("building", "house"), (None, None)]


def test_too_few_objects_get_a_warning(measure):
    image = draw_map(house=[(0, 0, 5, 5)], tree=[(5, 0, 10, 5)])

    house, tree = measure(image, catalog(house={"min_count": 2}, tree={"min_count": 1})).classes[2:]

    assert (house.warning, tree.warning) == ("house: 1 found, but the catalog requires at least 2.", None)


@pytest.mark.parametrize(
    ("box", "pieces"),
    [
        ((0, 0, 30, 6), [(0, 0, 30, 6)]),
        ((0, 0, 32, 6), [(0, 0, 16, 6), (16, 0, 32, 6)]),
        ((0, 0, 6, 90), [(0, 0, 6, 30), (0, 30, 6, 60), (0, 60, 6, 90)]),
    ],
)
def test_a_blob_longer_than_5_to_1_is_cut_into_equal_pieces(measure, box, pieces):
    image = draw_map(house=[box], tree=[(10, 95, 100, 100)])

    assert boxes(measure(image, catalog(house={"split_elongated": True}))) == [*pieces, (10, 95, 100, 100)]


@pytest.mark.parametrize("angle", [-60, 20, 45])
def test_a_tilted_blob_is_cut_across_its_long_axis(measure, angle):
    pieces = measure(draw_tilted_house(angle, 170, 12), catalog(house={"split_elongated": True})).instances

    assert [row.rotation_deg for row in pieces] == pytest.approx([angle] * 3, abs=1.5)
    assert [row.area_px for row in pieces] == pytest.approx([pieces[0].area_px] * 3, rel=0.06)
