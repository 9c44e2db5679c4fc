"""Faults of the account, the service and the network, which are never a book's."""

import pytest

from lorelake_core.books.claude.journal import MAX_FAILED_RUNS, MAX_FAILED_RUNS_IN_ALL, Event, Journal, new_id
from support import stand_in_replies as replies
from support.stand_in_books import name_of, named_book, names_sent, purchase
from support.stand_in_replies import GOOD

BOOKS = [named_book(name) for name in ("Ash", "Birch", "Cedar", "Damson", "Elm")]


def error_of(said):
    return said.partition("error: ")[2]


def is_finished(journal, books=BOOKS):
    return all(journal.in_force(book.name) for book in books)


@pytest.mark.parametrize(
    ("failure", "remedy"),
    [
        ("BAD_KEY", "ANTHROPIC_API_KEY"),
        ("NOT_FOUND", "model"),
        *((name, "spending limit") for name in ("SPEND_LIMIT", "NO_CREDIT", "OWN_LIMIT", "WORKSPACE_LIMIT")),
        *((name, "Console") for name in ("ORGANIZATION_DISABLED", "ON_HOLD")),
        ("GEO_REQUIRED", "default inference geo"),
        ("ENCRYPTION_KEY_DISABLED", "encryption key"),
    ],
)
def test_a_fault_of_the_account_stops_at_once(api, journal, failure, remedy):
    api.reply = lambda request: getattr(replies, failure)
    assert remedy in error_of(purchase(journal, BOOKS))
    assert len(api.requests) == 1


def test_a_rate_limit_that_names_the_organization_is_still_waited_out(api, journal):
    api.reply_in_turn(replies.Refusal(429, "rate_limit_error", "Your organization sent too many tokens."))
    assert not error_of(purchase(journal, BOOKS[:1])) and is_finished(journal, BOOKS[:1])


@pytest.mark.parametrize(
    "failure",
    [
        "OWN_LIMIT",
        "UNHEARD_OF",
        "PROXY_WANTS_LOGIN",
        "SERVER_ERROR",
        "ERROR_EVENT",
        "CONNECTION_DROPS",
        "CAPTIVE_PORTAL",
    ],
)
def test_a_lone_book_outlasts_any_outage_and_keeps_its_pictures(api, journal, failure):
    api.reply = lambda request: getattr(replies, failure)
    for _ in range(MAX_FAILED_RUNS):
        assert error_of(purchase(journal, BOOKS[:1]))
    api.reply_in_turn()
    assert not error_of(purchase(journal, BOOKS[:1]))
    assert [call.has_images for call in journal.in_force("Ash").answers] == [True, True]


@pytest.mark.parametrize(
    ("failure", "cause"), [("SERVER_ERROR", "500"), ("UNHEARD_OF", "moon"), ("MODEL_REFUSAL", "refused")]
)
def test_three_books_failing_alike_stop_the_run_and_none_is_given_up(api, journal, failure, cause):
    api.reply = lambda request: getattr(replies, failure)
    assert cause in error_of(purchase(journal, BOOKS))
    assert names_sent(api) == ["Ash", "Birch", "Cedar"]
    for _ in range(MAX_FAILED_RUNS - 1):
        assert "alike" in error_of(purchase(journal, BOOKS[:3]))
    api.reply_in_turn()
    purchase(journal, BOOKS)
    assert is_finished(journal)


def test_failures_with_finished_books_between_them_stop_nothing(api, journal):
    api.reply = lambda request: GOOD if name_of(request) in ("Birch", "Damson") else replies.MODEL_REFUSAL
    assert not error_of(purchase(journal, BOOKS))


def test_bad_books_that_stop_each_run_go_last_and_are_given_up_in_the_end(api, journal):
    api.reply = lambda request: GOOD if name_of(request) in ("Damson", "Elm") else replies.MODEL_REFUSAL
    for _ in range(2):
        purchase(journal, BOOKS)
    assert is_finished(journal, BOOKS[3:])
    for _ in range(MAX_FAILED_RUNS_IN_ALL - 2):
        assert error_of(purchase(journal, BOOKS))
    assert purchase(journal, BOOKS) == ""


@pytest.mark.parametrize("failure", ["ERROR_EVENT", "CONNECTION_DROPS", "GATEWAY_GIVES_UP"])
def test_lost_replies_are_counted_and_only_three_more_are_risked(api, journal, failure):
    api.reply = lambda request: getattr(replies, failure)
    assert "keep being lost" in error_of(purchase(journal, BOOKS, concurrency=4, budget="b"))
    assert 4 <= len(api.requests) <= 4 + 3
    assert journal.spent_usd("b") >= api.billed_usd > 0


def test_an_overload_inside_a_stream_is_a_529_and_holds_no_money_if_it_came_before_any_output(api, journal):
    api.reply_in_turn(replies.EARLY_ERROR_EVENT, replies.EARLY_ERROR_EVENT)
    assert not error_of(purchase(journal, BOOKS[:1], budget="b"))
    assert [call.error for call in journal.latest("Ash").events("busy")] == ["The API answered 529: Overloaded."] * 2
    assert journal.spent_usd("b") == pytest.approx(api.billed_usd)


@pytest.mark.parametrize(
    ("event", "error", "comes_back"),
    [
        ("rejected", "The API answered 400: You have reached your specified API usage limits.", True),
        ("image_refused", "The API answered 400: You have reached your specified API usage limits.", True),
        ("rejected", "The API answered 400: Not now.", True),
        ("broken", "The API answered 500: Internal server error.", True),
        ("broken", "The reply broke off (APIStatusError: overloaded_error).", True),
        ("rejected", "The reply was cut off.", True),
        ("rejected", "The API answered 413: Request exceeds the maximum size.", False),
        ("rejected", "The model refused the pages.", False),
        ("invalid", "The answer was not valid: Expecting value", False),
    ],
)
def test_a_book_that_an_earlier_version_wrongly_gave_up_comes_back(api, event, error, comes_back):
    book = {"fingerprint": "Ash", "book": "Ash", "page_count": 2, "round": 1, "budget": "b"}
    window = {"reading": "survey", "first_page": 1, "last_page": 2}
    journal = Journal(Event(event=event, error=error, run_id=new_id(), **book, **window) for _ in range(3))
    purchase(journal, BOOKS[:1])
    assert [len(request.images) for request in api.requests] == ([2, 2] if comes_back else [])
