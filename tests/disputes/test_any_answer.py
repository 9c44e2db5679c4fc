"""A model may answer anything that fits the schema."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lorelake_core.books.disputes.books import book_disputes
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.books.survey.normalize import ExtractionError, normalize_survey
from support.answers import area, dungeon, level, survey_of

keys = st.sampled_from(["0", "1", "2", "3", "3.", "4a", "6", "A", "Z", "1.2", "Room 2", "Kennel", "", "(", "洞"])
names = st.sampled_from(["Goblin Quarry", "A. Goblin Quarry", "Weir Caves", "Kennel", "洞窟", ""])
pages = st.lists(st.integers(-1, 7), max_size=2)
numbers = st.integers(-1, 2)
areas = st.builds(lambda key, name, where: area(key, name) | {"source_pages": where}, keys, names, pages)
levels = st.builds(
    lambda found, number, maps: level(*found, number=number, map_pages=maps),
    st.lists(areas, max_size=5),
    numbers,
    pages,
)
ranges = st.fixed_dictionaries({"number": numbers, "first_key": keys, "last_key": keys})


def sites(floors):
    site = st.builds(lambda name, found: dungeon(name, *found), names, st.lists(floors, min_size=1, max_size=3))
    return st.lists(site, max_size=3)


@pytest.fixture(scope="module")
def document():
    return read_pdf(Path(__file__).parents[2] / "examples" / "adventures" / "trouble-at-wickerford.pdf")


@given(surveyed=sites(levels), counted=sites(ranges))
def test_every_dispute_has_its_own_id_and_a_real_place(document, surveyed, counted):
    try:
        index = normalize_survey(survey_of(*surveyed), len(document.pages))
    except ExtractionError:
        index = None
    disputes = book_disputes(document, index, {"dungeons": counted}, [])
    assert len({dispute.identify("book") for dispute in disputes}) == len(disputes)
    for dispute in disputes:
        assert dispute.page is None or 1 <= dispute.page <= len(document.pages)
        assert dispute.dungeon_id is None or dispute.dungeon_id in [site.id for site in index.dungeons]
        assert "None" not in dispute.message.replace("None of its", "")
