import pytest

from lorelake_core.books.lore.party_levels import party_levels, site_party_levels
from lorelake_core.books.lore.systems import game_system


@pytest.mark.parametrize(
    ("text", "system"),
    [
        ("An OSR adventure for Old-School Essentials.", "Old-School Essentials"),
        ("Written for any OSR game.", "OSR"),
        ("A Pathfinder adventure. It needs Pathfinder Second Edition.", "Pathfinder 2e"),
        ("An adventure for Cairn.", "Cairn"),
        ("A cairn marks the path.", None),
        ("The stairs lead to area 5e and end there.", None),
    ],
)
def test_game_system(book, text, system):
    assert game_system(book([text])) == system


@pytest.mark.parametrize(
    ("text", "levels"),
    [
        ("An adventure for 4 to 6 characters of levels 1-3", (1, 3)),
        ("Designed for 3rd to 5th level characters", (3, 5)),
        ("For a party of second level", (2, 2)),
        ("Ein Abenteuer für Charaktere der Stufen 2 bis 4", (2, 4)),
        ("Une aventure pour des personnages de niveau 3", (3, 3)),
        ("Characters of level six", (6, 6)),
        ("Pour des personnages de niveau trois", (3, 3)),
        ("The stairs go down to level 2.", None),
        ("A scroll holds a 3rd level spell.", None),
        ("If the characters reach level 3, the roof falls.", None),
    ],
)
def test_party_levels(text, levels):
    assert party_levels(text) == levels


def test_each_adventure_of_an_anthology_has_its_own_levels(book):
    document = book(["An adventure for levels 1-2."], ["Cellars."], ["An adventure for levels 5-7."], ["Towers."])
    assert site_party_levels(document, [[2], [4]]) == [(1, 2), (5, 7)]
