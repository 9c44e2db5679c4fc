"""Each area's heading box and text, whoever read the book."""

import pymupdf

from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.locating import locate_entries
from lorelake_core.books.survey.normalize import normalize_survey
from support.answers import area, dungeon, level, survey_of
from support.books import PROSE, Reading, read_pages, rooms
from support.pdfs import heading, run_in


def index_of(areas):
    """An index as a model might give it, with no evidence. Areas are (key, name, page)."""
    areas = [{"key": key, "name": name, "source_pages": [page], "kind": "room"} for key, name, page in areas]
    dungeon = {"name": "Keep", "levels": [{"number": 1, "map_pages": [], "areas": areas}]}
    town = {"name": "", "description": "", "services": []}
    raw = {"title": "", "description": "", "hooks": [], "town": town, "dungeons": [dungeon], "monster_names": []}
    return normalize_survey(raw, 9)


def test_the_box_holds_the_heading_and_the_text_is_the_whole_entry(tmp_path):
    reading = read_pages(tmp_path, [heading("Keep", 16), *rooms([1, 2, 3])])
    entry = reading.entries["keep/1/2"]
    assert reading.texts["keep/1/2"] == f"2. Great Hall. {PROSE}"
    with pymupdf.open(tmp_path / "book.pdf") as pdf:
        assert pdf[0].get_textbox(entry.box).startswith("2. Great Hall.")


def test_an_entry_runs_over_a_page_and_its_subheadings_but_stops_at_the_next_section(tmp_path):
    last_page = [heading("Treasure", 10), "Nine coins.", heading("Aftermath", 16), "All go home."]
    reading = read_pages(tmp_path, [heading("Keep", 16), *rooms([1, 2, 3])], last_page)
    assert reading.areas[2].source_pages == (1, 2)
    assert reading.texts["keep/1/3"] == f"3. Damp Passage. {PROSE}\nTreasure\nNine coins."


def test_searching_the_pages_agrees_with_the_readers_own_evidence(tmp_path):
    reading = read_pages(tmp_path, [heading("Keep", 16), *rooms([1, 2, 3])], rooms([4, 5]))
    assert locate_entries(BookLines(reading.document), reading.index, []) == reading.entries


def test_another_readers_areas_are_found_past_a_table_with_the_same_numbers(tmp_path):
    page = ["1. Rats", "2. Bats", *rooms([1, 2]), run_in("Odd Nook:", "Empty.")]
    document = read_pages(tmp_path, page).document
    index = index_of([("1", "Guardroom", 1), ("2", "The great hall", 1), ("Odd Nook", "Odd Nook", 1), ("9", "Moon", 1)])
    assert list(Reading(document, [], index).texts.values()) == [
        f"1. Guard Room. {PROSE}",
        f"2. Great Hall. {PROSE}",
        "Odd Nook: Empty.",
    ]


def texts_of(tmp_path, page, *areas):
    document = read_pages(tmp_path, page).document
    return list(Reading(document, [], index_of(areas)).texts.values())


def test_an_entry_ends_at_a_key_that_the_index_lacks(tmp_path):
    texts = texts_of(tmp_path, rooms([1, 2, 3]), ("1", "Guard Room", 1), ("3", "Damp Passage", 1))
    assert texts == [f"1. Guard Room. {PROSE}", f"3. Damp Passage. {PROSE}"]


def test_a_key_is_found_however_the_model_writes_it(tmp_path):
    texts = texts_of(tmp_path, rooms([1, 2]), ("Room 1", "", 1), ("(2)", "", 1))
    assert texts == [f"1. Guard Room. {PROSE}", f"2. Great Hall. {PROSE}"]


def test_a_letter_is_a_key_and_not_a_word_of_a_heading(tmp_path):
    page = [heading("Level A", 16), run_in("A.", PROSE), run_in("B.", PROSE)]
    assert texts_of(tmp_path, page, ("A", "", 1), ("B", "", 1)) == [f"A. {PROSE}", f"B. {PROSE}"]


def test_a_models_entry_ends_at_the_next_sites_name(tmp_path):
    page = [*rooms([1]), "B. ORC LAIR: Twelve orcs live here.", *rooms([2])]
    sites = [dungeon("Keep", level(area("1", "Guard Room"))), dungeon("Orc Lair", level(area("2", "Great Hall")))]
    reading = Reading(read_pages(tmp_path, page).document, [], normalize_survey(survey_of(*sites), 1))
    assert reading.texts["keep/1/1"] == f"1. Guard Room. {PROSE}"
