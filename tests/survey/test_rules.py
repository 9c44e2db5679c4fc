import pydantic
import pytest

from lorelake import survey as rules
from support.answers import area, census_of, dungeon, level, survey_of


@pytest.mark.parametrize(
    ("text", "slug"),
    [("Château d'Été", "chateau-d-ete"), ("  A. Orc  Lair! ", "a-orc-lair"), ("ﬁnal ①", "final-1"), ("洞窟", "")],
)
def test_slugs(text, slug):
    assert rules.canonical_slug(text) == slug


def test_windows_hold_fifty_pages_by_default():
    assert rules.survey_windows(101) == ((1, 50), (51, 100), (101, 101))


def test_a_window_needs_a_page():
    with pytest.raises(ValueError, match="at least one page"):
        rules.survey_windows(10, 0)


def test_a_joined_area_keeps_its_first_name_and_unites_its_pages():
    first = survey_of(dungeon("Crypt", level(area("4A", "Hall", 9, 8))))
    second = survey_of(dungeon("CRYPT!", level(area("4a.", "Great Hall", 8, 11), area("5", "Pit", 11))))
    assert rules.merge_survey_answers([first, second])["dungeons"] == [
        dungeon("Crypt", level(area("4A", "Hall", 9, 8, 11), area("5", "Pit", 11)))
    ]


def test_the_nth_site_of_a_name_joins_the_nth_and_nameless_sites_never_join():
    def window(*keys):
        return survey_of(*(dungeon(name, level(area(key))) for name, key in keys))

    merged = rules.merge_survey_answers(
        [
            window(("Lair", "1"), ("Lair", "2"), ("", "3")),
            window(("Lair", "4"), ("Lair", "5"), ("Lair", "6"), ("", "7")),
        ]
    )
    keys = [[one["key"] for one in site["levels"][0]["areas"]] for site in merged["dungeons"]]
    assert keys == [["1", "4"], ["2", "5"], ["3"], ["6"], ["7"]]


def test_a_named_town_is_taken_whole_over_an_earlier_unnamed_one():
    unnamed = survey_of(town={"name": "", "description": "walled", "services": ["inn"]}, hooks=["a", "b"])
    named = survey_of(town={"name": "Ash", "description": "", "services": []}, hooks=["b", "c"], title="Barrow")
    merged = rules.merge_survey_answers([unnamed, named])
    assert (merged["town"], merged["hooks"], merged["title"]) == (named["town"], ["a", "b", "c"], "Barrow")
    assert rules.merge_survey_answers([survey_of(), unnamed])["town"] == unnamed["town"]


def test_a_printed_key_is_reserved_before_duplicates_are_renamed():
    index = rules.normalize_survey(survey_of(dungeon("???", level(area("5"), area("5"), area("5-2"), area("—")))), 1)
    assert index.dungeons[0].id == "dungeon-1"
    assert [(one.key, one.source_label) for one in index.dungeons[0].levels[0].areas] == [
        ("5", None),
        ("5-3", "5"),
        ("5-2", None),
        ("area-4", "—"),
    ]


@pytest.mark.parametrize(("given", "kept"), [([3, 1], [3, 1]), ([0, 4], [1, 2]), ([2, 2], [1, 2])])
def test_levels_are_renumbered_only_if_a_number_is_unusable(given, kept):
    raw = survey_of(dungeon("Keep", *(level(area("1"), number=number) for number in given)))
    assert [one.number for one in rules.normalize_survey(raw, 1).dungeons[0].levels] == kept


@pytest.mark.parametrize("dungeons", [[], [dungeon("Keep")], [dungeon("Keep", level())]])
def test_a_survey_with_no_area_is_refused(dungeons):
    with pytest.raises(rules.ExtractionError):
        rules.normalize_survey(survey_of(*dungeons), 1)


def test_the_index_is_frozen_and_filtering_copies_it():
    index = rules.normalize_survey(survey_of(dungeon("Keep", level(area("1", "Hall", 1, 2), map_pages=[3]))), 3)
    filtered = rules.filter_index_to_pages(index, [2]).dungeons[0].levels[0]
    assert (filtered.map_pages, filtered.areas[0].source_pages) == ((), (2,))
    assert index.dungeons[0].levels[0].areas[0].source_pages == (1, 2)
    with pytest.raises(pydantic.ValidationError):
        index.title = "Another"


def test_census_disputes_come_in_the_surveys_order():
    hall = level(area("1"), area("2"))
    raw = survey_of(dungeon("Keep", hall), dungeon("Lair", hall), dungeon("Well", hall), dungeon("洞窟", hall))
    other = survey_of(
        dungeon("Mine", hall),
        dungeon("Lair", hall),
        dungeon("Lair", hall),
        dungeon("Keep", level(area("1"), area("4A")), level(area("5"), number=2)),
    )
    assert list(map(str, rules.census_disputes(rules.normalize_survey(raw, 1), census_of(other)))) == [
        "census counts 2 levels for 'keep'; survey counts 1",
        "census keys 'keep' level 1 as '1'-'4a'; survey spans '1'-'2'",
        "census names 'lair' 2 times; survey names it 1 times",
        "survey names 'well'; census does not",
        "census names 'mine'; survey does not",
    ]
