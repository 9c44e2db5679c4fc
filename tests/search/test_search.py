import pytest

import lorelake
from support.lakes import ROOMS, command, command_json, refresh
from support.pdfs import heading, write_pdf

BARE_ROOM = "The floor of this chamber is thick with dust, and a door in the north wall stands open to the passage."


def write_adventure(path, title, pitch, area_count, texts):
    entries = [
        part
        for key in range(1, area_count + 1)
        for part in (heading(f"{key}. {ROOMS[key - 1]}"), f"{BARE_ROOM} {texts.get(key, '')}")
    ]
    write_pdf(path, [[heading(title, size=22), pitch, *entries]])


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shelf")
    goblins = "Three goblins attack anyone who enters."
    low, high = "An adventure for characters of levels 1-3.", "A Pathfinder adventure for characters of levels 7-9."
    write_adventure(folder / "a.pdf", "Wolf Hollow", low, 4, {2: goblins, 3: "A waterfall hides the wolves' café."})
    write_adventure(folder / "b.pdf", "Grey Tower", "", 4, {1: goblins, 2: f"{goblins} A waterfall roars."})
    write_adventure(folder / "c.pdf", "Long Barrow", low, 7, {4: goblins, 5: "Two ghouls attack at once."})
    write_adventure(folder / "d.pdf", "High Tower", high, 4, {1: goblins, 3: "A hobgoblin attacks on sight."})
    refresh(folder / "lake", folder)
    return folder / "lake"


def found(shelf, *words, **filters):
    return lorelake.open(shelf).search(*words, **filters).select("file", "key").rows()


def test_a_small_dungeon_with_goblins_for_level_2_ranks_an_unknown_level_last(shelf):
    rows = command_json("search", "--monster", "Goblins", "--max-areas", 5, "--party-level", 2, "--lake", shelf)
    assert [(row["book"], row["key"], row["page"]) for row in rows] == [("Wolf Hollow", "2", 1), ("Grey Tower", "1", 1)]
    assert "Three goblins" in rows[0]["passage"]


def test_accents_and_plurals_are_folded_both_ways(shelf):
    assert found(shelf, "CAFES wolf", exact=True) == found(shelf, "café") == [("a.pdf", "3")]


def test_an_area_with_every_word_beats_a_dungeon_that_has_them_apart(shelf):
    assert found(shelf, "goblin waterfall", exact=True) == [("b.pdf", "2"), ("a.pdf", "3")]


def test_a_title_finds_its_dungeon_once(shelf):
    assert found(shelf, "long barrow") == [("c.pdf", None)]


def test_a_monster_can_be_a_type_and_several_must_all_be_there(shelf):
    assert found(shelf, monster="undead") == [("c.pdf", "5")]
    assert found(shelf, monster=["goblin", "hobgoblins"]) == [("d.pdf", "1")]


def test_system_and_limit(shelf):
    assert found(shelf, system="pathfinder") == [("d.pdf", None)]
    assert len(found(shelf, "dust", limit=3)) == 3 and len(found(shelf, "dust", limit=None)) == 19


def test_what_is_typed_is_only_ever_words(shelf):
    assert found(shelf, "'; drop view areas; --") == found(shelf, "gob%") == []
    with pytest.raises(lorelake.InputError, match="no word"):
        found(shelf, "%")


def test_show_prints_a_room_key(shelf):
    text = command("show", "barrow", "--lake", shelf).stdout
    assert all(part in text for part in ("party levels 1–3", "5. Crypt (page 1)", "×2", "Two ghouls attack"))
    assert [row["key"] for row in command_json("show", "tower", "--book", "b.pdf", "--lake", shelf)] == list("1234")


def test_show_lists_the_choices_for_a_name_that_fits_several(shelf):
    done = command("show", "tower", "--lake", shelf)
    assert done.returncode == 2 and "b.pdf" in done.stderr and "d.pdf" in done.stderr
    first_choice = done.stderr.split("one of: ")[1].split()[0]
    assert "Grey Tower" in command("show", first_choice, "--lake", shelf).stdout
