"""A model's survey and census agree with each other here, so only the layout reading can show their mistake."""

import pytest

from lorelake_core.books.layout.reader import read_layout
from support.answers import area, dungeon, level, survey_of
from support.keyed_books import areas_on, brief, dispute_reading, entries
from support.pdfs import heading, run_in

KEEP = dungeon("The Keep", level(*areas_on(1, 1, 2, 3, 4)))
MINE = dungeon("The Mine", level(*areas_on(2, 1, 2, 3, 4)))
KEEP_PAGE = [heading("The Keep", 16), *entries(1, 2, 3, 4)]


def compare(document, *dungeons, **fields):
    return dispute_reading(document, survey_of(*dungeons, **fields), layout_answers=read_layout(document))


@pytest.fixture
def two_sites(printed):
    return printed(KEEP_PAGE, [heading("The Mine", 16), *entries(1, 2, 3, 4)])


def test_readers_that_agree_are_quiet_whatever_they_call_things(two_sites):
    renamed = dungeon("Old Diggings", level(*(area(f"Room {number}", "", 2) for number in range(1, 5))))
    assert compare(two_sites, KEEP, renamed) == []


def test_a_site_that_the_model_overlooked_is_disputed(two_sites):
    assert dispute_reading(two_sites, survey_of(KEEP)) == []
    (dispute,) = compare(two_sites, KEEP)
    assert (dispute.kind, dispute.checked_against, dispute.status) == ("site_missing", "layout", "open")
    assert "The Mine (keys 1 to 4) on page 2" in dispute.message


def test_a_model_that_found_nothing_is_disputed_for_each_site(two_sites):
    assert brief(compare(two_sites)) == [("site_missing", None, page, "undecided") for page in (1, 2)]


def test_the_home_town_is_rightly_left_out(two_sites):
    town = {"name": "The Mine", "description": "", "services": []}
    assert brief(compare(two_sites, KEEP, town=town)) == [("site_missing", None, 2, "upheld")]


def test_a_site_that_the_layout_reader_doubts_is_not_held_against_the_model(printed):
    document = printed(KEEP_PAGE, [heading("The Mine", 16), *entries(1, 2, 3, 4, 6, 7)])
    assert compare(document, KEEP) == []


def test_a_fault_that_two_checks_find_is_one_dispute(two_sites):
    short = dungeon("The Mine", level(*areas_on(2, 1, 2, 3)))
    assert [(one.key, one.checked_against) for one in compare(two_sites, KEEP, short)] == [("4", "page")]
    found = dispute_reading(two_sites, survey_of(KEEP), survey_of(KEEP, MINE), layout_answers=read_layout(two_sites))
    assert [(one.kind, one.checked_against) for one in found] == [("site_missing", "census")]


def test_lairs_on_one_running_sequence_that_the_model_joined_are_disputed(printed):
    document = printed(
        [heading("A. Orc Lair", 16), *entries(1, 2, 3, 4)], [heading("B. Goblin Lair", 16), *entries(5, 6, 7, 8)]
    )
    joined = dungeon("Orc Lair", level(*areas_on(1, 1, 2, 3, 4), *areas_on(2, 5, 6, 7, 8)))
    assert brief(compare(document, joined)) == [("sites_run_together", "5", 2, "undecided")]


def test_a_rumour_table_that_the_model_took_for_a_site_is_disputed(printed):
    rumours = [run_in(f"{number}.", "The mayor is said to be a ghost.") for number in range(1, 7)]
    document = printed(KEEP_PAGE, [heading("Rumours (d6)", 16), *rumours])
    taken = dungeon("Rumours", level(*(area(str(number), "", 2) for number in range(1, 7))))
    assert brief(compare(document, KEEP, taken)) == [("list_rejected", None, 2, "undecided")]
