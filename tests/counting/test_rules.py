import pytest

TURNED_SIDES = {"left": "above", "right": "below", None: None}


@pytest.fixture(params=["upright", "turned"])
def verdicts(request, drawn):
    """Each object's verdict by its box's top left corner. Every rule must hold with x and y swapped, too."""

    def ask(scene, target, side=None, **conditions):
        is_turned = request.param == "turned"
        if is_turned:
            scene, side = f"{scene}-turned", TURNED_SIDES[side]
        row = drawn.count(scene, target, side, **conditions).row(0, named=True)
        assert row["answer"] == len(row["boxes"]) == len(row["points"]) == len(row["instance_ids"])
        judged = [(box, "counted") for box in row["boxes"]] + [
            (o["box"], o["reason"]) for o in row["trace"]["left_out"]
        ]
        return {(box[1], box[0]) if is_turned else (box[0], box[1]): verdict for box, verdict in judged}

    return ask


@pytest.mark.parametrize("along_bank", [False, True])
def test_touching_the_bank_counts_but_a_pixel_over_it_does_not(verdicts, along_bank):
    neither_side = {(31, 12): "astride", (35, 25): "astride", (42, 46): "on_bridge", (40, 70): "astride"}

    assert verdicts("straight", "house", "left", along_bank=along_bank) == {(30, 0): "counted", **neither_side}
    assert verdicts("straight", "inn", "right", along_bank=along_bank) == {(5, 5): "other_side", (60, 0): "counted"}


def test_a_bend_widens_the_bounds_and_a_gap_does_not_make_two_rivers(verdicts):
    assert verdicts("winding", "house", "left") == {
        (0, 0): "counted",
        (30, 10): "in_bend",
        (45, 55): "in_bend",
        (40, 72): "in_bend",
        (62, 72): "astride",
        (80, 0): "other_side",
    }


def test_the_real_bank_gives_a_side_to_those_in_a_bend(verdicts):
    assert verdicts("winding", "house", "left", along_bank=True) == {
        (0, 0): "counted",
        (30, 10): "other_side",
        (45, 55): "counted",
        (40, 72): "counted",
        (62, 72): "astride",
        (80, 0): "other_side",
    }


def test_a_loop_belongs_to_the_bank_that_it_opens_on_and_an_island_to_neither(verdicts):
    assert verdicts("looping", "house", "left", along_bank=True) == {
        (22, 40): "other_side",
        (52, 30): "counted",
        (79, 78): "between_banks",
    }


def test_a_river_from_corner_to_corner_has_four_sides(drawn):
    sides = ("left", "right", "above", "below")

    assert [drawn.count("diagonal", "house", side, along_bank=True)["answer"][0] for side in sides] == [1, 0, 0, 1]


def test_a_family_holds_its_classes_and_no_look_alike(drawn):
    row = drawn.count("straight", "building", "left").row(0, named=True)

    assert (row["answer"], row["instance_ids"]) == (2, ["house_001", "inn_002"])
    assert (row["boxes"], row["points"]) == ([[30, 0, 40, 8], [5, 5, 15, 15]], [[35, 4], [10, 10]])
    assert (row["trace"]["river_orientation"], row["trace"]["river_bounds"]) == ("vertical", [40, 0, 60, 100])


@pytest.mark.parametrize(("scene", "total"), [("straight", 5), ("paths", 6)])
def test_all_of_a_class_count_with_or_without_a_river(verdicts, scene, total):
    assert list(verdicts(scene, "house").values()) == ["counted"] * total


def test_standing_on_a_path_or_its_bridge_counts_and_adjoining_it_does_not(verdicts):
    assert verdicts("paths", "house", on_path=True) == {
        (2, 42): "counted",
        (12, 30): "off_path",
        (24, 36): "counted",
        (36, 46): "counted",
        (50, 5): "off_path",
        (80, 42): "counted",
    }


def test_only_objects_wholly_within_the_named_territory_count(verdicts):
    assert verdicts("territories", "house", within="orchard") == {
        (0, 0): "counted",
        (15, 12): "counted",
        (70, 22): "counted",  # on a path that hides the orchard
        (35, 32): "outside_territory",
        (46, 42): "outside_territory",  # between two orchards
        (10, 70): "outside_territory",
    }


def test_side_counts_are_what_count_gives(drawn):
    stored = drawn.sql("from side_counts where target = 'building' and side in ('left', 'below')")

    assert len(stored) == 10
    for row in stored.iter_rows(named=True):
        counted = drawn.count(row["source_id"], row["target"], row["side"])
        assert counted.drop("trace").row(0, named=True).items() <= row.items()
