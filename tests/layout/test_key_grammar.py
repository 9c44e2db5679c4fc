"""The key grammar that every reader and check shares."""

import pytest

from lorelake_core.books.keys.key import is_same_key, parse_key, parse_keys
from lorelake_core.books.keys.printed import cross_references, parse_line


@pytest.mark.parametrize(
    ("label", "key"),
    [("5.", "5"), ("Room 4A", "4a"), ("(b)", "B"), ("#12", "12"), ("①", "1"), ("C-10", "C10"), ("1.8", "1.8")],
)
def test_a_key_is_the_same_however_it_is_dressed(label, key):
    assert str(parse_key(label)) == key


@pytest.mark.parametrize("label", ["Jail Area", "", "—", "Room"])
def test_a_name_is_not_a_key(label):
    assert parse_key(label) is None


@pytest.mark.parametrize(
    ("labels", "numbers"),
    [("I II III IV V X", [1, 2, 3, 4, 5, 10]), ("H I J", [8, 9, 10]), ("i ii", [1, 2]), ("I", [9])],
)
def test_a_list_tells_numerals_from_letters(labels, numbers):
    assert [key.number for key in parse_keys(labels.split())] == numbers


@pytest.mark.parametrize(("label", "after"), [("4a", "5"), ("C9", "C10"), ("1.9", "1.10"), ("H", "I"), ("VIII", "IX")])
def test_the_next_key(label, after):
    key = parse_key(label)
    assert str(key.step(1)) == after
    assert key < key.step(1) and key.step(1).follows(key)


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("Room 04", "4.", True),
        ("iv", "IV", True),
        ("Jail Area", "jail-area", True),
        ("IV", "4", False),
        ("牢", "門", False),
    ],
)
def test_two_labels_for_one_area(one, other, is_same):
    assert is_same_key(one, other) == is_same


@pytest.mark.parametrize(
    ("line", "readings"),
    [
        ("B-3 to 5. Cells", [["B-3", "B-4", "B-5"]]),
        ("1-3 Cells", [["1", "2", "3"], ["1-3"]]),
        ("Ⓑ Cells", [["B"]]),
        ("7 to 5. Cells", []),
    ],
)
def test_each_way_to_read_the_keys_of_a_line(line, readings):
    found = parse_line(line)
    assert ([[key.label for key in keys] for keys in found.readings], found.rest) == (readings, "Cells")


def test_cross_references_are_not_measurements():
    found = cross_references("It leads to areas 4 to 6 and room IX, a room 20 feet wide.")
    assert [str(key) for _, key in found] == ["4", "5", "6", "IX"]
