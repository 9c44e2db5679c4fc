"""Books set in one type throughout, with lines evenly spaced, as typescripts and OCR text layers are."""

import pytest

from support.books import read_pages
from support.pdfs import At, Sheet

STATISTICS = "2 Orcs: AC 14, HD 1, with spears"


def entry(lead):
    return [f"{lead}: Dust lies on the floor, and a", "door hangs open in the north wall.", STATISTICS]


def lair(title, *keys):
    return [title, *[line for key in keys for line in entry(f"{key}. GUARD ROOM")]]


@pytest.fixture(scope="module")
def reading(tmp_path_factory):
    pages = [
        [*lair("A. ORC LAIR", 1, 2), *entry("JAIL AREA"), *lair("B. WOLF DEN", 3, 4)],
        lair("C. GOBLIN CAVE", 5, 6),
        ["The Old Manor", "It stands alone.", *lair("MAP D - MANOR HOUSE", 7, 8)],
        lair("MAP E - UPPER FLOOR", 9, 10),
    ]
    sheets = [
        Sheet(placed=[At(54, 60 + 12 * row, line) for row, line in enumerate(["Dark Hills", *lines])])
        for lines in pages
    ]
    return read_pages(tmp_path_factory.mktemp("plain"), *sheets)


def test_capitals_and_titles_head_its_sites_levels_and_rooms(reading):
    assert reading.outline == [
        ("A. ORC LAIR", ["1 2 JAIL AREA"]),
        ("B. WOLF DEN", ["3 4"]),
        ("C. GOBLIN CAVE", ["5 6"]),
        ("The Old Manor", ["7 8", "9 10"]),
    ]


def test_its_running_head_is_in_no_entry(reading):
    assert len(reading.entries) == 11
    assert not any("Dark Hills" in text for text in reading.texts.values())
