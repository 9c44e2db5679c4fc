import pytest

import lorelake
from lorelake._report.build import build_report
from lorelake._report.library import _COST, _dollars, _on_one_scale
from lorelake_warehouse.store import Store
from support.lakes import refresh
from support.stand_in import StandIn
from support.stand_in_books import write_named_book


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Made before the browser starts, whose event loop would be in Dagster's way."""
    folder = tmp_path_factory.mktemp("paid")
    (folder / "in").mkdir()
    write_named_book(folder / "in", "Ash")
    write_named_book(folder / "in", "Birch")
    with StandIn() as api, pytest.MonkeyPatch.context() as patch:
        for name, value in (api.environment | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}).items():
            patch.setenv(name, value)
        refresh(folder / "lake", folder / "in", reader="claude", max_usd=5)
    build_report(Store(folder / "lake"), folder / "out", workers=1)
    return folder


def test_the_cost_chart_agrees_with_the_audit(folder, tab):
    costs = lorelake.open(folder / "lake").audit("cost")["cost_usd"]
    tab.goto((folder / "out" / "index.html").as_uri())
    chart = tab.locator(".chart", has_text="Cost")
    assert chart.locator("strong").text_content() == f"${costs.sum():.2f} on 2 books"
    assert chart.get_by_role("img", name="Books: 2 read by Claude").count() == 1
    assert chart.get_by_role("img", name="for answers").count() == 2


def test_a_long_tail_of_books_becomes_one_bar():
    rows = [(f"Book {number}", {"answered": 1.0, "failed": 0.25}, None) for number in range(15)]
    *first, rest = _on_one_scale(rows, "other book", _COST, _dollars)
    assert [bar.total for bar in first] == ["$1.25"] * 5
    assert (rest.label, rest.total) == ("10 other books", "$12.50")
    assert [(part.start, part.length) for part in rest.parts] == [(0, 80), (80, 20)]
