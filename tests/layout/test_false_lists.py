"""Numbered lists that are not the key to a site."""

import pytest

from lorelake_core.books.layout.explain import weighed_lists
from support.books import NAMES, PROSE, read_pages, rooms
from support.pdfs import heading, run_in

KEEP = [heading("The Keep", 16), *rooms([1, 2, 3, 4, 5])]
SHIPS = ["Pirate Galley", "Ghost Barque", "Whaler", "Slave Dhow"]


def numbered(names, text):
    return [run_in(f"{key}. {name}.", text) for key, name in enumerate(names.split(","), 1)]


FALSE_LISTS = {
    "rumours": [heading("Rumors", 14), *[f"{key}. They say the hall has a door of gold." for key in range(1, 7)]],
    "dice table of places": [heading("Where is he? (d6)", 14), *numbered(",".join(NAMES[:6]), "Asleep.")],
    "long rows under a die": [
        heading("d6 Travellers", 10),
        *[run_in(str(key), f"A pedlar stops. {PROSE} {PROSE}") for key in range(1, 7)],
    ],
    "a die named lines earlier": [
        f"If the whale dives, roll 1d4 {'and take your time over whatever comes of it, ' * 6}like so:",
        *[f"{key}. the ship sinks. {PROSE}" for key in range(1, 5)],
    ],
    "results of a table, in detail": [
        "Roll 1d4 each day.",
        *[f"{key} {ship.lower()}, see below" for key, ship in enumerate(SHIPS, 1)],
        *[
            part
            for key, ship in enumerate(SHIPS, 1)
            for part in (heading(f"{key}. {ship}"), f"{'Her crew hails the party. ' * 12}{'Bones.' * (key < 3)}")
        ],
    ],
    "rumours under a run-in title": [
        "RUMORS: The locals tell these to anyone who asks.",
        *[f"{key}. The {NAMES[key].lower()} has a door of gold." for key in range(1, 8)],
    ],
    "licence": numbered("Definitions,Offer,Grant,Notice,Use", "You may copy this work under the License. " * 6),
    "contents": [heading("Contents", 14), *[f"{key}. {NAMES[key]} ........ {key + 3}" for key in range(1, 7)]],
    "spells": [
        heading("Spells", 14),
        *numbered("Light,Sleep,Knock,Web,Fly", "The target of the spell must save. " * 8),
    ],
    "chapters": numbered("Introduction,Characters,Combat,The Dungeon,Magic", PROSE),
    "gamebook": [
        run_in(f"{key}.", f"A door in the north wall. To open it, turn to {13 - key}.") for key in range(1, 13)
    ],
    "town": [heading("The Village of Elm", 16), *numbered("Gate,Boar Inn,Smithy,Temple,Market,Well", PROSE)],
    "town without keys": [
        heading("The Village of Elm", 16),
        *[part for name in ("Gate", "Boar Inn", "Temple", "Old Well", "Stable") for part in (heading(name), PROSE)],
    ],
}


@pytest.mark.parametrize("name", FALSE_LISTS)
def test_a_book_with_only_a_false_list_is_empty(tmp_path, name):
    assert read_pages(tmp_path, FALSE_LISTS[name]).outline == []


@pytest.mark.parametrize("name", FALSE_LISTS)
def test_a_false_list_before_the_key_is_left_out(tmp_path, name):
    assert read_pages(tmp_path, FALSE_LISTS[name], KEEP).outline == [("The Keep", ["1 2 3 4 5"])]


def test_a_table_inside_an_entry_is_part_of_its_text_even_in_the_same_type(tmp_path):
    entries = [f"{key}. {NAMES[key]}. {PROSE}" for key in range(1, 6)]
    table = ["Roll 1d4 for the chest:", "1. Rope", "2. Oil", "3. Salt", "4. Nails"]
    reading = read_pages(tmp_path, [heading("The Keep", 16), *entries[:2], *table, *entries[2:]])
    assert [area.name for area in reading.areas] == NAMES[1:6]
    assert reading.texts["the-keep/1/2"].endswith("4. Nails")


def test_a_list_under_the_last_entry_is_no_key_if_the_other_entries_hold_its_like(tmp_path):
    perils = numbered("Rot,Acid,Steam,Leeches", "The floor gives way.")
    page = [part for key in range(1, 5) for part in (heading(f"#{key} - {NAMES[key]}", 13), PROSE, *perils)]
    assert [area.name for area in read_pages(tmp_path, page).areas] == NAMES[1:5]


def test_each_verdict_comes_with_its_reasons(tmp_path):
    table, key = weighed_lists(read_pages(tmp_path, FALSE_LISTS["dice table of places"], KEEP, window_pages=1).answers)
    assert (table.first_page, table.is_taken, key.first_page, key.is_taken) == (1, False, 2, True)
    assert table.reasons["a die of its size is named above it"] < 0 < key.reasons["its names are those of places"]
    assert key.score == pytest.approx(sum(key.reasons.values()), abs=0.3)


def test_a_vague_list_is_a_close_call_and_a_clear_one_is_not(tmp_path):
    vague = [heading("Oddments", 16), *numbered("Alpha,Beta,Gamma,Delta,Eta", "Nothing is as it was before. " * 10)]
    lists = weighed_lists(read_pages(tmp_path, KEEP, *[[PROSE]] * 6, vague).answers)
    assert [(weighed.first_page, weighed.is_close_call) for weighed in lists] == [(1, False), (8, True)]
