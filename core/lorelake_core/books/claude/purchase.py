"""The spending cap and the bookkeeping of one purchase, whether it is streamed or batched."""

import math
import operator
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lorelake_core.books.claude.alike import excuse, failing_alike
from lorelake_core.books.claude.costs import Attempt
from lorelake_core.books.claude.journal import Event, Journal
from lorelake_core.books.claude.orders import Order, Terms
from lorelake_core.books.claude.outcomes import OUTSIDE_FAULTS
from lorelake_core.books.survey.requests import build_window_request
from lorelake_core.books.survey.windows import Window
from lorelake_core.errors import ProviderError


class CapReachedError(Exception):
    def __init__(self, needed_usd: float) -> None:
        super().__init__(needed_usd)
        self.needed_usd = needed_usd


class Budget:
    """A spending cap. Each request reserves its highest possible cost before it is sent, and settles afterwards."""

    def __init__(self, cap_usd: float, spent_usd: float) -> None:
        self.left_usd = cap_usd - spent_usd
        self._in_flight = 0
        # Serves waiters one at a time, or smaller requests for later books would keep slipping past.
        self._turn = threading.Lock()
        self._settled = threading.Condition()

    def reserve(self, most_usd: float) -> None:
        """Set money aside, waiting for requests in flight if need be. Raises CapReachedError if it cannot fit."""
        with self._turn, self._settled:
            self._settled.wait_for(lambda: most_usd <= self.left_usd or not self._in_flight)
            if most_usd > self.left_usd:
                raise CapReachedError(most_usd)
            self.left_usd -= most_usd
            self._in_flight += 1

    def settle(self, most_usd: float, spent_usd: float) -> None:
        with self._settled:
            self.left_usd += most_usd - spent_usd
            self._in_flight -= 1
            self._settled.notify_all()


class Receipt(NamedTuple):
    messages: list[str]
    error: ProviderError | None  # why the buying stopped early, unless that was the cap


class Purchase:
    def __init__(self, journal: Journal, terms: Terms, cap_usd: float, on_done: Callable[[Order], None]) -> None:
        self.journal = journal
        self.terms = terms
        self.on_done = on_done
        self.budget = Budget(cap_usd, journal.spent_usd(terms.budget))
        self.failures: dict[str, tuple[Order, str]] = {}  # by fingerprint
        self.needed_usd: float | None = None  # the reservation of the first request that the cap refused
        self.interruption: str | None = None  # why nothing more may be sent
        self._recent_failures: list[Event] = []  # each failed book's last call, since a book was last finished
        self._alike: list[Event] = []
        self._rendering = threading.Lock()  # PyMuPDF is not safe in threads
        # Cached, because the census request follows the survey request for the same pages.
        self._parts = lru_cache(maxsize=terms.options.concurrency)(operator.call)

    def attempt(self, order: Order, window: Window) -> Attempt:
        with self._rendering:
            parts = self._parts(order.book.parts, window.first_page, window.last_page)
        request = build_window_request(window, parts, len(order.book.pages))
        if order.round.is_text_only(window):
            request = request.without_images()
        return Attempt(request, order.round.cut_off_count(window))

    def sent_event(self, order: Order, window: Window, attempt: Attempt) -> Event:
        """Return the `sent` event, which is recorded before the request goes out."""
        options = self.terms.options
        return order.event(
            event="sent",
            **window._asdict(),
            has_images=attempt.request.has_images,
            model=options.model,
            unconfirmed_usd=attempt.most_usage(options).usd(options, self.terms.is_batch),
        )

    def can_begin(self, order: Order) -> bool:
        """Whether to start on a book. Once the cap has cut one short, only books that surely fit are started."""
        return self.needed_usd is None or order.estimate.most_usd <= self.budget.left_usd

    def note_cap(self, error: CapReachedError) -> None:
        self.needed_usd = self.needed_usd or error.needed_usd

    def note_unreadable(self, order: Order, error: Exception) -> None:
        self.journal.record(order.event(event="broken", error=str(error)))  # its drive may be back next time
        self.failures[order.book.fingerprint] = (order, str(error))

    def note_failure(self, order: Order, error: Exception) -> None:
        """Set a book aside for this run, and interrupt the run if it is one of several that failed alike."""
        self.failures[order.book.fingerprint] = (order, str(error))
        self._recent_failures += [call for call in order.round.failures if call.run_id == self.terms.run_id][-1:]
        if alike := failing_alike(self._recent_failures):
            self._alike = alike
            self.interrupt(f"Several books failed alike, so no more were sent. {error}")

    def note_finished_book(self) -> None:
        self._recent_failures = []

    def interrupt(self, cause: str) -> None:
        self.interruption = self.interruption or cause

    def close(self, orders: Sequence[Order]) -> Receipt:
        calls = [call for call in self.journal.calls() if call.run_id == self.terms.run_id]
        if self._alike:
            excuse(self.journal, [call for call in calls if call.event == self._alike[0].event])
        # However few its books, a run in which the API never answered has failed.
        last = max(calls, key=lambda call: call.happened_at, default=None)
        if last and last.event in OUTSIDE_FAULTS and not any(call.event == "answered" for call in calls):
            self.interrupt(f"Claude gave no answer. {last.error}")
        left = [order for order in orders if order.round.windows_left(self.terms.window_pages)]
        messages = self._messages(calls)
        if self.interruption:
            rest = f"Books left over: {len(left)}. They keep their index, and the next run with Claude tries again."
            return Receipt(messages, ProviderError(f"{self.interruption} {rest}" if left else self.interruption))
        if self.needed_usd:
            needed_usd = math.ceil(self.needed_usd * 100) / 100
            left_count = sum(order.book.fingerprint not in self.failures for order in left)
            messages.append(
                f"The cap has too little left for a request that could cost ${needed_usd:.2f}. "
                f"Books left over: {left_count}. They keep their index, and go first next time."
            )
        return Receipt(messages, None)

    def _messages(self, calls: Sequence[Event]) -> list[str]:
        spent = f"Spent on Claude: ${sum(call.cost_usd for call in calls):.2f}"
        unconfirmed_usd = sum(call.unconfirmed_usd for call in calls)
        messages = [f"{spent}, and at most ${unconfirmed_usd:.2f} more to come." if unconfirmed_usd else f"{spent}."]
        if cut_off_count := sum(call.event == "cut_off" for call in calls):
            messages.append(f"Replies that ran out of room: {cut_off_count}. A lower --effort makes that rarer.")
        for order, cause in self.failures.values():
            next_step = (
                "It keeps failing, and is sent again only with --retry."
                if order.round.is_given_up
                else "The next run with Claude tries again."
            )
            messages.append(f"Claude could not read {order.book.name}, which keeps its index. {cause} {next_step}")
        return messages
