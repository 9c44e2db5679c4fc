"""An entry made against one reader's index, applied to another's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lorelake_core.books.corrections.books import correct_book
from lorelake_core.books.corrections.fixes import fix_requests
from lorelake_core.books.corrections.resolving import resolve_request
from lorelake_core.books.corrections.settling import settle_book
from lorelake_core.books.documents.pdf import read_pdf
from support.answers import area, dungeon, level, survey_of
from support.corrections import index_of, outline, pinned
from support.keyed_books import PROSE, areas_on, dispute_reading, entries
from support.pdfs import heading, write_pdf

KEEP, MINE = areas_on(1, 1, 2, 3, 4), [*areas_on(1, 1, 2), *areas_on(2, 3, 4)]
RIGHT = dungeon("Keep", level(*KEEP)), dungeon("Mine", level(*MINE))


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """Two sites on one page, whose headings are alike to the letter."""
    pages = [[heading("Keep", 16), *entries(1, 2, 3, 4), heading("Mine", 16), *entries(1, 2)], entries(3, 4), [PROSE]]
    return read_pdf(write_pdf(tmp_path_factory.mktemp("readers") / "a.pdf", pages), ocr=False)


def carried(book, request, *dungeons, made_on=RIGHT):
    corrections = pinned(book, index_of(book, *made_on), request)
    draft, outcomes = correct_book(book, index_of(book, *dungeons), [], corrections)
    if outcomes["0"]:
        assert outline(draft) == outline(correct_book(book, index_of(book, *dungeons), [], {})[0])
    return outcomes["0"] or outline(draft)


def test_an_area_is_found_by_its_heading_among_twins_under_any_name(book):
    renamed = [one | {"key": f"Room {one['key']}", "name": ""} for one in MINE]
    other = dungeon("Upper", level(*KEEP), level(*renamed, number=7))
    result = carried(book, {"action": "drop-area", "area": "mine/2"}, other)
    assert result == {"Upper": {1: "1 2 3 4", 7: "room-1 room-3 room-4"}}


def test_a_twin_is_never_taken_for_an_area_that_is_gone(book):
    assert "has no area 2" in carried(book, {"action": "drop-area", "area": "mine/2"}, RIGHT[0])


@pytest.mark.parametrize("action", [{"action": "rename-dungeon", "name": "Pit"}, {"action": "drop-dungeon"}])
def test_a_dungeon_that_is_now_joined_or_split_is_stale(book, action):
    request = action | {"dungeon": "mine"}
    assert "now has 8" in carried(book, request, dungeon("Mine", level(*KEEP, *MINE)))
    halves = dungeon("Mine", level(*MINE[:2])), dungeon("Sump", level(*MINE[2:]))
    assert "more than one" in carried(book, request, RIGHT[0], *halves)
    assert "neither" in carried(book, request, dungeon("Mine", level(*KEEP)))


def test_a_dungeon_is_found_without_its_name_or_its_last_area(book):
    request = {"action": "rename-dungeon", "dungeon": "mine", "name": "Pit"}
    other = dungeon("Mine", level(*KEEP)), dungeon("", level(*MINE[:3]))
    assert carried(book, request, *other) == {"Mine": {1: "1 2 3 4"}, "Pit": {1: "1 2 3"}}


def test_an_added_area_joins_its_neighbours_and_is_never_doubled(book):
    lacking = RIGHT[0], dungeon("Mine", level(*MINE[:2], MINE[3]))
    request = {"action": "add-area", "area": {"key": "3"}, "dungeon": "mine"}
    other = dungeon("All", level(*KEEP), level(MINE[0], MINE[3], number=5))
    assert carried(book, request, other, made_on=lacking) == {"All": {1: "1 2 3 4", 5: "1 3 4"}}
    assert "already has" in carried(book, request, *RIGHT, made_on=lacking)


def test_a_merge_that_the_reader_has_made_is_stale(book):
    request = {"action": "merge-dungeon", "dungeon": "mine", "into": "keep"}
    assert carried(book, request, *RIGHT) == {"Keep": {1: "1 2 3 4", 2: "1 2 3 4"}}
    assert "one dungeon already" in carried(book, request, dungeon("All", level(*KEEP), level(*MINE, number=2)))


def test_undoing_a_renaming_does_not_strand_the_next_entry(book):
    index = index_of(book, *RIGHT)
    requests = {"action": "rename-area", "area": "mine/4", "key": "9"}, {"action": "drop-area", "area": "9"}
    draft, _ = correct_book(book, index, [], {"1": pinned(book, index, *requests)["1"]})
    assert outline(draft)["Mine"] == {1: "1 2 3"}


@given(kept=st.lists(st.booleans(), min_size=8, max_size=8), cut=st.integers(0, 8), target=st.integers(0, 7))
def test_whatever_a_reader_makes_of_the_book_only_the_named_heading_is_touched(book, kept, cut, target):
    index = index_of(book, *RIGHT)
    place, meant = list(correct_book(book, index, [], {})[0].as_read.items())[target]
    corrections = pinned(book, index, {"action": "rename-area", "area": str(place), "name": "Changed"})
    read = [one for one, is_kept in zip(KEEP + MINE, kept, strict=True) if is_kept] or KEEP
    sites = [dungeon("", level(*part)) for part in (read[:cut], read[cut:]) if part]
    draft, outcomes = correct_book(book, index_of(book, *sites), [], corrections)
    assert [one.at for one in draft.areas if one.name == "Changed"] == ([] if outcomes["0"] else [meant.at])
    assert bool(outcomes["0"]) == all(one.at != meant.at for one in draft.areas)


@pytest.mark.parametrize(
    ("kind", "mine"),
    [
        ("entry_missing", [level(*MINE[:3])]),
        ("entry_not_printed", [level(*MINE, area("5", "Attic", 2))]),
        ("wrong_page", [level(*MINE[:3], MINE[3] | {"source_pages": [3]})]),
        ("sites_run_together", None),
        ("site_split", None),
    ],
)
def test_each_suggested_fix_gives_the_right_index_and_settles_its_dispute(book, kind, mine):
    sites = {
        "sites_run_together": [dungeon("Keep", level(*KEEP, *MINE))],
        "site_split": [RIGHT[0], dungeon("Mine", level(*MINE[:2])), dungeon("The Mine", level(*MINE[2:]))],
    }.get(kind) or [RIGHT[0], dungeon("Mine", *mine)]
    [found] = [one for one in dispute_reading(book, survey_of(*sites)) if one.kind == kind]
    row = {name: getattr(found, name) for name in (*found.__slots__, "status")}
    draft, _ = correct_book(book, index_of(book, *sites), [], {})
    assert settle_book([row], draft, {}) == [row]
    for request in fix_requests(draft, row, {"name": "Mine"} if kind == "sites_run_together" else {}):
        resolve_request(draft, request | {"file": "a.pdf", "reason": "Why"})
    assert draft.entries() == correct_book(book, index_of(book, *RIGHT), [], {})[0].entries()
    assert settle_book([row], draft, {})[0]["status"] == "corrected"
