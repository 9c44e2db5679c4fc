import dataclasses

import pytest

from lorelake_core.books.census.reader import read_census
from lorelake_core.books.disputes.books import book_disputes
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.books.layout.explain import WeighedList
from lorelake_core.books.survey.normalize import normalize_survey
from lorelake_core.books.survey.windows import WindowAnswer
from support.answers import area, dungeon, level, survey_of
from support.keyed_books import PROSE, areas_on, brief, entries, map_labels
from support.pdfs import Sheet, heading, run_in, write_pdf

KEEP = dungeon("The Keep", level(*areas_on(1, 1, 2, 3)))
QUESTS = [run_in(f"{number}. Errand.", "The mayor pays ten gold for the return of her hat.") for number in (1, 2, 3)]
RULES = ["Roll three dice for each ability, and add your level to the total when you attack."] * 12


def dispute_layout(document, *dungeons, lists=()):
    """The disputes about these dungeons, had the layout reader found them."""
    survey, window = survey_of(*dungeons), (1, len(document.pages))
    (census,) = read_census(document, [window])
    evidence = {"lists": [dataclasses.asdict(weighed) for weighed in lists]}
    index = normalize_survey(survey, window[1]) if dungeons else None
    answers = [WindowAnswer("layout", "survey", *window, survey, evidence), census]
    return book_disputes(document, index, census.answer, answers)


def close_call(page, opening, is_taken):
    return WeighedList(
        first_page=page,
        last_page=page,
        keys=["1", "2", "3"],
        opening=opening,
        score=0,
        reasons={},
        is_taken=is_taken,
        is_close_call=True,
    )


def test_unread_pages_are_listed_with_the_remedy(tmp_path):
    scan = Sheet(pictures=[(20, 20, 590, 770)])
    other_scan = Sheet(pictures=[(40, 60, 560, 700)])
    path = write_pdf(tmp_path / "scan.pdf", [entries(1, 2, 3), scan, other_scan, RULES])
    (dispute,) = dispute_layout(read_pdf(path, ocr=False), KEEP)
    assert (dispute.kind, dispute.page, dispute.second_reading) == ("pages_unread", 2, "pages 2 to 3")
    assert "tesseract" in dispute.message


def test_a_rule_book_is_quiet_even_about_a_close_call(printed):
    document = printed([*QUESTS, *RULES], RULES)
    assert dispute_layout(document, lists=[close_call(1, "1. Errand.", is_taken=False)]) == []


def test_an_adventure_that_gave_no_area_says_where_its_rooms_are(printed):
    document = printed(RULES[:3], [PROSE] * 5)
    assert brief(dispute_layout(document)) == [("rooms_without_areas", None, 2, "undecided")]


def test_one_page_about_rooms_beside_the_key_is_an_introduction_but_two_are_doubted(printed):
    assert dispute_layout(printed(entries(1, 2, 3), [PROSE] * 5), KEEP) == []
    document = printed(entries(1, 2, 3), [PROSE] * 5, [f"Beyond: {PROSE}"] * 4)
    assert brief(dispute_layout(document, KEEP)) == [("rooms_without_areas", None, 2, "undecided")]


@pytest.mark.parametrize(("labels", "verdict"), [((), "undecided"), ((1, 2, 3), "upheld")])
def test_a_list_that_was_only_just_taken_is_settled_by_a_map(printed, labels, verdict):
    document = printed(Sheet([entries(1, 2, 3)], placed=map_labels(*labels)))
    disputes = dispute_layout(document, KEEP, lists=[close_call(1, "1. Gate.", is_taken=True)])
    assert brief(disputes) == [("close_call", "1", 1, verdict)]


@pytest.mark.parametrize(
    ("second_page", "opening", "verdict"),
    [(entries(1, 2, 3), "1. Gate.", "undecided"), (QUESTS, "1. Errand.", "upheld")],
)
def test_a_list_that_was_only_just_left_out_is_open_if_it_reads_like_rooms(printed, second_page, opening, verdict):
    document = printed(entries(1, 2, 3), [heading("Elsewhere", 16), *second_page])
    disputes = dispute_layout(document, KEEP, lists=[close_call(2, opening, is_taken=False)])
    assert brief(disputes) == [("close_call", None, 2, verdict)]


def test_quests_taken_for_a_site_are_doubted(printed):
    errands = dungeon("Errands", level(*(area(key, "Errand", 2) for key in "123")))
    disputes = dispute_layout(printed(entries(1, 2, 3), QUESTS), KEEP, errands)
    assert brief(disputes) == [("list_unconfirmed", "1", 2, "undecided")]


def test_a_mapped_site_that_the_reader_missed_is_found_by_the_census(printed):
    mine = Sheet([[heading("The Mine", 16), *entries(1, 2, 3, 4)]], placed=map_labels(1, 2, 3, 4))
    (dispute,) = dispute_layout(printed(entries(1, 2, 3), mine), KEEP)
    assert (dispute.kind, dispute.page, dispute.second_reading) == ("site_missing", 2, "The Mine (keys 1 to 4)")


@pytest.mark.parametrize(
    ("taken", "text", "doubts"),
    [
        (["Library", "Kitchen", "Attic"], PROSE, []),
        (["Library", "Attic"], PROSE, ['others in the same style were left out: "Kitchen"']),
        (["Manor", "Library", "Kitchen", "Attic"], PROSE, ["they are not all set in one style"]),
        (["Library", "Kitchen", "Attic"], RULES[0], ["most of their entries say nothing of rooms"]),
    ],
)
def test_a_site_with_no_keys_is_held_to_its_headings(printed, taken, text, doubts):
    rooms = [part for name in ["Library", "Kitchen", "Attic"] for part in (heading(name), text)]
    manor = dungeon("The Manor", level(*(area(name, name) for name in taken)))
    disputes = dispute_layout(printed([heading("Manor", 18), *rooms]), manor)
    assert [(one.kind, one.second_reading) for one in disputes] == [("unkeyed_site", doubt) for doubt in doubts]


def test_the_letters_that_head_a_books_lairs_are_not_a_missing_site(printed):
    pages = [[heading(f"{letter}. Lair", 16), PROSE, *entries(1, 2, 3)] for letter in "ABC"]
    pages[0].append("Tracks lead to cave B, and on to cave C.")
    lairs = [dungeon(f"Lair {page}", level(*areas_on(page, 1, 2, 3))) for page in (1, 2, 3)]
    assert brief(dispute_layout(printed(*pages), *lairs)) == [("site_missing", None, 1, "upheld")]


def test_a_key_sequence_alone_is_believed_in_a_book_that_gave_no_area(printed):
    document = printed(RULES * 3, [heading("The Mine", 16), *entries(1, 2, 3)], RULES * 3)
    assert ("site_missing", None, 2, "undecided") in brief(dispute_layout(document))


def test_a_one_room_lair_among_keyed_sites_is_not_doubted(printed):
    document = printed([*entries(1, 2, 3), run_in("8. Old Barrow:", PROSE)])
    assert dispute_layout(document, KEEP, dungeon("Old Barrow", level(area("Old Barrow", "Old Barrow")))) == []
