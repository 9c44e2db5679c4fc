"""Buys answers straight away, streaming several requests at a time."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from lorelake_core.books.claude.costs import Attempt
from lorelake_core.books.claude.journal import Event
from lorelake_core.books.claude.orders import Order
from lorelake_core.books.claude.outcomes import OUTSIDE_FAULTS, AccountError, Outcome, ServiceBusyError
from lorelake_core.books.claude.provider import ask, backoff_seconds
from lorelake_core.books.claude.purchase import CapReachedError, Purchase
from lorelake_core.books.survey.providers import RequestTooLargeError, SchemaValidationError
from lorelake_core.books.survey.windows import Window
from lorelake_core.errors import InputError, ProviderError

if TYPE_CHECKING:
    from lorelake_core.books.claude.api import Api

MAX_LOST_PROBES = 3


class _StoppedError(Exception):
    """Another request found that nothing more should be sent."""


def buy_now(api: "Api", purchase: Purchase, orders: Sequence[Order]) -> None:
    """Buy the orders' answers. Requests in flight are always awaited and stored."""
    buyer = _Buyer(api, purchase)
    pool = ThreadPoolExecutor(purchase.terms.options.concurrency)
    try:
        requests = [[pool.submit(buyer.ordered_job(order, window)) for window in order.windows] for order in orders]
        for order, futures in zip(orders, requests, strict=True):
            for future in futures:
                future.result()
            if order.round.is_complete:
                purchase.on_done(order)
    finally:
        buyer.stopping.set()
        pool.shutdown(cancel_futures=True)


class _Caution:
    """Spares the cap while the API takes money for replies that it does not finish.

    After such a loss, requests go out one at a time, as probes, until a reply arrives whole.
    """

    def __init__(self, stopping: threading.Event) -> None:
        self._stopping = stopping
        self._alone = threading.Lock()
        self._is_losing = False
        self.lost_probe_count = 0

    @contextmanager
    def turn(self) -> Iterator[bool]:
        """Wait until a request may go out, and yield whether it is a probe."""
        with self._alone:
            if self._is_losing:
                self._stopping.wait(backoff_seconds(2 * self.lost_probe_count))
                yield True
                return
        yield False

    def note(self, ended: Event, is_probe: bool) -> None:
        if ended.cost_usd or ended.unconfirmed_usd:
            self._is_losing = ended.event in OUTSIDE_FAULTS
            self.lost_probe_count = self.lost_probe_count + is_probe if self._is_losing else 0


class _Buyer:
    def __init__(self, api: "Api", purchase: Purchase) -> None:
        self._api = api
        self._purchase = purchase
        self._begun: dict[str, bool] = {}
        self._last_claim: threading.Event | None = None
        self.stopping = threading.Event()
        self._caution = _Caution(self.stopping)

    def ordered_job(self, order: Order, window: Window) -> Callable[[], None]:
        """Return a job that buys a window. Jobs reserve money in order, or many books would be left half bought."""
        previous_claim = self._last_claim
        claim = self._last_claim = threading.Event()

        def buy() -> None:
            try:
                if previous_claim:
                    previous_claim.wait()
                self._buy(order, window, claim)
            finally:
                claim.set()

        return buy

    def _buy(self, order: Order, window: Window, claim: threading.Event) -> None:
        purchase, fingerprint = self._purchase, order.book.fingerprint
        if self.stopping.is_set() or fingerprint in purchase.failures:
            return
        if not self._begun.setdefault(fingerprint, purchase.can_begin(order)):
            return
        try:
            self._buy_or_split(order, window, claim)
            if order.round.is_complete:
                purchase.note_finished_book()
        except _StoppedError:
            pass
        except CapReachedError as error:
            purchase.note_cap(error)
            self._begun[fingerprint] = False
        except (AccountError, ServiceBusyError) as error:
            purchase.interrupt(str(error))
        except InputError as error:
            purchase.note_unreadable(order, error)
        except (ProviderError, SchemaValidationError) as error:
            purchase.note_failure(order, error)
        if purchase.interruption:
            self.stopping.set()

    def _buy_or_split(self, order: Order, window: Window, claim: threading.Event) -> None:
        try:
            ask(partial(self._send, order, window, claim), self._purchase.attempt(order, window), self.stopping)
        except RequestTooLargeError:
            if len(window.pages) == 1:
                raise
            for half in window.halves():
                self._buy_or_split(order, half, claim)

    def _send(self, order: Order, window: Window, claim: threading.Event, attempt: Attempt) -> Outcome:
        """Send one request. It is recorded first, so that the cap still counts it if this run is killed."""
        purchase = self._purchase
        sent = purchase.sent_event(order, window, attempt)
        purchase.budget.reserve(sent.unconfirmed_usd)
        claim.set()
        spent_usd = 0.0
        try:
            with self._caution.turn() as is_probe:
                if self.stopping.is_set():
                    raise _StoppedError
                purchase.journal.record(sent)
                spent_usd = sent.unconfirmed_usd
                outcome = self._api.send(attempt)
                ended = sent.ended(outcome, purchase.terms.options)
                purchase.journal.record(ended)
                spent_usd = ended.cost_usd + ended.unconfirmed_usd
                self._caution.note(ended, is_probe)
                if self._caution.lost_probe_count >= MAX_LOST_PROBES:
                    purchase.interrupt(f"Replies keep being lost, so no more were asked for. {outcome.error}")
                    self.stopping.set()
            return outcome
        except OSError:
            self.stopping.set()  # answers that cannot be stored must not be bought
            raise
        finally:
            purchase.budget.settle(sent.unconfirmed_usd, spent_usd)
