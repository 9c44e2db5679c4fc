"""A dispute offers only an edit that works, and can be settled for either reading."""

import shlex

import pytest

from lorelake_core.books.corrections.books import correct_book
from lorelake_core.books.corrections.fixes import fix_requests, offered_fix
from lorelake_core.books.corrections.remedies import remedies
from lorelake_core.books.corrections.resolving import resolve_request
from lorelake_core.books.corrections.settling import settle_book
from lorelake_core.books.passages.reader import entry_texts, read_passages
from lorelake_core.dispute import Dispute
from lorelake_core.errors import InputError
from support.answers import area, dungeon, level
from support.books import NAMES, PROSE, read_pages, rooms
from support.corrections import correct, index_of, outline
from support.engine import run_steps, table
from support.lakes import rows
from support.pdfs import At, Sheet, heading, write_pdf

KEEP = dungeon("The Keep", level(*(area(str(key), NAMES[key - 1]) for key in (1, 2, 3))))
MINE = dungeon("The Mine", level(*(area(key, NAMES[place]) for place, key in enumerate("ABC"))))
BOTH = dungeon("The Keep", level(*KEEP["levels"][0]["areas"], *MINE["levels"][0]["areas"]))
PAGE = [heading("The Keep", 16), *rooms([1, 2, 3]), heading("The Mine", 16), *rooms("ABC")]
OF_MINE = {"dungeon_id": "the-mine", "level": 1}
KEEP_ALONE = {"The Keep": {1: "1 2 3"}}
TWO_SITES = KEEP_ALONE | {"The Mine": {1: "a b c"}}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return read_pages(tmp_path_factory.mktemp("fixes"), PAGE).document


@pytest.mark.parametrize(
    ("sites", "dispute", "result"),
    [
        ([KEEP], {"kind": "close_call", "line": 9}, TWO_SITES),
        ([KEEP], {"kind": "site_missing", "second_reading": "The Mine (keys A to C)"}, TWO_SITES),
        (
            [BOTH],
            {"kind": "close_call", "reading": "A to C are areas", "dungeon_id": "the-keep", "level": 1, "key": "a"},
            KEEP_ALONE,
        ),
        ([KEEP, MINE], {"kind": "list_unconfirmed", "key": "a", **OF_MINE}, KEEP_ALONE),
        ([KEEP, MINE], {"kind": "doubtful_site", "dungeon_id": "the-mine"}, KEEP_ALONE),
        ([KEEP, MINE], {"kind": "unkeyed_site", "dungeon_id": "the-mine"}, KEEP_ALONE),
        ([KEEP, MINE], {"kind": "entry_not_on_map", "key": "c", **OF_MINE}, KEEP_ALONE | {"The Mine": {1: "a b"}}),
    ],
)
def test_a_doubt_offers_the_other_reading_without_recommending_it(book, sites, dispute, result):
    found = Dispute(
        **{"checked_against": "page", "reading": "", "second_reading": "", "message": "", "page": 1} | dispute
    )
    row = {name: getattr(found, name) for name in (*found.__slots__, "status")}

    def new_draft():
        return correct_book(book, index_of(book, *sites), [], {})[0]

    assert offered_fix(row, new_draft).keys() == {"other_fix"}
    draft = new_draft()
    [request] = fix_requests(draft, row, {})
    resolve_request(draft, request | {"file": "a.pdf", "reason": "Why"})
    assert outline(draft) == result
    texts = entry_texts(read_passages(draft.book, draft.entries()), draft.entries())
    assert list(texts.values()) == [f"{one.label}. {one.name}. {PROSE}" for one in draft.areas]
    assert settle_book([row], draft, texts)[0]["status"] == "corrected"


def lake_of(tmp_path, *pages):
    run_steps(tmp_path / "own", write_pdf(tmp_path / "keep.pdf", pages))
    return tmp_path / "own"


def test_a_key_that_the_book_skips_is_offered_accept_and_a_tables_row_is_no_area(tmp_path):
    table_rows = [
        At(60 + 200 * x, 400 + 14 * key, cell) for key in range(1, 7) for x, cell in enumerate((f"{key}.", "9"))
    ]
    lake = lake_of(
        tmp_path, Sheet([[heading("The Keep", 16), *rooms([1, 2, 3, 4, 5])]], placed=table_rows), rooms([7, 8])
    )
    [gap] = table(lake, "disputes")
    assert (gap["kind"], gap["fix"], gap["other_fix"]) == ("key_gap", None, None)
    accept, by_hand = remedies(gap)
    assert "--page PAGE" in by_hand.command
    with pytest.raises(InputError, match="--heading"):
        correct(lake, "fix", gap["dispute_id"])
    correct(lake, *shlex.split(accept.command)[2:4])
    assert rows(lake, "select status from disputes") == [("accepted",)]


def test_a_missed_list_of_named_places_is_added_by_one_entry_and_undone_by_one(tmp_path):
    names = ["Alpha", "Beta", "Gamma"]
    page = [heading("Oddments", 18), *(part for name in names for part in (heading(name), f"All of {name} is quiet."))]
    lake = lake_of(tmp_path, [*page, heading("Afterword", 18), heading("Thanks"), "To all."])
    assert rows(lake, "from areas") == []
    correct(lake, "add-list", "keep.pdf", "--page", 1, "--heading", "Alpha")
    found = rows(lake, "select dungeon_id, name, text from areas order by position")
    assert found == [("oddments", name, f"{name}\nAll of {name} is quiet.") for name in names]
    correct(lake, "undo")
    assert rows(lake, "from areas") == []
