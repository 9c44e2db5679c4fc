"""The audits of a lake that both readers filled."""

import pytest

import lorelake
from support.answers import census_of, dungeon, level, survey_of
from support.keyed_books import areas_on, entries
from support.lakes import command, rows
from support.pdfs import heading, write_pdf
from support.stand_in import StandIn

pytestmark = pytest.mark.slow

KEEP = dungeon("The Keep", level(*areas_on(1, 1, 2), *areas_on(2, 3, 4)))


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    """Claude reads two books: one rightly, and one without a room and a whole site. The layout reader alone reads a
    third, whose keys skip a number and are interrupted by a tale.
    """
    root = tmp_path_factory.mktemp("audits")
    for folder in ("paid", "free"):
        (root / folder).mkdir()
    keep = [[heading("The Keep", 16), *entries(1, 2)], entries(3, 4)]
    write_pdf(root / "paid/right.pdf", keep)
    write_pdf(root / "paid/wrong.pdf", [keep[0], entries(3, 4, 5), [heading("The Mine", 16), *entries(1, 2, 3, 4)]])
    tale = [heading("A Tale", 12), "Long ago a king lost his hat."]
    write_pdf(root / "free/gap.pdf", [[heading("The Well", 16), *entries(1, 2, 3)], tale, entries(5, 6, 7)])
    with StandIn() as api:
        api.answer = lambda request: survey_of(KEEP) if request.reading == "survey" else census_of(survey_of(KEEP))
        for arguments in ([root / "free"], [root / "paid", "--reader", "claude", "--max-usd", 5]):
            done = command("run", *arguments, "--lake", root / "lake", "--workers", 1, **api.environment)
            assert done.returncode == 0, done.stderr
    return root / "lake"


def audit(lake, name, *columns):
    return lorelake.open(lake).audit(name).select(columns).rows()


def test_disputes_are_counted_by_kind(lake):
    assert audit(lake, "kinds", "kind", "checked_against", "open_disputes", "overturned") == [
        ("entry_missing", "page", 1, 1),
        ("key_gap", "page", 1, 0),
        ("site_missing", "layout", 1, 0),
    ]


def test_a_proven_fault_ranks_before_a_doubt(lake):
    assert audit(lake, "worst", "file", "reader", "open_disputes", "pages_to_check") == [
        ("wrong.pdf", "claude", 2, [2, 3]),
        ("gap.pdf", "layout", 1, [1]),
    ]


def test_only_books_whose_two_readers_differ_are_listed(lake):
    assert audit(lake, "readers", "file", "layout_dungeons", "claude_dungeons", "only_layout", "only_claude") == [
        ("wrong.pdf", 2, 1, "5 (page 2), 1 (page 3), 2 (page 3), 3 (page 3), 4 (page 3)", None)
    ]


def test_uncovered_pages_inside_a_key_come_first(lake):
    assert audit(lake, "uncovered", "file", "first_page", "last_page", "inside_dungeon", "opening") == [
        ("gap.pdf", 2, 2, "the-well", "A Tale"),
        ("wrong.pdf", 3, 3, None, "The Mine"),
    ]


def test_claudes_areas_have_boxes_and_text_from_the_page(lake):
    query = "select key, box, text from areas join sources s using (source_id) where s.name = 'wrong.pdf' order by key"
    found = rows(lake, query)
    assert [(key, len(box)) for key, box, _ in found] == [(key, 4) for key in "1234"]
    assert found[-1][2].startswith("4. Chapel.")
