import random
import threading
import time

import pytest

from lorelake_core.books.claude.costs import estimate
from lorelake_core.books.claude.journal import Journal, Round, now
from lorelake_core.books.claude.options import ClaudeOptions
from support import stand_in_replies as replies
from support.stand_in_books import collect_all, name_of, named_book, names_sent, purchase
from support.stand_in_replies import DEAREST, GOOD, Reply

BOOKS = [named_book(f"Book{number}") for number in range(10)]
ONE_DEAREST_BOOK_USD = estimate(BOOKS[0].pages, Round(1, 2).windows_left(50), ClaudeOptions(), False).most_usd


@pytest.mark.parametrize("cap_usd", [0.15, 0.4, 0.7, 1.3])
def test_the_cap_holds_with_requests_in_flight_and_failing(api, journal, cap_usd):
    generator = random.Random(cap_usd)
    broken = [Reply(break_off=how, is_dearest=True) for how in ("error", "end", "drop")]
    choices = [DEAREST, DEAREST, GOOD, replies.MAX_TOKENS, Reply(lambda answer: "{", is_dearest=True), *broken]
    api.reply = lambda request: time.sleep(0.02) or generator.choice(choices)
    said = purchase(journal, BOOKS, cap_usd, concurrency=8, budget="b")
    assert 0 < api.billed_usd <= journal.spent_usd("b") + 1e-9 <= cap_usd
    assert journal.spent_usd("b") > cap_usd - ONE_DEAREST_BOOK_USD
    assert "The cap has too little left" in said


@pytest.mark.parametrize("is_batch", [False, True])
def test_inference_kept_in_the_us_is_reserved_and_recorded_at_its_price(api, journal, is_batch):
    api.inference_geo, api.reply = "us", lambda request: DEAREST
    most_usd = estimate(BOOKS[0].pages, Round(1, 2).windows_left(50), ClaudeOptions(), is_batch).most_usd
    purchase(journal, BOOKS[:1], most_usd, is_batch=is_batch, budget="b")
    collect_all(api, journal)
    assert journal.in_force("Book0") and api.billed_usd <= most_usd
    assert journal.spent_usd("b") == pytest.approx(api.billed_usd)

    cap_usd, api.billed_usd = 0.999 * api.billed_usd, 0
    purchase(Journal(), BOOKS[:1], cap_usd, is_batch=is_batch, concurrency=2)
    api.end_batches()
    assert 0 < api.billed_usd <= cap_usd


def test_a_cap_of_nothing_sends_nothing(api, journal):
    assert "Books left over: 10" in purchase(journal, BOOKS, 0)
    assert not api.paths


def test_the_upper_estimate_is_enough_for_the_dearest_replies(api, journal):
    api.reply = lambda request: DEAREST
    purchase(journal, BOOKS[:1], ONE_DEAREST_BOOK_USD, concurrency=4)
    assert journal.in_force("Book0")
    assert 0.8 * ONE_DEAREST_BOOK_USD < api.billed_usd <= ONE_DEAREST_BOOK_USD


def test_requests_run_together_within_the_limit(api, journal):
    three = threading.Barrier(3, timeout=20)

    def reply(request):
        three.wait()
        time.sleep(0.05)
        return GOOD

    api.reply = reply
    purchase(journal, BOOKS[:3], concurrency=3)
    assert (api.peak_in_flight, len(api.requests)) == (3, 6)


def test_a_tight_cap_finishes_books_in_order(api):
    api.reply = lambda request: DEAREST
    for _ in range(8):
        journal = Journal()
        purchase(journal, BOOKS, 2 * ONE_DEAREST_BOOK_USD, concurrency=16)
        assert journal.in_force("Book0") and journal.in_force("Book1")
    assert names_sent(api) == ["Book0", "Book1"]


def test_books_left_over_go_first(api, journal):
    api.reply = lambda request: DEAREST
    purchase(journal, BOOKS[5:7], ONE_DEAREST_BOOK_USD, concurrency=4)
    purchase(journal, BOOKS, ONE_DEAREST_BOOK_USD, concurrency=4)
    assert [name_of(request) for request in api.requests] == ["Book5", "Book5", "Book6", "Book6"]


def test_repeating_an_interrupted_redo_buys_only_the_rest(api, journal):
    purchase(journal, BOOKS[:2])
    api.reply_in_turn(GOOD, GOOD, GOOD, replies.rate_limit(3600))
    purchase(journal, BOOKS[:2], redo_before=now())
    assert [journal.in_force(name).number for name in ("Book0", "Book1")] == [2, 1]
    api.requests.clear()
    purchase(journal, BOOKS[:2], redo_before=now())
    assert [(name_of(request), request.reading) for request in api.requests] == [("Book1", "census")]


def test_nothing_more_is_bought_once_answers_cannot_be_stored(api):
    def save(events):
        if events[0].event == "answered":
            raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        purchase(Journal(save=save), BOOKS)
    assert len(api.requests) == 1
