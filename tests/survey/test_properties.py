import copy
import re
from collections import Counter

from hypothesis import assume, given
from hypothesis import strategies as st
from jsonschema import validate

from lorelake import survey as rules
from support.answers import area, census_of, dungeon, level, survey_of, within

PAGE_COUNT = 12
pages = st.lists(st.integers(-1, PAGE_COUNT + 2), min_size=1, max_size=3)
keys = st.sampled_from(["1", "5", "5.", "5-2", "4A", "4a", "Jail Area", "—", "", "area-2"])
names = st.sampled_from(["Crypt", "CRYPT!", "crypt-2", "Keep", "洞窟", "", "Dungeon 1"])
areas = st.builds(lambda key, where: area(key, "Hall", *where), keys, pages)
levels = st.builds(
    lambda found, number, maps: level(*found, number=number, map_pages=maps),
    st.lists(areas, min_size=1, max_size=4),
    st.integers(0, 3),
    pages,
)
dungeons = st.builds(lambda name, floors: dungeon(name, *floors), names, st.lists(levels, min_size=1, max_size=3))
surveys = st.builds(lambda sites: survey_of(*sites), st.lists(dungeons, max_size=3))
windows = st.lists(surveys, min_size=1, max_size=3)


def sightings(survey):
    return {
        (rules.canonical_slug(site["name"]), floor["number"], rules.canonical_slug(one["key"]), page)
        for site in survey["dungeons"]
        for floor in site["levels"]
        for one in floor["areas"]
        for page in one["source_pages"]
    }


@given(st.integers(0, 300), st.integers(1, 60))
def test_windows_hold_every_page_once(page_count, size):
    cut = rules.survey_windows(page_count, size)
    assert [page for first, last in cut for page in range(first, last + 1)] == list(range(1, page_count + 1))
    assert all(last - first + 1 == size for first, last in cut[:-1])


@given(st.text())
def test_a_slug_is_its_own_slug(text):
    slug = rules.canonical_slug(text)
    assert re.fullmatch(r"([a-z0-9]+(-[a-z0-9]+)*)?", slug)
    assert rules.canonical_slug(slug) == slug


@given(surveys)
def test_one_window_never_joins_itself(survey):
    validate(survey, rules.SURVEY_SCHEMA)
    assert rules.merge_survey_answers([survey])["dungeons"] == survey["dungeons"]
    assert rules.merge_census_answers([census_of(survey)]) == census_of(survey)


@given(windows)
def test_merging_loses_nothing_invents_nothing_and_leaves_its_input(answers):
    before = copy.deepcopy(answers)
    assert sightings(rules.merge_survey_answers(answers)) == set().union(*map(sightings, answers))
    assert answers == before


@given(windows, surveys)
def test_merging_window_by_window_equals_merging_at_once(answers, last):
    so_far = rules.merge_survey_answers(answers)
    assert rules.merge_survey_answers([so_far, last]) == rules.merge_survey_answers([*answers, last])


@given(windows)
def test_a_name_occurs_as_often_as_in_the_window_that_has_it_most(answers):
    def count(answer):
        return Counter(rules.canonical_slug(site["name"]) for site in answer["dungeons"])

    censuses = [census_of(answer) for answer in answers]
    for merged in (rules.merge_survey_answers(answers), rules.merge_census_answers(censuses)):
        for name, times in count(merged).items():
            assert times == (max if name else sum)(count(answer)[name] for answer in answers)


@given(st.lists(st.integers(1, PAGE_COUNT), min_size=1, max_size=20), st.integers(1, PAGE_COUNT))
def test_the_window_size_does_not_change_the_index(entry_pages, size):
    whole = survey_of(dungeon("Keep", level(*(area(str(n), "", page) for n, page in enumerate(sorted(entry_pages))))))
    merged = rules.merge_survey_answers([within(whole, *window) for window in rules.survey_windows(PAGE_COUNT, size)])
    assert rules.normalize_survey(merged, PAGE_COUNT) == rules.normalize_survey(whole, PAGE_COUNT)


@given(surveys)
def test_normalizing_keeps_every_area_under_a_unique_id_on_real_pages(survey):
    assume(survey["dungeons"])
    index = rules.normalize_survey(survey, PAGE_COUNT)
    found = [(site, floor, one) for site in index.dungeons for floor in site.levels for one in floor.areas]
    raw = [one for site in survey["dungeons"] for floor in site["levels"] for one in floor["areas"]]
    assert len({(site.id, floor.number, one.key) for site, floor, one in found}) == len(raw)
    for (_, floor, one), given_area in zip(found, raw, strict=True):
        assert floor.number >= 1
        assert one.key == rules.canonical_slug(one.key) != ""
        assert (one.source_label or one.key) == (given_area["key"] or one.key)
        assert list(one.source_pages) == sorted(set(given_area["source_pages"]) & set(range(1, PAGE_COUNT + 1)))
