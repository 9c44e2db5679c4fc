import pytest

from lorelake_core.books.keys.references import Place, References, Standpoint

NAMES = {2: "Crypt", 3: "Guard Room"}
LAIRS = References(
    [
        *(Place(f"a{key}", "a", 1, str(key), NAMES.get(key, "")) for key in range(1, 11)),
        *(Place(f"b{key}", "b", 1, str(key), "") for key in range(20, 23)),
        *(Place(key, "c", 1, key, "") for key in ("F3", "D6", "C9")),
    ]
)


def links(text, references=LAIRS, here=Standpoint("a", 1, "a1")):  # noqa: B008
    return {text[start:end]: area_id for start, end, area_id in references.find(text, here)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A stair leads to area 5.", {"area 5": "a5"}),
        ("The chief in #20 has the key.", {"#20": "b20"}),
        ("Guards at #4 and #21 hear it (see room #9).", {"#4": "a4", "#21": "b21", "room #9": "a9"}),
        ("Les salles 7 et 8 sont vides.", {"salles 7": "a7", "8": "a8"}),
        ("Rooms 4-6 are flooded.", {"Rooms 4": "a4", "6": "a6"}),
        ("Er flieht in Raum 4 (siehe 9).", {"Raum 4": "a4", "9": "a9"}),
        ("It is in the crypt (2).", {"2": "a2"}),
        ("Steps go down to 3: GUARD ROOM.", {"3": "a3"}),
        ("They dammed the river in C9.", {"C9": "C9"}),
        ("The niche at area 4b is empty.", {"area 4b": "a4"}),
        ("In area 5, 9 rats nest.", {"area 5": "a5"}),
    ],
)
def test_a_reference_leads_to_its_area(text, expected):
    assert links(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The scroll holds spell #2 and #3.",
        "Spells: #2 web, #3 fly.",
        "She knows 2: SLEEP and 3: FIREBALL.",
        "#2 - Light",
        "A round room 10 feet across, an area 5x5, and a cave 8' high.",
        "In this room 3 orcs sleep, and you encounter 4 more in a room a day away.",
        "It saves as F3, and falls for a roll of D6.",
        "You see 4 doors and a chest (2).",
        "This is area 1, and there is no area 99.",
    ],
)
def test_other_numbers_are_no_references(text):
    assert links(text) == {}


def test_a_repeated_key_means_the_nearest_area_or_none():
    places = [("a", 1, "1"), ("a", 1, "2"), ("a", 2, "1"), ("a", 2, "2"), ("b", 1, "1"), ("b", 1, "3")]
    references = References(Place("/".join(map(str, place)), *place, "") for place in places)

    assert links("See area 2.", references, Standpoint("a", 2)) == {"area 2": "a/2/2"}
    assert links("See area 2 on level 1.", references, Standpoint("a", 2)) == {"area 2": "a/1/2"}
    assert links("See area 3.", references, Standpoint("a", 2)) == {}  # the other site counts from 1 too
    assert links("See area 1 or area 3.", references, Standpoint()) == {"area 3": "b/1/3"}
