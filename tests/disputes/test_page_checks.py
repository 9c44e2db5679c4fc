import pytest

from lorelake_core.books.disputes.books import judge
from lorelake_core.books.layout.reader import read_layout
from support.answers import area, dungeon, level, survey_of
from support.books import NAMES, rooms
from support.keyed_books import PROSE, areas_on, brief, dispute_reading, entries, map_labels
from support.pdfs import Sheet, heading, run_in


def keep(*areas, **options):
    return survey_of(dungeon("The Keep", level(*areas, **options)))


@pytest.fixture(params=["{}.", "({})", "Room {}:", "#{} -"])
def book(request, printed):
    return printed(entries(1, 2, 3, form=request.param), entries(4, 5, 6, form=request.param), [PROSE])


def test_a_right_reading_is_quiet(book):
    assert dispute_reading(book, keep(*areas_on(1, 1, 2, 3), *areas_on(2, 4, 5, 6))) == []


@pytest.mark.parametrize("dropped", [(1, 2), (3, 4), (5, 6)])
def test_printed_entries_that_both_readings_lack_are_found(book, dropped):
    areas = [one for one in areas_on(1, 1, 2, 3) + areas_on(2, 4, 5, 6) if int(one["key"]) not in dropped]
    assert brief(dispute_reading(book, keep(*areas))) == [
        ("entry_missing", str(number), 1 + (number > 3), "overturned") for number in dropped
    ]


def test_an_invented_entry_is_overturned(book):
    survey = keep(*areas_on(1, 1, 2, 3), area("3a", "Hall of Owls", 1), *areas_on(2, 4, 5, 6))
    assert brief(dispute_reading(book, survey)) == [("entry_not_printed", "3a", 1, "overturned")]


@pytest.mark.parametrize("name", ["Kennel", ""])
def test_a_wrong_page_is_put_right(book, name):
    survey = keep(*areas_on(1, 1), area("2", name, 3), *areas_on(1, 3), *areas_on(2, 4, 5, 6))
    (dispute,) = dispute_reading(book, survey)
    assert (dispute.kind, dispute.key, dispute.reading, dispute.second_reading) == (
        "wrong_page",
        "2",
        "page 3",
        "page 1",
    )


def test_a_name_in_the_models_own_words_is_no_fault(printed):
    survey = keep(area("1", "Way in"), area("Room 2", "Dog house"), area("3.", "Weapons"))
    assert dispute_reading(printed(entries(1, 2, 3)), survey) == []


def test_a_skipped_key_gives_one_dispute_that_names_every_witness(printed):
    page = Sheet([[*entries(1, 2, 4, 5), "A chute drops to area 3."]], placed=map_labels(1, 2, 3, 4, 5))
    (dispute,) = dispute_reading(printed(page), keep(*areas_on(1, 1, 2, 4, 5)))
    assert (dispute.kind, dispute.dungeon_id, dispute.key, dispute.status) == ("key_gap", "the-keep", "3", "open")
    assert dispute.message == (
        "The Keep: the keys jump from 2 to 4 on page 1; no entry was found for 3, "
        'though page 1 refers to "area 3" and the map on page 1 shows 3.'
    )


@pytest.mark.parametrize(
    "keys", [["G", "H", "J"], ["101", "102", "201", "202"], ["0101", "0104", "0107"], ["1", "2a", "3"]]
)
def test_an_authors_own_numbering_is_no_gap(printed, keys):
    document = printed([run_in(f"{key}. Cell.", PROSE) for key in keys])
    assert dispute_reading(document, keep(*(area(key, "Cell") for key in keys))) == []


def test_a_key_on_another_level_is_no_gap(printed):
    survey = survey_of(dungeon("The Keep", level(*areas_on(1, 1, 2, 4)), level(*areas_on(1, 3, 5), number=2)))
    assert dispute_reading(printed(entries(1, 2, 3, 4, 5)), survey) == []


@pytest.mark.parametrize(
    ("page", "verdict"),
    [
        (Sheet([entries(1, 2, 3)], placed=map_labels(1, 2, 3, 4, 30)), "upheld"),
        ([*entries(1, 2, 3), "See room 4, and room 30."], "undecided"),
    ],
)
def test_a_key_after_the_last_entry_is_believed_and_a_stray_number_is_not(printed, page, verdict):
    disputes = dispute_reading(printed(page), keep(*areas_on(1, 1, 2, 3)))
    assert brief(disputes) == [("key_without_entry", "4", 1, verdict)]


def test_a_longer_table_in_the_same_style_is_not_more_rooms(printed):
    table = [run_in(f"{number}. Bats.", "They flee.") for number in range(1, 7)]
    document = printed([*entries(1, 2, 3), heading("Encounters"), *table])
    assert dispute_reading(document, keep(*areas_on(1, 1, 2, 3))) == []


def test_a_site_made_of_map_letters_gets_one_dispute(printed):
    document = printed(Sheet([[PROSE]], placed=map_labels("A", "B", "C")))
    disputes = dispute_reading(document, keep(area("A", "Huts"), area("B", "Pens"), area("C", "Well")))
    assert brief(disputes) == [("level_not_printed", None, 1, "undecided")]


def test_a_page_that_is_only_a_picture_proves_nothing_absent(printed):
    document = printed(entries(1, 2, 3), Sheet(pictures=[(50, 50, 550, 750)]))
    assert dispute_reading(document, keep(*areas_on(1, 1, 2, 3), *areas_on(2, 4, 5))) == []


def test_keys_that_restart_show_two_sites_even_if_the_census_missed_it(printed):
    disputes = dispute_reading(
        printed(entries(1, 2), [heading("The Mine"), *entries(1, 2, 3)]),
        keep(*areas_on(1, 1, 2), *areas_on(2, 1, 2, 3)),
    )
    assert brief(disputes) == [("sites_run_together", "1-2", 2, "overturned")]


def test_a_short_name_inside_a_longer_word_is_not_printed(printed):
    document = printed([*entries(1, 2, 3), "The wounded go to the hospital."])
    disputes = dispute_reading(document, keep(*areas_on(1, 1, 2, 3), area("4", "Pit")))
    assert brief(disputes) == [("entry_not_printed", "4", 1, "overturned")]


ROMAN = ["I", "II", "III", "IV", "V", "VI"]


def test_roman_keys_read_rightly_are_quiet(printed):
    document = printed([heading("The Keep", 18), *rooms(ROMAN)])
    judged = judge(document, read_layout(document))
    assert [one.source_label for one in judged.index.dungeons[0].levels[0].areas] == ROMAN
    assert judged.disputes == []


@pytest.mark.parametrize("dropped", ["I", "IV", "V"])
def test_a_missed_roman_key_is_found(printed, dropped):
    survey = keep(*(area(key, name, 1) for key, name in zip(ROMAN, NAMES, strict=False) if key != dropped))
    disputes = dispute_reading(printed(rooms(ROMAN)), survey)
    assert brief(disputes) == [("entry_missing", dropped.lower(), 1, "overturned")]


def test_hexes_need_not_count_by_ones(printed):
    hexes = ["0102", "0104", "0304", "0305"]
    survey = keep(*(area(key, name, 1) for key, name in zip(hexes, NAMES, strict=False)))
    assert dispute_reading(printed(rooms(hexes)), survey) == []
