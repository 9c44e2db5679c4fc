"""Buys answers as Message Batches, which a later run collects."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import anthropic
from anthropic.types.messages import MessageBatch

from lorelake_core.books.claude.api import Api
from lorelake_core.books.claude.costs import Attempt
from lorelake_core.books.claude.journal import Event, Journal, new_id, now
from lorelake_core.books.claude.orders import Order
from lorelake_core.books.claude.outcomes import Outcome
from lorelake_core.books.claude.provider import is_too_large
from lorelake_core.books.claude.purchase import CapReachedError, Purchase
from lorelake_core.books.survey.windows import Window
from lorelake_core.errors import InputError, ProviderError

# The API takes 256 MB and 100,000 requests. A batch is held in memory several times over while it is sent.
MAX_BATCH_BYTES = 100_000_000
MAX_BATCH_REQUESTS = 10_000
# With these the API turns a batch away. After any other error, it may have made the batch all the same.
_REFUSING_STATUSES = (400, 401, 402, 403, 404, 413, 429, 529)
_MAY_EXIST = "The batch may exist all the same, so it counts against the cap, and later runs look for it."

_Item = tuple[Event, Attempt]


def submit(api: Api, purchase: Purchase, orders: Sequence[Order]) -> None:
    batch: list[_Item] = []
    size_bytes = 0
    try:
        for sent, attempt in _reserved_items(purchase, orders):
            if batch and (
                size_bytes + attempt.request.size_bytes > MAX_BATCH_BYTES or len(batch) == MAX_BATCH_REQUESTS
            ):
                _create(api, purchase.journal, batch)
                batch, size_bytes = [], 0
            batch.append((sent, attempt))
            size_bytes += attempt.request.size_bytes
        if batch:
            _create(api, purchase.journal, batch)
    except ProviderError as error:
        purchase.interrupt(str(error))


def _reserved_items(purchase: Purchase, orders: Sequence[Order]) -> Iterator[_Item]:
    for order in filter(purchase.can_begin, orders):
        try:
            for window, attempt in (pair for each in order.windows for pair in _fitting(purchase, order, each)):
                sent = purchase.sent_event(order, window, attempt)
                # Nothing is known until a later run, so the most that it can cost counts as spent.
                purchase.budget.reserve(sent.unconfirmed_usd)
                purchase.budget.settle(sent.unconfirmed_usd, sent.unconfirmed_usd)
                yield sent, attempt
            purchase.on_done(order)
        except CapReachedError as error:
            purchase.note_cap(error)
        except InputError as error:
            purchase.note_unreadable(order, error)


def _fitting(purchase: Purchase, order: Order, window: Window) -> Iterator[tuple[Window, Attempt]]:
    attempt = purchase.attempt(order, window)
    if is_too_large(attempt.request) and len(window.pages) > 1:
        for half in window.halves():
            yield from _fitting(purchase, order, half)
    else:
        yield window, attempt


def _create(api: Api, journal: Journal, items: Sequence[_Item]) -> None:
    """Submit one batch. Its calls are recorded first, so that `collect` can find it if this run is killed."""
    try:
        workspace_id = api.workspace_id()
    except anthropic.APIError as error:
        raise ProviderError(api.failure(error, has_images=False).error) from None
    submission_id = new_id()
    calls = [
        replace(sent, submission_id=submission_id, workspace_id=workspace_id, happened_at=now()) for sent, _ in items
    ]
    journal.record(*calls)
    try:
        batch = api.client.messages.batches.create(
            requests=[{"custom_id": sent.call_id, "params": api.parameters(attempt)} for sent, attempt in items]
        )
    except anthropic.APIError as error:
        outcome = api.failure(error, has_images=False)
        is_refused = (
            error.status_code in _REFUSING_STATUSES
            if isinstance(error, anthropic.APIStatusError)
            else outcome.is_usage_known
        )
        if not is_refused:
            raise ProviderError(f"{outcome.error} {_MAY_EXIST}") from None
        # Whatever the API found wrong with the batch as a whole, no one book is to blame.
        refusal = Outcome("account" if outcome.ending == "account" else "busy", outcome.error)
        journal.record(*(call.ended(refusal, api.options) for call in calls))
        raise ProviderError(outcome.error) from None
    except ValueError:  # not JSON
        batch = None
    if not (isinstance(batch, MessageBatch) and batch.id):
        raise ProviderError(f"The reply to a batch could not be read. {_MAY_EXIST}")
    journal.record(*(call.submitted(batch.id) for call in calls))
