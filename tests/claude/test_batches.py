import pytest

from lorelake_core.books.claude import batches
from lorelake_core.books.claude.api import Api
from lorelake_core.books.claude.journal import Journal
from lorelake_core.books.claude.options import ClaudeOptions
from support import stand_in_replies as replies
from support.lakes import refresh, rows
from support.stand_in_books import buy_for_lake, name_of, named_book, purchase, readers, write_named_book
from support.stand_in_replies import GOOD

BOOKS = [named_book("Ash"), named_book("Birch")]


def submit(journal, books=BOOKS, **terms):
    return purchase(journal, books, is_batch=True, **terms)


def collect(journal):
    batches.collect(Api(ClaudeOptions()), journal)


def test_one_run_submits_and_a_later_one_collects_at_half_price(api, lake, library):
    write_named_book(library, "Ash")
    write_named_book(library, "Birch")
    api.reply = lambda request: replies.INVALID_JSON if name_of(request) == "Birch" else GOOD
    refresh(lake, library, reader="claude", batch=True, max_usd=5)
    assert readers(lake) == {"Ash": "layout", "Birch": "layout"}
    assert "Books waiting in batches: 2" in buy_for_lake(lake, reader="claude", batch=True, max_usd=5)
    api.end_batches()
    [said] = refresh(lake).notices
    assert "batches: 2" in said and "failed: 2" in said and "not valid" in said
    assert readers(lake) == {"Ash": "claude", "Birch": "layout"}
    assert (len(api.batches), len(api.requests)) == (1, 4)
    assert rows(lake, "select sum(cost_usd) from claude_calls") == [(pytest.approx(api.billed_usd),)]


def test_the_cap_holds_for_batches(api, journal):
    api.reply = lambda request: replies.DEAREST
    assert "Books left over: 1" in submit(journal, cap_usd=0.14)
    api.end_batches()
    assert 0.07 < api.billed_usd <= 0.14


def test_batches_are_split_by_bytes(api, journal, monkeypatch):
    monkeypatch.setattr(batches, "MAX_BATCH_BYTES", 7000)
    submit(journal)
    assert [len(batch["requests"]) for batch in api.batches.values()] == [2, 2]
    api.end_batches()
    collect(journal)
    assert journal.in_force("Ash") and journal.in_force("Birch")


@pytest.mark.parametrize(
    ("failure", "sent_again"),
    [
        ("MAX_TOKENS", [((1,), 1), ((2,), 1)]),
        ("TOO_LARGE", [((1,), 1), ((2,), 1)]),
        ("REFUSED_IMAGE", [((1, 2), 0)]),
        ("WRONG_SCHEMA", [((1, 2), 2)]),
        ("OVERLOADED", [((1, 2), 2)]),
    ],
)
def test_only_what_failed_is_sent_again(api, journal, failure, sent_again):
    submit(journal)
    api.reply_in_turn(getattr(replies, failure))
    api.end_batches()
    collect(journal)
    submit(journal)
    assert [(request.pages, len(request.images)) for request in api.requests[4:]] == sent_again
    api.end_batches()
    collect(journal)
    assert journal.in_force("Ash") and journal.in_force("Birch")


def test_an_expired_batch_costs_nothing_and_is_sent_again(api, journal):
    submit(journal, budget="b")
    api.end_batches(expire=True)
    collect(journal)
    assert journal.spent_usd("b") == 0
    submit(journal)
    assert len(api.requests) == 8


@pytest.mark.parametrize("reply_to_create", [None, replies.SERVER_ERROR])
def test_results_that_the_api_no_longer_has_are_given_up(api, journal, reply_to_create):
    api.on_batch_created = lambda: reply_to_create
    submit(journal, budget="b")
    api.end_batches()
    api.batches["msgbatch_0"]["archived_at"] = api.batches["msgbatch_0"]["created_at"]
    collect(journal)
    assert not journal.in_batches()
    assert journal.spent_usd("b") >= api.billed_usd


@pytest.mark.parametrize("failure", ["SERVER_ERROR", "GATEWAY_TIMEOUT"])
def test_a_batch_that_exists_despite_an_error_is_found_and_not_bought_twice(api, journal, failure):
    api.on_batch_created = lambda: getattr(replies, failure)
    submit(journal)
    collect(journal)
    submit(journal)
    api.end_batches()
    collect(journal)
    assert len(api.batches) == 1
    assert journal.in_force("Ash") and journal.in_force("Birch")


@pytest.mark.parametrize("failure", ["SERVER_ERROR", "OVERLOADED"])
def test_a_batch_that_never_existed_is_submitted_again(api, journal, failure):
    submit(Journal(), [named_book("Cedar"), named_book("Damson")])  # another lake's, of the same size
    api.end_batches()
    api.batch_refusal = getattr(replies, failure)
    submit(journal, budget="b")
    api.batch_refusal = None
    collect(journal)
    assert journal.spent_usd("b") == 0 and not journal.in_force("Ash")
    submit(journal)
    assert len(api.batches) == 2
