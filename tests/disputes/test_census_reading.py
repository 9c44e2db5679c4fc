import pytest
from jsonschema import validate

from lorelake_core.books.census.marks import find_marks
from lorelake_core.books.census.reader import read_census
from lorelake_core.books.survey.prompts import CENSUS_SCHEMA
from support.keyed_books import NAMES, PROSE, entries, map_labels
from support.pdfs import At, Sheet, heading


def ranges(answer):
    validate(answer.answer, CENSUS_SCHEMA)
    return [
        (site["name"], level["number"], level["first_key"], level["last_key"])
        for site in answer.answer["dungeons"]
        for level in site["levels"]
    ]


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("94 to 97. Cells", ["94", "95", "96", "97"]),
        ("H5, H6, H7. Huts", ["H5", "H6", "H7"]),
        ("7 et 8. Cellules", ["7", "8"]),
        ("Room 4: Cellar", ["4"]),
        ("A - Gate", ["A"]),
        ("B Pit trap", ["B"]),
        ("A goblin sleeps here.", []),
        ("IV. Chapel", ["IV"]),
        ("a) Flee", []),
        ("10:30 The bell rings.", []),
        ("4, which is locked.", []),
        ("2d6 rats", []),
        ("Area 4 contains a trap.", []),
        ("The stair in the corner of this room leads down to area\n4. The door is locked.", []),
        ("Key: 1. Bay. 2. Brig. 3. Hold. 4. Helm.", ["1", "2", "3", "4"]),
        ("3. Armoury . . . . . . . . 12", []),
    ],
)
def test_the_keys_that_a_line_opens(printed, line, keys):
    assert [str(opening.key) for opening in find_marks(printed([line])).openings] == keys


def test_each_kind_of_evidence_is_named(printed):
    page = [heading("The Keep", 18), *entries(1, 2, 3, 4), "Noise in area 2 carries to area 4."]
    bookmarks = [(1, f"{number}. {NAMES[number - 1]}", 1) for number in (1, 2, 3, 4)]
    (answer,) = read_census(printed(Sheet([page], placed=map_labels(1, 2, 3, 4)), bookmarks=bookmarks), [(1, 1)])
    assert ranges(answer) == [("The Keep", 1, "1", "4")]
    assert answer.evidence["grounds"] == ["contents", "cross_references", "key_sequence", "map_labels"]


def test_a_dice_table_gives_the_census_no_grounds(printed):
    rumours = [f"{number}. {PROSE}" for number in range(1, 7)]
    (answer,) = read_census(printed([heading("Rumours (d6)"), *rumours]), [(1, 1)])
    assert (ranges(answer), answer.evidence["grounds"]) == ([], [])


def test_a_column_of_numbers_is_not_a_map(printed):
    column = [At(400, 500 + 12 * number, str(number)) for number in range(1, 5)]
    (answer,) = read_census(printed(Sheet([entries(1, 2, 3, 4)], placed=column)), [(1, 1)])
    assert answer.evidence["grounds"] == ["key_sequence"]


def test_levels_and_sites_are_reported_window_by_window(printed):
    document = printed(
        [heading("The Keep", 18), *entries(1, 2, 3)],
        [*entries(4), heading("Level 2", 14), *entries(5, 6), heading("The Mine", 18), *entries(1, 2, 3)],
    )
    first, second = read_census(document, [(1, 1), (2, 2)])
    assert ranges(first) == [("The Keep", 1, "1", "3")]
    assert ranges(second) == [("The Keep", 1, "4", "4"), ("The Keep", 2, "5", "6"), ("The Mine", 1, "1", "3")]


def test_entries_placed_round_a_map_are_one_sequence(printed):
    (answer,) = read_census(printed(entries(1, 4, 6, 2, 5, 3)), [(1, 1)])
    assert ranges(answer) == [("", 1, "1", "6")]
