from datetime import timedelta

import pytest

from lorelake_core.books.claude import batches, collecting
from lorelake_core.books.claude.api import Api
from lorelake_core.books.claude.journal import Journal, now
from lorelake_core.books.claude.options import ClaudeOptions
from support import stand_in_replies as replies
from support.lakes import refresh, rows
from support.stand_in import KEY, OTHER_KEY
from support.stand_in_books import buy_for_lake, collect_all, name_of, named_book, purchase, readers, write_named_book
from support.stand_in_replies import GOOD

BOOKS = [named_book("Ash"), named_book("Birch")]


def submit(journal, books=BOOKS, **terms):
    return purchase(journal, books, is_batch=True, **terms)


def collect(journal):
    return collecting.collect(Api(ClaudeOptions()), journal)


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
def test_results_that_the_api_no_longer_has_are_given_up(api, journal, clock, reply_to_create):
    api.on_batch_created = lambda: reply_to_create
    submit(journal, budget="b")
    api.end_batches()
    api.batches["msgbatch_0"]["archived_at"] = api.batches["msgbatch_0"]["created_at"]
    clock.wait(days=29)
    collect(journal)
    assert not journal.in_batches()
    assert journal.spent_usd("b") >= api.billed_usd


@pytest.mark.parametrize("failure", ["SERVER_ERROR", "GATEWAY_TIMEOUT", "CAPTIVE_PORTAL"])
def test_a_batch_that_may_exist_is_counted_and_waited_for_though_it_is_not_listed(api, journal, clock, failure):
    api.on_batch_created = lambda: getattr(replies, failure)
    api.listing_delay = timedelta(hours=1)
    assert "may exist" in submit(journal, budget="b").partition("error:")[2]
    collect_all(api, journal)
    assert journal.spent_usd("b") > api.billed_usd > 0
    submit(journal)
    clock.wait(hours=1)
    collect(journal)
    assert len(api.batches) == 1
    assert journal.in_force("Ash") and journal.in_force("Birch")
    assert journal.spent_usd("b") == pytest.approx(api.billed_usd)


def test_a_batch_that_is_never_listed_is_submitted_again_after_the_wait(api, journal, clock):
    submit(Journal(), [named_book("Cedar"), named_book("Damson")])  # another lake's, of the same size
    api.batch_refusal = replies.GATEWAY_TIMEOUT
    submit(journal)
    api.batch_refusal = None
    for hours, batch_count in ((5, 1), (2, 2)):
        clock.wait(hours=hours)
        collect_all(api, journal)
        submit(journal)
        assert len(api.batches) == batch_count


@pytest.mark.parametrize("failure", ["OVERLOADED", "OWN_LIMIT", "UNHEARD_OF"])
def test_a_batch_that_was_turned_away_is_free_and_is_submitted_again_at_once(api, journal, failure):
    api.batch_refusal = refusal = getattr(replies, failure)
    assert refusal.message in submit(journal, budget="b").partition("error:")[2]
    api.batch_refusal = None
    assert journal.spent_usd("b") == 0
    submit(journal)
    assert len(api.batches) == 1


@pytest.mark.parametrize(
    ("reply_to_create", "names_workspace"), [(None, True), (None, False), (replies.GATEWAY_TIMEOUT, True)]
)
def test_another_workspaces_key_closes_nothing(api, journal, clock, monkeypatch, reply_to_create, names_workspace):
    api.on_batch_created, api.names_workspace = lambda: reply_to_create, names_workspace
    submit(journal)
    monkeypatch.setenv("ANTHROPIC_API_KEY", OTHER_KEY)
    clock.wait(days=28)
    assert len(collect_all(api, journal).unreachable) == 4
    submit(journal)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    collect(journal)
    assert len(api.requests) == 4 and journal.in_force("Ash") and journal.in_force("Birch")


def test_a_batch_out_of_reach_is_bought_again_by_redo_or_once_its_results_have_expired(
    api, journal, clock, monkeypatch
):
    submit(journal)
    monkeypatch.setenv("ANTHROPIC_API_KEY", OTHER_KEY)
    unreachable = {call.call_id for call in collect_all(api, journal).unreachable}
    purchase(journal, BOOKS[:1], redo_before=now(), unreachable_calls=unreachable)
    clock.wait(days=31)
    collect(journal)
    purchase(journal, BOOKS)
    assert [name_of(request) for request in api.requests[4:]] == ["Ash", "Ash", "Birch", "Birch"]


def test_a_deleted_batch_is_sent_again(api, journal):
    submit(journal, budget="b")
    api.batches["msgbatch_0"]["workspace"] = None
    collect_all(api, journal)
    assert not journal.in_batches() and journal.spent_usd("b") >= api.billed_usd


@pytest.mark.parametrize("failure", ["SERVER_ERROR", "NOT_FOUND", "CAPTIVE_PORTAL", None])
def test_results_that_do_not_arrive_whole_are_asked_for_again(api, journal, failure):
    submit(journal, BOOKS[:1])
    submit(journal)
    api.results_sent = None if failure else 1
    api.on_get = lambda route: failure and route[1:] == ["msgbatch_0", "results"] and getattr(replies, failure)
    assert collect_all(api, journal).errors
    assert not failure or journal.in_force("Birch")
    submit(journal)
    api.on_get, api.results_sent = lambda route: None, None
    collect(journal)
    assert len(api.requests) == 4 and journal.in_force("Ash") and journal.in_force("Birch")


@pytest.mark.parametrize("failure", ["OWN_LIMIT", "ON_HOLD", "UNHEARD_OF", "SERVER_ERROR", "INVALID_JSON"])
def test_books_that_fail_alike_in_batches_keep_their_pictures_and_are_not_given_up(api, journal, failure):
    books = [*BOOKS, named_book("Cedar")]
    api.reply = lambda request: getattr(replies, failure)
    for _ in range(3):
        submit(journal, books)
        assert collect_all(api, journal).alike
    submit(journal, books)
    assert [len(request.images) for request in api.requests[18:]] == [2] * 6
