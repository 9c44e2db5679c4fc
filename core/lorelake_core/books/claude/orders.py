"""Decides which books a run buys, and in what order."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from lorelake_core.books.claude.costs import Estimate, PageSize, estimate
from lorelake_core.books.claude.journal import Event, Journal, Round, now
from lorelake_core.books.claude.options import ClaudeOptions
from lorelake_core.books.survey.requests import Part
from lorelake_core.books.survey.windows import Window


@dataclass(frozen=True)
class BookToSend:
    fingerprint: str
    name: str
    pages: Sequence[PageSize]
    # Builds the request parts for a first and last page; may raise InputError.
    parts: Callable[[int, int], Sequence[Part]]


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The settings under which one run buys answers."""

    options: ClaudeOptions
    window_pages: int
    run_id: str
    budget: str  # runs with the same budget name share a cap
    is_batch: bool = False
    redo_before: datetime | None = None  # a survey finished before this is bought again
    unreachable_calls: Collection[str] = ()  # ids of calls in batches that this key cannot see, which a redo replaces


@dataclass(frozen=True)
class Order:
    book: BookToSend
    round: Round
    windows: list[Window]
    terms: Terms
    is_new: bool  # the book is not yet in the journal, or is asked for afresh

    @property
    def estimate(self) -> Estimate:
        terms = self.terms
        return estimate(self.book.pages, self.windows, terms.options, terms.is_batch, self.round.cut_off_count)

    def event(self, **fields: Any) -> Event:
        return Event(
            run_id=self.terms.run_id,
            budget=self.terms.budget,
            fingerprint=self.book.fingerprint,
            book=self.book.name,
            page_count=len(self.book.pages),
            round=self.round.number,
            **fields,
        )


def place_orders(books: Sequence[BookToSend], journal: Journal, terms: Terms) -> list[Order]:
    """Return an order for each book that needs answers, leftovers first. Files with the same pages share one."""
    distinct = list({book.fingerprint: book for book in reversed(books)}.values())[::-1]
    latest = {book.fingerprint: journal.latest(book.fingerprint) for book in distinct}
    # Repeating an interrupted --redo finishes it, and does not buy again what it had already redone.
    unfinished_redos = {
        _earliest(round).run_id
        for round in latest.values()
        if round and round.number > 1 and not round.is_complete and not round.is_given_up
    }
    orders = []
    for book in distinct:
        round, is_new = latest[book.fingerprint], False
        if round is None:
            round, is_new = Round(1, len(book.pages)), True
        elif round.is_complete:
            finished_at = max(call.happened_at for call in round.answers)
            if not terms.redo_before or finished_at > terms.redo_before or _earliest(round).run_id in unfinished_redos:
                continue
            round, is_new = Round(round.number + 1, len(book.pages)), True
        elif terms.redo_before and any(call.call_id in terms.unreachable_calls for call in round.in_batches):
            round, is_new = Round(round.number + 1, len(book.pages)), True
        elif round.is_given_up:
            if not terms.redo_before:
                continue
            is_new = True
        if windows := round.windows_left(terms.window_pages):
            orders.append(Order(book, round, windows, terms, is_new))
    return sorted(orders, key=_place_in_queue)


def _place_in_queue(order: Order) -> tuple[int, datetime]:
    """Books that failed go last, or a few that stop each run would keep the rest waiting for ever."""
    failed_runs = {call.run_id for call in order.round.failures}
    return len(failed_runs), _earliest(order.round).happened_at if order.round.calls else datetime.max


def want_again(journal: Journal, fingerprints: Iterable[str], run_id: str, budget: str) -> None:
    """Give those of these books that were given up a fresh count of failures. They keep the answers that they have."""
    given_up = [round for round in map(journal.latest, fingerprints) if round and round.is_given_up]
    journal.record(*(round.failures[-1].about_its_book("wanted", run_id, budget) for round in given_up))


def record_orders(orders: Sequence[Order], journal: Journal) -> list[Order]:
    """Record that the books are wanted, so that any left over keep their place in the queue."""
    wanted_at = now()
    journal.record(*(order.event(event="wanted", happened_at=wanted_at) for order in orders if order.is_new))
    return [replace(order, round=journal.latest(order.book.fingerprint) or order.round) for order in orders]


def _earliest(round: Round) -> Event:
    return min(round.calls.values(), key=lambda call: call.happened_at)
