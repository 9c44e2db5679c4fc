import json
import time
from dataclasses import replace

import pytest

from lorelake_core.books.claude.journal import MAX_FAILED_RUNS, now
from lorelake_core.books.survey.requests import ImagePart
from lorelake_core.errors import InputError
from support import stand_in_replies as replies
from support.stand_in_books import collect_all, name_of, named_book, purchase
from support.stand_in_replies import GOOD, Reply

RETRIED = {
    "STREAM_ENDS": "broken",
    "CONNECTION_DROPS": "broken",
    "SERVER_ERROR": "broken",
    "INVALID_JSON": "invalid",
    "WRONG_SCHEMA": "invalid",
    "SCHEMA_NOT_ENFORCED": "invalid",
}


def endings(journal):
    return [call.event for call in journal.calls() if call.event != "wanted"]


def areas(journal, name="Ash"):
    surveys = [call.answer for call in journal.in_force(name).answers if call.reading == "survey"]
    return [area for survey in surveys for area in survey["dungeons"][0]["levels"][0]["areas"]]


def test_a_window_gets_a_survey_and_an_independent_census(api, journal):
    purchase(journal, [named_book("Ash", 3)], window_pages=2)
    assert [(request.reading, request.pages, len(request.images)) for request in api.requests] == [
        ("survey", (1, 2), 2),
        ("census", (1, 2), 2),
        ("survey", (3,), 1),
        ("census", (3,), 1),
    ]
    survey, census = (request.body for request in api.requests[:2])
    assert survey["messages"] == census["messages"] and survey["system"] != census["system"]
    assert set(survey) == {"model", "max_tokens", "system", "messages", "output_config", "stream"}
    assert (survey["model"], survey["output_config"]["effort"]) == ("claude-sonnet-5-6", "medium")
    assert sum(call.cost_usd for call in journal.calls()) == pytest.approx(api.billed_usd)


@pytest.mark.parametrize(("failure", "ending"), RETRIED.items())
def test_one_bad_reply_is_tried_again(api, journal, failure, ending):
    api.reply_in_turn(getattr(replies, failure))
    purchase(journal, [named_book("Ash")])
    assert endings(journal) == [ending, "answered", "answered"]


@pytest.mark.parametrize("failure", RETRIED)
def test_bad_replies_are_bounded_never_stored_and_spare_other_books(api, journal, failure):
    api.reply = lambda request: getattr(replies, failure) if name_of(request) == "Ash" else GOOD
    said = purchase(journal, [named_book("Ash"), named_book("Birch")], budget="b")
    assert [name_of(request) for request in api.requests] == ["Ash"] * 3 + ["Birch"] * 2
    assert not journal.latest("Ash").answers and journal.in_force("Birch")
    assert "Claude could not read Ash" in said
    assert journal.spent_usd("b") >= api.billed_usd - 1e-9


@pytest.mark.parametrize("text", ["[]", "null", "", '{"dungeons": NaN}', "[" * 20_000], ids=lambda text: text[:20])
def test_json_of_any_shape_is_only_invalid(api, journal, text):
    api.reply_in_turn(Reply(lambda answer: text))
    purchase(journal, [named_book("Ash")])
    assert endings(journal) == ["invalid", "answered", "answered"]


def test_an_absurd_page_number_is_invalid(api, journal):
    api.reply_in_turn(Reply(lambda answer: json.dumps(answer).replace("[1]", f"[{10**20}]")))
    purchase(journal, [named_book("Ash")])
    assert endings(journal)[0] == "invalid"


def test_an_enum_in_another_case_is_mended_for_free(api, journal):
    api.reply_in_turn(replies.ENUM_DRIFT)
    purchase(journal, [named_book("Ash")])
    assert [area["kind"] for area in areas(journal)] == ["room", "room"]
    assert len(api.requests) == 2


@pytest.mark.parametrize("failure", ["MAX_TOKENS", "CONTEXT_EXCEEDED", "TOO_LARGE", "PROMPT_TOO_LONG"])
def test_too_much_splits_the_window(api, journal, failure):
    api.reply = lambda request: getattr(replies, failure) if len(request.pages) > 2 else GOOD
    purchase(journal, [named_book("Ash", 5)])
    surveys = [request.pages for request in api.requests if request.reading == "survey"]
    assert surveys == [(1, 2, 3, 4, 5), (1, 2, 3), (1, 2), (3,), (4, 5)]
    assert [area["key"] for area in areas(journal)] == list("12345")


def test_a_window_that_was_cut_off_is_not_paid_for_again(api, journal):
    api.reply_in_turn(replies.MAX_TOKENS, replies.rate_limit(3600))
    purchase(journal, [named_book("Ash")])
    api.requests.clear()
    purchase(journal, [named_book("Ash")])
    assert [request.pages for request in api.requests if request.reading == "survey"] == [(1,), (2,)]


@pytest.mark.parametrize("is_batch", [False, True])
def test_windows_are_sized_by_pictures_and_bytes(api, journal, monkeypatch, is_batch):
    purchase(journal, [named_book("Ash", 101)], window_pages=200, is_batch=is_batch)
    assert [len(request.images) for request in api.requests] == [51, 50, 51, 50]
    api.requests.clear()
    monkeypatch.setattr("lorelake_core.books.claude.provider.MAX_REQUEST_BYTES", 300_000)
    heavy = ImagePart(named_book("Ash").parts(1, 1)[1].data + bytes(100_000))
    purchase(journal, [named_book("Birch", 4, heavy)], is_batch=is_batch)
    assert [request.pages for request in api.requests] == [(1, 2), (3, 4)] * 2


@pytest.mark.parametrize("failure", ["REFUSED_IMAGE", "MODEL_REFUSAL"])
def test_refused_pictures_are_retried_as_text(api, journal, failure):
    api.reply = lambda request: getattr(replies, failure) if request.images else GOOD
    purchase(journal, [named_book("Ash")])
    assert [len(request.images) for request in api.requests] == [2, 0, 2, 0]
    assert len(areas(journal)) == 2


@pytest.mark.parametrize("failure", ["MODEL_REFUSAL", "REFUSED_IMAGE", "MAX_TOKENS", "INVALID_JSON"])
def test_a_book_that_keeps_failing_is_not_sent_until_redo(api, journal, failure):
    api.reply = lambda request: getattr(replies, failure)
    for _ in range(MAX_FAILED_RUNS):
        api.requests.clear()
        said = purchase(journal, [named_book("Ash")])
        assert api.requests
    assert "only with --retry" in said
    api.requests.clear()
    api.reply_in_turn()
    purchase(journal, [named_book("Ash")])
    assert not api.requests
    purchase(journal, [named_book("Ash")], redo_before=now())
    assert journal.in_force("Ash")


def test_a_rate_limit_is_waited_out(api, journal):
    times, script = [], iter([replies.rate_limit(0.3), replies.OVERLOADED])
    api.reply = lambda request: times.append(time.monotonic()) or next(script, GOOD)
    purchase(journal, [named_book("Ash")])
    assert endings(journal) == ["busy", "busy", "answered", "answered"]
    assert times[1] - times[0] >= 0.3


@pytest.mark.parametrize(("failure", "attempts"), [(replies.OVERLOADED, 5), (replies.rate_limit(3600), 1)])
def test_a_busy_api_ends_the_buying_and_is_not_held_against_the_book(api, journal, failure, attempts):
    books = [named_book("Ash"), named_book("Birch")]
    api.reply = lambda request: GOOD if len(api.requests) == 1 else failure
    for _ in range(MAX_FAILED_RUNS):
        assert "Books left over: 2" in purchase(journal, books)
    assert len(api.requests) == 1 + attempts * MAX_FAILED_RUNS
    api.requests.clear()
    api.reply_in_turn()
    purchase(journal, books)
    assert [(name_of(request), request.reading) for request in api.requests] == [
        ("Ash", "census"),
        ("Birch", "survey"),
        ("Birch", "census"),
    ]


def test_an_api_that_cannot_be_reached_costs_nothing(api, journal):
    api.__exit__()
    assert "could not be reached" in purchase(journal, [named_book("Ash")], budget="b")
    assert journal.spent_usd("b") == 0


@pytest.mark.parametrize("is_batch", [False, True])
@pytest.mark.parametrize(
    ("thought", "efforts"), [("LONG_THOUGHT", ["medium", "medium"]), ("LONGER_THOUGHT", ["medium", "medium", "low"])]
)
def test_long_thinking_gets_more_room_and_then_less_effort(api, journal, thought, efforts, is_batch):
    api.reply = lambda request: getattr(replies, thought) if request.reading == "census" else GOOD
    for _ in efforts:
        purchase(journal, [named_book("Ash", 8)], is_batch=is_batch)
        collect_all(api, journal)
    censuses = [request for request in api.requests if request.reading == "census"]
    assert [(len(one.pages), one.body["output_config"]["effort"]) for one in censuses] == [(8, e) for e in efforts]
    assert censuses[1].body["max_tokens"] > 3 * censuses[0].body["max_tokens"]
    assert journal.in_force("Ash")


def test_thinking_that_leaves_room_for_half_an_answer_does_not_halve_the_window(api, journal):
    api.reply = lambda request: Reply(thinking_tokens=9180 if request.reading == "survey" else 0)
    purchase(journal, [named_book("Ash")])
    assert endings(journal) == ["cut_off", "answered", "answered"]


def test_endless_thinking_is_paid_for_five_times_at_most(api, journal):
    api.reply = lambda request: replies.ENDLESS_THOUGHT
    for _ in range(MAX_FAILED_RUNS + 1):
        purchase(journal, [named_book("Ash", 8)])
    assert len(api.requests) == 5 and journal.latest("Ash").is_given_up


def test_more_room_is_counted_against_the_cap(api, journal):
    api.reply = lambda request: replies.LONG_THOUGHT
    assert "The cap has too little left" in purchase(journal, [named_book("Ash")], cap_usd=0.25)
    assert 0 < api.billed_usd <= 0.25


def test_a_drive_that_keeps_going_away_is_not_the_books_fault(api, journal):
    def away(first, last):
        raise InputError("Ash.pdf cannot be read")

    for _ in range(MAX_FAILED_RUNS):
        assert "cannot be read" in purchase(journal, [replace(named_book("Ash"), parts=away)])
    purchase(journal, [named_book("Ash")])
    assert journal.latest("Ash").is_complete
