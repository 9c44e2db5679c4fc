"""Where one site or level ends and the next begins."""

from dataclasses import replace

import pytest

from support.books import PROSE, read_document, read_pages, rooms
from support.pdfs import At, Sheet, heading, run_in

TITLE = heading("The Keep", 18)


@pytest.mark.parametrize("second", ["Level 2", "Second Floor", "The Lower Halls", "Niveau 2", "Ebene 2", "Nivel 2"])
@pytest.mark.parametrize("keys", ["1 2 3", "4 5 6"])
def test_a_level_heading_opens_a_level_whether_or_not_the_keys_restart(tmp_path, second, keys):
    reading = read_pages(tmp_path, [TITLE, *rooms([1, 2, 3])], [heading(second, 14), *rooms(keys.split())])
    assert reading.outline == [("The Keep", ["1 2 3", keys])]


@pytest.mark.parametrize("keys", [("1.1 1.2 1.3", "2.1 2.2 2.3"), ("101 102 103", "201 202 203")])
def test_keys_that_name_their_level(tmp_path, keys):
    reading = read_pages(tmp_path, [TITLE, *rooms(keys[0].split()), *rooms(keys[1].split())])
    assert reading.outline == [("The Keep", list(keys))]


@pytest.mark.parametrize("keys", [("1 2 3", "1 2 3", "1 2 3"), ("1 2 3", "4 5 6", "7 8 9")])
@pytest.mark.parametrize("size", [12, 14])
def test_the_floors_of_a_house_are_its_levels(tmp_path, keys, size):
    pages = [
        [heading(floor, size), *[part for key in own.split() for part in (heading(f"{key}. Bedroom"), PROSE)]]
        for floor, own in zip(("Ground Floor", "First Floor", "Cellar"), keys, strict=True)
    ]
    assert read_pages(tmp_path, [TITLE, PROSE, *pages[0]], *pages[1:]).outline == [("The Keep", list(keys))]


def test_a_restart_under_a_new_name_is_a_new_site_and_the_partys_level_is_no_floor(tmp_path):
    reading = read_pages(tmp_path, [TITLE, *rooms([1, 2, 3])], [heading("Rat Mine (Level 2)", 18), *rooms([1, 2, 3])])
    assert [levels for _, levels in reading.outline] == [["1 2 3"], ["1 2 3"]]


def test_lettered_lairs_in_one_running_sequence_are_sites_and_not_areas(tmp_path):
    names = ["A. Orc Lair", "B. Goblin Cave", "C. Old Crypts"]
    pages = [[heading(name, 14), PROSE, *rooms(range(3 * n + 1, 3 * n + 4))] for n, name in enumerate(names)]
    assert read_pages(tmp_path, *pages).outline == list(zip(names, [["1 2 3"], ["4 5 6"], ["7 8 9"]], strict=True))


def test_an_entry_ends_at_the_next_lairs_heading_even_in_the_entrys_own_type(tmp_path):
    names = ["A. ORC LAIR", "B. GOBLIN CAVE", "C. OLD CRYPTS"]
    parts = [
        part
        for n, name in enumerate(names)
        for part in (
            name,
            "Smoke hangs over the hillside here.",
            *(f"{3 * n + k}. GUARD ROOM: {PROSE}" for k in (1, 2, 3)),
        )
    ]
    reading = read_pages(tmp_path, parts)
    assert reading.outline == list(zip(names, [["1 2 3"], ["4 5 6"], ["7 8 9"]], strict=True))
    assert [text for text in reading.texts.values() if "Smoke" in text or "CAVE" in text] == []


def test_lairs_that_each_have_an_entrance_are_sites_but_wings_are_not(tmp_path):
    def pages(first_room, *names):
        return [
            [heading(name, 14), run_in(f"{key}. {first_room}.", PROSE), *rooms([key + 1, key + 2])]
            for key, name in zip((1, 4), names, strict=True)
        ]

    assert read_pages(tmp_path, *pages("Entrance", "Ogre Den", "Wolf Cave")).outline == [
        ("Ogre Den", ["1 2 3"]),
        ("Wolf Cave", ["4 5 6"]),
    ]
    assert len(read_pages(tmp_path, *pages("Landing", "East Wing", "West Wing")).outline) == 1


def test_a_map_amid_the_key_is_its_map_and_adds_no_areas(tmp_path):
    labels = Sheet(placed=[At(60 + 70 * key, 100 + 97 * (key * 3 % 7), str(key)) for key in range(1, 7)])
    reading = read_pages(tmp_path, [PROSE], [TITLE, *rooms([1, 2, 3])], labels, rooms([4, 5, 6]))
    assert reading.outline == [("The Keep", ["1 2 3 4 5 6"])]
    assert reading.dungeons[0].levels[0].map_pages == (3,)
    assert reading.areas[2].source_pages == (2,)


def test_a_captioned_map_some_pages_off_beats_a_picture_nearer_by(tmp_path):
    def plate(caption):
        return Sheet(placed=[At(60, 620, caption)], pictures=[(60, 100, 550, 600)])

    story = [[f"The tale goes on for {days} days."] for days in ("two", "three", "four", "five")]
    pages = [story[0], plate("Map by the author"), *story[1:3], [TITLE, *rooms([1, 2, 3, 4])], story[3], plate("A rat")]
    assert read_pages(tmp_path, *pages).dungeons[0].levels[0].map_pages == (2,)


def test_a_site_keyed_inside_an_entry_takes_its_name(tmp_path):
    entries = [("Old Ford", PROSE), ("Ogre Cave", PROSE), ("Pedlars", "They sell pots."), ("Barrow", PROSE)]
    page = [part for key, (name, text) in enumerate(entries, 1) for part in (heading(f"{key}. {name}"), text)]
    reading = read_pages(tmp_path, [heading("The Moor", 16), *page[:4], *rooms(["C1", "C2", "C3", "C4"]), *page[4:]])
    assert reading.outline == [("The Moor", ["1 2 3 4"]), ("Ogre Cave", ["C1 C2 C3 C4"])]


def test_a_restart_under_a_heading_set_like_the_levels_is_a_level(tmp_path):
    pages = [[heading(name, 14), *rooms([1, 2, 3])] for name in ("Level 1", "Level 2", "The Roof")]
    assert read_pages(tmp_path, [TITLE, *pages[0]], *pages[1:]).outline == [("The Keep", ["1 2 3"] * 3)]


def test_adventures_in_different_typefaces_are_two_sites_though_no_title_parts_them(tmp_path):
    document = read_pages(tmp_path, [TITLE, *rooms([1, 2, 3, 4])], rooms("ABCD", "({})")).document
    first, second = document.pages
    second = replace(second, lines=[line._replace(font=f"Other{line.font}") for line in second.lines])
    assert len(read_document(document).dungeons) == 1
    assert len(read_document(replace(document, pages=[first, second])).dungeons) == 2


def test_an_anthology_reads_as_its_adventures_do_apart(tmp_path):
    adventures = [
        [[TITLE, heading("Level 1", 14), *rooms([1, 2, 3])], [heading("Level 2", 14), *rooms([1, 2, 3])]],
        [[heading("Rat Mine", 18), *rooms("ABCD", "({})")]],
        [[heading("Old Tomb", 18), *[f"{key}. Burial Hall. {PROSE}" for key in (1, 2, 3, 4)]]],
        [
            [heading("Sea Fort", 18), heading("Level 1", 14), *rooms([1, 2, 3])],
            [heading("Level 2", 14), *rooms([4, 5])],
        ],
    ]
    apart = [site for pages in adventures for site in read_pages(tmp_path, *pages).outline]
    assert len(apart) == 4
    assert read_pages(tmp_path, *[page for pages in adventures for page in pages], window_pages=3).outline == apart
