from lorelake_core.books.level_maps.matching import map_pages, match_maps
from lorelake_core.books.level_maps.model import Area, Drawing, Grid, Label, Level
from lorelake_core.books.level_maps.pixel_keys import Mark

GRID = Grid(10, (0, 0))


def level(number, keys, page, named=(), dungeon="keep"):
    return Level((dungeon, number), tuple(Area(f"{dungeon}/{number}/{key}", str(key), (page,)) for key in keys), named)


def box(position, height=10):
    x, y = 20 + 30 * position, 20 + 37 * position % 200
    return x, y, x + 8, y + height


def drawing(page, keys=(), **fields):
    labels = tuple(Label(str(key), box(position)) for position, key in enumerate(keys))
    return Drawing(page, "picture", (0, 0, 600, 300), labels=labels)._replace(**fields)


def summary(drawings, levels, **options):
    maps = match_maps(drawings, levels, page_count=20, **options)
    return [(one.map_id, one.level[1], [pin.area_id.removeprefix("keep/") for pin in one.pins]) for one in maps]


def test_levels_with_the_same_keys_get_the_maps_that_fit_them():
    levels = [level(1, range(1, 4), 3), level(2, range(1, 6), 4)]
    assert summary([drawing(18, range(1, 6)), drawing(19, range(1, 4))], levels) == [
        ("p18-1", 2, ["2/1", "2/2", "2/3", "2/4", "2/5"]),
        ("p19-1", 1, ["1/1", "1/2", "1/3"]),
    ]


def test_levels_that_are_alike_get_the_nearer_map():
    levels = [level(1, range(1, 4), 3), level(2, range(1, 4), 9)]
    found = summary([drawing(2, range(1, 4)), drawing(10, range(1, 4))], levels)
    assert [one[:2] for one in found] == [("p2-1", 1), ("p10-1", 2)]


def test_one_drawing_pins_several_levels_and_belongs_to_the_one_it_mostly_shows():
    levels = [level(1, [1, 2], 3, named=(7,)), level(2, [3, 4, 5], 4)]
    [found] = maps = match_maps([drawing(2, range(1, 6))], levels, 20)
    assert (found.level, len(found.pins)) == (("keep", 2), 5)
    assert map_pages(levels, maps, trusts_map_pages=False) == {("keep", 1): [2], ("keep", 2): [2]}
    assert map_pages(levels, maps, trusts_map_pages=True)["keep", 1] == [2, 7]


def test_floors_that_each_start_at_one_may_share_a_drawing():
    levels = [level(1, range(1, 5), 3), level(2, range(1, 4), 3)]
    places = zip("1234123", (0, 1, 2, 3, 10, 11, 12), strict=True)
    [(_, _, pins)] = summary([drawing(2, labels=tuple(Label(key, box(at)) for key, at in places))], levels)
    assert pins == ["1/1", "1/2", "1/3", "1/4", "2/1", "2/2", "2/3"]


def test_a_key_with_no_entry_is_a_label_and_not_another_levels_pin():
    [found] = match_maps([drawing(3, [1, 2, 3, 4, 4, 5])], [level(1, range(1, 5), 3), level(2, range(1, 13), 9)], 20)
    assert [pin.area_id for pin in found.pins] == ["keep/1/1", "keep/1/2", "keep/1/3", "keep/1/4", "keep/1/4"]
    assert [label.text for label in found.labels] == ["1", "2", "3", "4", "4", "5"]


def test_illustrations_players_maps_and_other_places_are_left_out():
    drawings = [drawing(2, range(1, 9)), drawing(3), drawing(4, grid=GRID), drawing(5, [1]), drawing(12, [1, 2, 3])]
    assert [one[0] for one in summary(drawings, [level(1, range(1, 9), 3)])] == ["p2-1"]


def test_a_map_with_no_keys_is_known_by_its_grid_or_because_claude_named_it():
    levels = [level(1, range(1, 5), 3, named=(9,))]
    assert summary([drawing(3), drawing(4, grid=GRID)], levels) == [("p4-1", 1, [])]
    assert summary([drawing(9)], levels) == []
    assert summary([drawing(9)], levels, trusts_map_pages=True) == [("p9-1", 1, [])]
    assert map_pages(levels, [], trusts_map_pages=False) == {("keep", 1): [9]}


def test_an_entrys_heading_is_no_pin():
    areas = tuple(Area(f"keep/1/{key}", str(key), (2,), box(key - 1)) for key in range(1, 5))
    assert summary([drawing(2, range(1, 5))], [Level(("keep", 1), areas)]) == []


def test_marks_are_pinned_where_the_text_layer_has_no_keys():
    marks = tuple(Mark(box(key), ((str(key), 0.95),)) for key in range(1, 5))
    [found] = match_maps([drawing(2, marks=marks)], [level(1, range(1, 5), 3)], 20)
    assert {(pin.area_id, pin.origin, pin.box) for pin in found.pins} == {
        (f"keep/1/{key}", "pixels", box(key)) for key in range(1, 5)
    }
