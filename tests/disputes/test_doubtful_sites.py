"""A site's confidence, from the layout reader's evidence to `dungeons` and `disputes`."""

from dataclasses import replace

import pytest
from typer.testing import CliRunner

from lorelake._cli import app
from lorelake_assets.steps.books import layout_answers
from lorelake_core.books.disputes.books import judge
from lorelake_core.books.disputes.layout_doubts import upheld_if_ruled_out
from lorelake_core.books.disputes.placing import page_dispute
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.books.layout.explain import WeighedList
from lorelake_core.books.survey.windows import WindowAnswer
from support.answers import area, dungeon, level, survey_of
from support.corrections import column, correct
from support.engine import run_steps, table
from support.keyed_books import PROSE
from support.pdfs import heading, write_pdf

SITES = {
    "The Keep": {"1": "Gate", "2": "Kennel", "4": "Chapel", "6": "Larder"},
    "The Mine": {"1": "Shaft", "2": "Gallery", "3": "Sump"},
}


def answers(*confidences):
    """A layout reading of the book, one site to a page, with these confidences."""
    dungeons, entries = [], []
    for page, ((site, rooms), confidence) in enumerate(zip(SITES.items(), confidences, strict=True), start=1):
        dungeons.append(dungeon(site, level(*(area(key, name, page) for key, name in rooms.items()))))
        entry = {"page": page, "box": [0, 0, 1, 1], "text": PROSE, "confidence": confidence}
        entries.extend(entry | {"key": key, "name": name} for key, name in rooms.items())
    survey = WindowAnswer("layout", "survey", 1, 2, survey_of(*dungeons), {"entries": entries, "lists": []})
    return [survey, replace(survey, reading="census", answer={"dungeons": []}, evidence={"grounds": []})]


@pytest.fixture
def book(tmp_path):
    pages = [
        [heading(site, 18), *(part for key, name in rooms.items() for part in (heading(f"{key}. {name}"), PROSE))]
        for site, rooms in SITES.items()
    ]
    (tmp_path / "library").mkdir()
    return write_pdf(tmp_path / "library/keep.pdf", pages)


@pytest.fixture
def lake(book, tmp_path, monkeypatch):
    monkeypatch.setattr(layout_answers, "read_layout", lambda *_: answers(0.3, 0.9))
    run_steps(tmp_path / "lake", book.parent)
    return tmp_path / "lake"


def confidences(lake):
    return dict(column(lake, "dungeons", "dungeon_id", "confidence"))


@pytest.mark.parametrize(
    ("keep", "mine", "expected"),
    [
        (0.5, 0.9, [("the-keep", "key_gap")] * 2),
        (None, None, [("the-keep", "key_gap")] * 2),
        (0.49, 0.9, [("the-keep", "doubtful_site")]),
        (0.9, 0.0, [("the-keep", "key_gap")] * 2 + [("the-mine", "doubtful_site")]),
    ],
)
def test_a_doubtful_site_has_one_open_dispute_and_the_others_keep_theirs(book, keep, mine, expected):
    judged = judge(read_pdf(book), answers(keep, mine))
    assert [(one.dungeon_id, one.kind) for one in judged.disputes] == expected
    assert len(judged.open_messages) == len(expected)


def test_the_dispute_says_where_to_look_and_keeps_its_id_when_the_confidence_moves(book):
    (one,), (other,) = (judge(read_pdf(book), answers(keep, 0.9)).disputes for keep in (0.1, 0.4))
    assert one.message.startswith("The Keep (4 areas) may not be a real site, or may not be whole. Check on page 1 ")
    assert one.identify("book") == other.identify("book")


@pytest.mark.parametrize(
    ("action", "status", "left"),
    [("accept", "accepted", {"the-keep": 0.3, "the-mine": 0.9}), ("fix", "corrected", {"the-mine": 0.9})],
)
def test_the_site_is_accepted_or_dropped(lake, action, status, left):
    assert confidences(lake) == {"the-keep": 0.3, "the-mine": 0.9}
    (dispute,) = table(lake, "disputes")
    correct(lake, action, dispute["dispute_id"])
    assert column(lake, "disputes", "kind", "status") == [("doubtful_site", status)]
    assert confidences(lake) == left


@pytest.mark.slow
def test_show_gives_the_confidence(lake):
    assert "3 areas · confidence 0.90" in CliRunner().invoke(app, ["show", "the-mine", "--lake", str(lake)]).output


@pytest.mark.slow
def test_a_site_that_a_correction_makes_has_no_confidence_and_a_merged_one_the_lowest(lake):
    correct(lake, "split-dungeon", "keep.pdf", "Sump", "--name", "Depths")
    correct(lake, "rename-dungeon", "keep.pdf", "keep", "--name", "Fort")
    assert confidences(lake) == {"fort": 0.3, "the-mine": 0.9, "depths": None}
    assert column(lake, "disputes", "dungeon_id", "status") == [("fort", "open")]
    correct(lake, "merge-dungeon", "keep.pdf", "fort", "--into", "mine")
    assert confidences(lake) == {"the-mine": 0.3, "depths": None}
    assert column(lake, "disputes", "status") == ["corrected"]


@pytest.mark.parametrize(("scores", "status"), [([-6], "explained"), ([-6, -2], "open"), ([], "open")])
def test_a_site_of_the_census_is_settled_only_if_every_list_on_its_page_is_ruled_out(scores, status):
    missing = page_dispute(2, "site_missing", "census", ("no such site", "a site (keys 1 to 4)"), "Check it.")
    lists = [WeighedList(1, 2, ["1", "2"], "1. Rope", score, {}, False, False) for score in scores]
    assert upheld_if_ruled_out(missing, lists).status == status
