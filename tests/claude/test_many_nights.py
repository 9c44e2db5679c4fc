"""Every failure of the API, mixed over many nights on a real lake. The stand-in keeps the true bill."""

import json
import random
from collections import Counter
from contextlib import suppress
from datetime import UTC, timedelta

import pytest

from lorelake_assets.steps.claude import paid
from lorelake_core.errors import ProviderError
from support import stand_in_replies as replies
from support.lakes import refresh, rows
from support.stand_in import KEY, OTHER_KEY
from support.stand_in_books import buy_for_lake, name_of, readers, write_named_book
from support.stand_in_replies import DEAREST, GOOD, Refusal, Reply

pytestmark = pytest.mark.slow

NAMES = ("Ash", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel")
CAP_USD = 0.6
LEAST_BAD_NIGHTS, MOST_BAD_NIGHTS = 15, 60
REFUSALS = [*(each for each in vars(replies).values() if isinstance(each, Refusal)), replies.rate_limit(3600)]
MESSAGES = [each for each in vars(replies).values() if isinstance(each, Reply)]
ONLY_IN_STREAMS = [
    *(reply for reply in MESSAGES if reply.break_off or reply.status != 200),
    *(Reply(break_off=how, is_dearest=True) for how in ("error", "end", "drop")),
    replies.CAPTIVE_PORTAL,
]
FAILURES = [*REFUSALS, *(reply for reply in MESSAGES if reply not in ONLY_IN_STREAMS), *ONLY_IN_STREAMS]
AMBIGUOUS = [replies.GATEWAY_TIMEOUT, replies.SERVER_ERROR, replies.CAPTIVE_PORTAL]


class KilledError(OSError):
    """From here on, the run can store nothing."""


class Weather:
    """Chooses how the API behaves in each run. Every failure has its turn before any comes by chance."""

    def __init__(self, api, seed, monkeypatch):
        self.api, self.random, self.monkeypatch = api, random.Random(seed), monkeypatch
        self.unused, self.save = self.random.sample(FAILURES, len(FAILURES)), paid._save
        self.calm()

    def calm(self):
        api = self.api
        api.reply = lambda request: GOOD
        api.batch_refusal, api.results_sent, api.listing_delay = None, None, timedelta()
        api.on_get, api.on_batch_created = lambda route: None, lambda: None
        self.monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        self.monkeypatch.setattr(paid, "_save", self.save)

    def worsen(self):
        self.calm()
        api, pick, chance = self.api, self.random.choice, lambda share: self.random.random() < share
        outage = pick(FAILURES) if chance(0.15) else None
        dice = random.Random(self.random.random())  # its own, since threads throw it in no fixed order
        api.reply = lambda request: self.reply(request, outage, dice)
        api.inference_geo, api.listing_delay = pick(["us", "us", "global"]), timedelta(hours=pick([0, 3]))
        api.batch_refusal = pick([*REFUSALS, *AMBIGUOUS]) if chance(0.15) else None
        api.on_batch_created = lambda: pick(AMBIGUOUS) if chance(0.5) else None
        api.on_get = lambda route: pick([*AMBIGUOUS, replies.OVERLOADED, replies.BAD_KEY]) if chance(0.05) else None
        api.results_sent = 1 if chance(0.2) else None
        if chance(0.25):
            self.monkeypatch.setenv("ANTHROPIC_API_KEY", OTHER_KEY)
        if chance(0.15):
            self.kill_after(self.random.randrange(6))
        if chance(0.7):
            api.end_batches(expire=chance(0.1))
        if api.batches and chance(0.05):
            batch = pick(list(api.batches.values()))
            api.end_batches()  # only a batch that has ended can be deleted
            batch["workspace"] = None

    def reply(self, request, outage, dice):
        possible = [each for each in FAILURES if request.body.get("stream") or each not in ONLY_IN_STREAMS]
        if outage in possible:
            return outage
        if dice.random() < (0.15 if self.unused else 0.5):
            return DEAREST
        with self.api.lock:
            failure = next((each for each in self.unused if each in possible), None) or dice.choice(possible)
            self.unused = [each for each in self.unused if each is not failure]
        return failure

    def kill_after(self, save_count):
        saves = iter(range(save_count))

        def save(store, events):
            if next(saves, None) is None:
                raise KilledError
            self.save(store, events)

        self.monkeypatch.setattr(paid, "_save", save)


def pages_of(request):
    return {(name_of(request), request.reading, page) for page in request.pages}


def assert_nothing_was_bought_twice(api, lake):
    stored = rows(
        lake,
        "select parse_filename(book, true), reading, unnest(range(first_page, last_page + 1)), happened_at "
        "from claude_calls where event = 'answered'",
    )
    in_hand_since = {tuple(page): stored_at.replace(tzinfo=UTC) for *page, stored_at in stored}
    assert len(in_hand_since) == len(stored)
    # An answer in a batch is as good as stored, from the moment that the batch is made.
    for batch in api.batches.values():
        for request in batch["requests"].values():
            if request.is_answered and batch["workspace"]:
                in_hand_since |= {page: min(request.received_at, in_hand_since[page]) for page in pages_of(request)}
    assert [page for one in api.requests for page in pages_of(one) if one.received_at > in_hand_since[page]] == []


@pytest.mark.parametrize("seed", [1])
def test_the_cap_holds_nothing_is_bought_twice_and_every_book_is_finished(api, lake, library, clock, monkeypatch, seed):
    for name in NAMES:
        write_named_book(library, name, keys=range(1, 13))
    refresh(lake, library)
    (lake / "lorelake.toml").write_text(
        f'reader = "claude"\nmax_usd = {CAP_USD}\nwindow_pages = 2\npaths = [{json.dumps(str(library))}]'
    )
    weather, first_evening = Weather(api, seed, monkeypatch), api.now()

    for night in range(MOST_BAD_NIGHTS):
        if night >= LEAST_BAD_NIGHTS and not weather.unused:
            break
        for _ in range(2):
            weather.worsen()
            with suppress(ProviderError, KilledError):
                buy_for_lake(
                    lake, batch=weather.random.random() < 0.4, claude={"concurrency": weather.random.choice([1, 4])}
                )
            clock.wait(hours=1)
        clock.wait(hours=22)

    weather.calm()
    api.end_batches()
    for key in (OTHER_KEY, KEY, OTHER_KEY, KEY, KEY):  # each workspace has batches to hand over
        monkeypatch.setenv("ANTHROPIC_API_KEY", key)
        with suppress(ProviderError):  # a batch of the bad nights may stop one more run
            buy_for_lake(lake)
        clock.wait(days=1)
    # Only a book whose own pages failed in three runs may need --retry.
    blamed = rows(
        lake,
        "select book from claude_calls where event in ('invalid', 'rejected') "
        "group by book having count(distinct run_id) >= 3",
    )
    refresh(lake, retry=True, named_paths=tuple(str(library / book) for (book,) in blamed) or (str(library / "none"),))

    assert readers(lake) == dict.fromkeys(NAMES, "claude")
    assert_nothing_was_bought_twice(api, lake)
    bills = Counter()
    for request in api.requests:
        bills[(request.received_at - first_evening).days] += request.billed_usd
    assert CAP_USD / 2 < max(bills.values()) <= CAP_USD
    assert api.batches and not weather.unused
