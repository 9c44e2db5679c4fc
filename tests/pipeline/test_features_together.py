"""Where corrections, Claude, upgrades and missing drives meet, no row is lost and nothing is bought in vain."""

import pymupdf
import pytest

from lorelake import _correct
from lorelake_assets.launch.refreshing import refresh_lake
from lorelake_assets.steps.books import pages
from lorelake_assets.steps.pipeline import PAGES_STEP
from lorelake_warehouse.store import Store
from support.engine import RunRecord, run_steps, states, table
from support.stand_in import StandIn
from support.stand_in_books import buy_for_lake, names_sent, write_named_book

pytestmark = pytest.mark.slow

KEYS_WITH_A_GAP = (1, 2, 3, 5, 6, 7)


@pytest.fixture
def api(monkeypatch):
    with StandIn() as stand_in:
        for name, value in stand_in.environment.items():
            monkeypatch.setenv(name, value)
        yield stand_in


def run(lake, buckets=None, **settings):
    record = RunRecord()
    refresh_lake(Store(lake), {"workers": 1, **settings}, record, buckets)
    return record


def accept_disputes(lake):
    for dispute in table(lake, "disputes"):
        if dispute["status"] == "open":
            _correct.accept(Store(lake), dispute["dispute_id"], "The book skips it")


def upgrade_the_page_reader(monkeypatch):
    monkeypatch.setitem(vars(PAGES_STEP), "code_versions", {"module": "a later version"})


def test_only_the_chosen_buckets_are_sent(api, library, lake):
    for name in ("Alpha", "Beta", "Gamma", "Delta"):
        write_named_book(library, name)
    run_steps(lake, library)
    buckets = {source["name"].removesuffix(".pdf"): source["source_id"][0] for source in table(lake, "sources")}
    run(lake, [buckets["Alpha"]], reader="claude", max_usd=5)
    assert set(names_sent(api)) == {name for name, bucket in buckets.items() if bucket == buckets["Alpha"]}


def test_highlighting_a_book_whose_disputes_are_accepted_does_not_send_it(api, library, lake):
    book = write_named_book(library, "Alpha", KEYS_WITH_A_GAP)
    run_steps(lake, library)
    accept_disputes(lake)
    with pymupdf.open(stream=book.read_bytes()) as pdf:
        page = pdf[0]
        page.add_highlight_annot((70, 70, 200, 90))
        pdf.save(book)
    run(lake, reader="auto", max_usd=5)
    assert api.requests == []
    assert {dispute["status"] for dispute in table(lake, "disputes")} == {"accepted"}


def test_nights_with_the_drive_away_do_not_count_against_its_books(api, library, lake, tmp_path):
    write_named_book(library, "Alpha")
    run_steps(lake, library)
    library.rename(tmp_path / "away")
    for _ in range(3):
        run_steps(lake)
        buy_for_lake(lake, reader="claude", max_usd=5)
    (tmp_path / "away").rename(library)
    run_steps(lake)
    buy_for_lake(lake, reader="claude", max_usd=5)
    assert set(names_sent(api)) == {"Alpha"}


def test_retry_reaches_a_broken_book_and_holds_no_other_back(api, library, lake):
    write_named_book(library, "Alpha")
    (library / "broken.pdf").write_bytes(b"not a book")
    run_steps(lake, library)
    assert run(lake, reader="claude", max_usd=5, retry=True).read["pages"] == 1
    assert set(names_sent(api)) == {"Alpha"}


def test_a_night_with_claude_and_no_cap_sends_nothing_and_refreshes_the_rest(api, library, lake):
    write_named_book(library, "Alpha")
    run_steps(lake, library)
    write_named_book(library, "Beta")
    assert any("--max-usd" in notice for notice in run(lake, reader="claude").notices)
    assert (api.requests, states(lake)) == ([], {"Alpha.pdf": "ok", "Beta.pdf": "ok"})


def test_a_correction_after_a_run_with_flags_leaves_every_book_whole(library, lake):
    write_named_book(library, "Alpha", KEYS_WITH_A_GAP)
    write_named_book(library, "Beta")
    run_steps(lake, library, window_pages=20)
    accept_disputes(lake)
    assert states(lake) == {"Alpha.pdf": "ok", "Beta.pdf": "ok"}


def test_an_upgrade_while_the_drive_is_away_leaves_its_books_whole(library, lake, tmp_path, monkeypatch):
    write_named_book(library, "Alpha")
    run_steps(lake, library)
    library.rename(tmp_path / "away")
    upgrade_the_page_reader(monkeypatch)
    assert run_steps(lake).read["pages"] == 0
    assert states(lake) == {"Alpha.pdf": "ok"}


def test_a_book_that_newer_code_fails_on_keeps_its_rows_and_is_tried_once(library, lake, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("a new fault")

    write_named_book(library, "Alpha")
    run_steps(lake, library)
    areas = table(lake, "areas")
    upgrade_the_page_reader(monkeypatch)
    monkeypatch.setattr(pages, "read_pdf", fail)
    assert "a new fault" in "".join(run_steps(lake).notices)
    assert (states(lake), table(lake, "areas")) == ({"Alpha.pdf": "ok"}, areas)
    assert [run_steps(lake, retry=is_asked).read["pages"] for is_asked in (False, True)] == [0, 1]
