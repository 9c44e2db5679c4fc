import pytest

from lorelake_core.books.disputes.books import judge
from lorelake_core.books.survey.windows import WindowAnswer
from support.answers import area, census_of, dungeon, level, survey_of, within
from support.keyed_books import PROSE, areas_on, brief, dispute_reading, entries
from support.pdfs import Sheet, heading

ORCS = dungeon("A. Orc Lair", level(*areas_on(1, 1, 2, 3)))
CRYPT = dungeon("B. Crypt", level(*areas_on(2, 4, 5, 6)))
BOTH_AS_ONE = dungeon("A. Orc Lair", level(*areas_on(1, 1, 2, 3), *areas_on(2, 4, 5, 6)))


@pytest.fixture
def lairs(printed):
    return printed([heading("A. Orc Lair", 16), *entries(1, 2, 3)], [heading("B. Crypt", 16), *entries(4, 5, 6)])


@pytest.fixture
def one_site(printed):
    return printed(entries(1, 2, 3), entries(4, 5, 6))


def test_a_level_that_spans_two_windows_is_not_disputed(one_site):
    assert dispute_reading(one_site, survey_of(BOTH_AS_ONE), window_pages=1) == []


@pytest.mark.parametrize("name", ["Orc Lair", "THE ORC LAIR", "Lair A: Orc Lair", "The first cave"])
def test_a_site_may_be_named_differently(lairs, name):
    assert dispute_reading(lairs, survey_of(ORCS, CRYPT), survey_of(ORCS | {"name": name}, CRYPT)) == []


def test_names_with_no_latin_letters_are_compared(lairs):
    cave, tomb = ORCS | {"name": "洞窟"}, CRYPT | {"name": "Склеп"}
    census = survey_of(dungeon("Склеп", level(*areas_on(2, 5))), cave)
    disputes = dispute_reading(lairs, survey_of(cave, tomb), census)
    assert [(one.kind, one.dungeon_id, one.key) for one in disputes] == [
        ("key_range", "dungeon-2", key) for key in "46"
    ]


def test_a_site_that_its_name_could_not_join_across_windows_is_reported(one_site):
    disputes = dispute_reading(one_site, survey_of(BOTH_AS_ONE | {"name": "洞窟"}), window_pages=1)
    assert brief(disputes) == [("site_split", "4", 2, "undecided")]


def test_two_lairs_of_one_name_with_their_own_letters_are_not_a_split(one_site):
    assert dispute_reading(one_site, survey_of(ORCS, CRYPT | {"name": "B. Orc Lair"})) == []


@pytest.mark.parametrize(("last", "key"), [([], "6"), ([area("6", "", 2), area("7", "", 2)], "7")])
def test_a_census_that_stops_short_or_counts_from_the_map_is_explained(lairs, last, key):
    census = survey_of(ORCS, dungeon("Crypt", level(*areas_on(2, 4, 5), *last)))
    (dispute,) = dispute_reading(lairs, survey_of(ORCS, CRYPT), census)
    assert (dispute.kind, dispute.key, dispute.status) == ("key_range", key, "explained")


def test_a_key_that_may_be_on_a_page_without_text_stays_open(printed):
    document = printed(entries(1, 2, 3), Sheet(pictures=[(50, 50, 550, 750)]))
    census = survey_of(dungeon("Orc Lair", level(*areas_on(1, 1, 2, 3), *areas_on(2, 4, 5))))
    assert brief(dispute_reading(document, survey_of(ORCS), census)) == [("key_range", "5", 1, "undecided")]


def test_a_fault_that_both_checks_find_is_one_dispute(lairs):
    survey = survey_of(ORCS, dungeon("B. Crypt", level(*areas_on(2, 4, 5))))
    assert brief(dispute_reading(lairs, survey, survey_of(ORCS, CRYPT))) == [("entry_missing", "6", 2, "overturned")]


def test_lairs_read_as_one_are_overturned_by_the_printed_heading(lairs):
    disputes = dispute_reading(lairs, survey_of(BOTH_AS_ONE), survey_of(ORCS, CRYPT))
    assert brief(one for one in disputes if one.status == "open") == [("sites_run_together", "4", 2, "overturned")]


def test_a_census_that_runs_lairs_together_is_explained(lairs):
    disputes = dispute_reading(lairs, survey_of(ORCS, CRYPT), survey_of(BOTH_AS_ONE))
    assert [(one.kind, one.status) for one in disputes] == [
        ("key_range", "explained"),
        ("site_not_in_census", "explained"),
    ]


def test_a_split_that_no_heading_supports_stays_open(one_site):
    disputes = dispute_reading(one_site, survey_of(ORCS, CRYPT), survey_of(BOTH_AS_ONE))
    assert ("site_not_in_census", None, 2, "undecided") in brief(disputes)


@pytest.mark.parametrize(("town", "verdict"), [("", "undecided"), ("Ashby", "upheld")])
def test_a_printed_list_that_only_the_census_has_is_open_unless_it_is_the_town(printed, town, verdict):
    document = printed(entries(1, 2, 3), [heading("Ashby", 16), *entries(1, 2)])
    survey = survey_of(ORCS, town={"name": town, "description": "", "services": []})
    census = survey_of(ORCS, dungeon("Ashby", level(*areas_on(2, 1, 2))))
    assert brief(dispute_reading(document, survey, census)) == [("site_missing", None, 2, verdict)]


def test_a_site_that_the_census_invented_is_explained(printed):
    census = survey_of(ORCS, dungeon("Standing Stones", level(area("A", "", 2), area("C", "", 2))))
    (dispute,) = dispute_reading(printed(entries(1, 2, 3), [PROSE]), survey_of(ORCS), census)
    assert (dispute.kind, dispute.status) == ("site_missing", "explained")


def test_printed_headings_settle_the_count_of_levels(printed):
    document = printed(entries(1, 2, 3), [heading("The Undercroft", 14), *entries(4, 5, 6)])
    two = survey_of(dungeon("A. Orc Lair", *ORCS["levels"], level(*areas_on(2, 4, 5, 6), number=2)))
    assert brief(dispute_reading(document, two, survey_of(BOTH_AS_ONE))) == [("level_count", None, 1, "upheld")]
    assert brief(dispute_reading(document, survey_of(BOTH_AS_ONE), two)) == [("level_count", None, 1, "undecided")]


@pytest.mark.parametrize("halved", ["survey", "census"])
def test_the_two_readings_may_be_cut_into_different_windows(one_site, halved):
    answers = [
        WindowAnswer("claude", reading, *window, shape(within(survey_of(BOTH_AS_ONE), *window)))
        for reading, shape in (("survey", dict), ("census", census_of))
        for window in ([(2, 2), (1, 1)] if reading == halved else [(1, 2)])
    ]
    assert judge(one_site, answers).disputes == []
