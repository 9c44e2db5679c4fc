import shutil

import pytest

import lorelake
from support.lakes import ROOMS, command, refresh
from support.pdfs import heading, write_pdf
from support.released import RELEASED

ENGLISH = "The floor of this chamber is thick with dust, and a door in the north wall stands open to the passage."
FRENCH = "Le sol de la salle est couvert de sable, et une porte dans le mur du nord donne sur les couloirs."


def write_book(path, title, background, texts, filler=ENGLISH):
    entries = [
        part for key, text in enumerate(texts, 1) for part in (heading(f"{key}. {ROOMS[key - 1]}"), f"{filler} {text}")
    ]
    write_pdf(path, [[heading(title, size=22), filler, heading("Background"), background], entries or [filler]])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    rooms = ["A ghost haunts the lighthouse.", "Two giant rats attack at once.", "A lantern hangs here.", "A serpent."]
    write_book(folder / "cape.pdf", "Cape Sorrow", "Long ago a ferryman buried his oars under the elm.", rooms)
    rooms = ["A lantern, a lantern and a third lantern burn here."] * 6 + ["A hill giant attacks anyone who enters."]
    write_book(folder / "lamps.pdf", "House of Lamps", "The keeper of the lighthouse built it.", rooms)
    rooms = ["Trois gobelins attaquent les intrus.", "Des gardes dormaient sous une voûte effondrée.", "Une serpe.", ""]
    write_book(folder / "puits.pdf", "Le Puits Noir", FRENCH, rooms, FRENCH)
    write_book(folder / "rules.pdf", "Tinker Almanac", "Any apprentice can solder a kettle in an hour.", [])
    refresh(folder / "lake", folder)
    return folder / "lake"


@pytest.fixture
def lake(folder):
    return lorelake.open(folder)


def found(lake, *words, **options):
    return lake.search(*words, **options).select("file", "key", "match").rows()


def test_another_form_of_a_word_matches_and_partial_matches_follow(lake):
    assert found(lake, "haunted lighthouse")[0] == ("cape.pdf", "1", "all")
    assert set(found(lake, "haunted lighthouse")[1:]) == {("lamps.pdf", None, "some")}
    assert found(lake, "haunted lighthouse", exact=True) == [("cape.pdf", "1", "all")]


@pytest.mark.parametrize("words", ["effondrer", "voutes effondrees", "effondrés"])
def test_a_book_is_stemmed_in_its_own_language(lake, words):
    assert found(lake, words) == [("puits.pdf", "2", "all")]


@pytest.mark.parametrize("word", ["ghsot", "gost", "ghoost", "qhost", "ghsots"])
def test_a_typing_slip_is_forgiven_unless_the_search_is_exact(lake, word):
    assert found(lake, word) == [("cape.pdf", "1", "spelling")]
    assert found(lake, word, exact=True) == []


def test_a_slip_is_corrected_though_it_has_a_stem_in_another_language(lake):
    assert found(lake, "serpant") == [("puits.pdf", "3", "all"), ("cape.pdf", "4", "spelling")]


def test_the_command_says_what_it_searched_for_only_if_that_differs(folder):
    assert "Searched for: ghost lighthouse" in command("search", "the ghsot lighthouse", "--lake", folder).stderr
    done = command("search", "--exact", "kettle", "--lake", folder)
    assert done.stdout.startswith("Tinker Almanac\n  page 1, rules.pdf") and not done.stderr


def test_a_sentence_finds_its_book_though_it_lacks_some_words(lake):
    assert found(lake, "find me the one where a sorrowful ghost is haunting a windmill")[0] == ("cape.pdf", "1", "some")


@pytest.mark.parametrize(("words", "file"), [("ferryman oars", "cape.pdf"), ("soldering kettles", "rules.pdf")])
def test_text_outside_the_key_has_no_dungeon_or_area(lake, words, file):
    row = next(row for row in lake.search(words).to_dicts() if row["dungeon_id"] is None)
    assert (row["file"], row["page"], row["match"]) == (file, 1, "all") and words[:6] in row["passage"]
    assert {row[name] for name in ("dungeon", "dungeon_id", "area_count", "key", "area_id")} == {None}


def test_a_title_finds_a_book_with_no_keyed_site_which_no_filter_of_dungeons_keeps(lake):
    assert found(lake, "tinker almanac")[0] == ("rules.pdf", None, "all")
    assert found(lake, "tinker almanac", max_areas=50) == []
    assert "rules.pdf" not in lake.search()["file"]


def test_one_dungeon_does_not_fill_the_first_screen_and_loses_no_row(lake):
    rows = lake.search("lantern", limit=None)
    assert rows["file"].to_list()[:5] == ["lamps.pdf"] * 3 + ["cape.pdf", "lamps.pdf"]
    assert rows["key"].count() == 7


def test_a_giant_rat_is_a_rat_but_no_giant(lake):
    assert found(lake, monster="rat") == found(lake, monster="giant rats") == [("cape.pdf", "2", "all")]
    assert found(lake, monster="giants") == [("lamps.pdf", "7", "all")]


def test_a_creature_is_found_under_its_common_name(lake):
    expected = [("puits.pdf", "1", "all")]
    assert found(lake, monster="goblin") == found(lake, monster="Gobelin") == found(lake, "goblins") == expected


def test_a_creature_that_is_only_mentioned_is_found_by_words_alone(tmp_path):
    rooms = ["A tapestry of a dragon hangs on the wall.", "Two ghouls attack at once.", "", ""]
    write_book(tmp_path / "hall.pdf", "Weavers' Hall", ENGLISH, rooms)
    refresh(tmp_path / "lake", tmp_path)
    lake = lorelake.open(tmp_path / "lake")
    assert found(lake, "dragon") == [("hall.pdf", "1", "all")]
    assert found(lake, monster="dragon") == []


def test_a_released_lake_is_searched_before_its_first_run(tmp_path):
    lake = lorelake.open(shutil.copytree(RELEASED / "format-1" / "lake", tmp_path / "lake"))
    whole = found(lake, "the crypts", limit=None)
    assert whole and {match for *_, match in whole} == {"all"}
    assert found(lake, "crypt zeppelin", limit=None) == [(file, key, "some") for file, key, _ in whole]
