"""Buys answers as Message Batches: submitted by one run, and collected by a later one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, timedelta

import anthropic
import httpx2
from anthropic.types.messages import MessageBatch, MessageBatchResult

from lorelake_core.books.claude.api import Api, read_batch_error, read_message
from lorelake_core.books.claude.journal import Event, Journal, new_id, now
from lorelake_core.books.claude.orders import Order
from lorelake_core.books.claude.outcomes import AccountError, Outcome, ServiceBusyError
from lorelake_core.books.claude.provider import is_too_large
from lorelake_core.books.claude.purchase import CapReachedError, Purchase
from lorelake_core.books.survey.requests import ModelRequest, build_window_request
from lorelake_core.books.survey.windows import Window
from lorelake_core.errors import InputError

# The API takes 256 MB and 100,000 requests. A batch is held in memory several times over while it is sent.
MAX_BATCH_BYTES = 100_000_000
MAX_BATCH_REQUESTS = 10_000
# How far this machine's clock may be from the API's.
_CLOCK_SLACK = timedelta(hours=24)
_GATEWAY_STATUSES = (408, 502, 503, 504)
_GONE = Outcome("busy", "The API no longer has the batch's results.", is_usage_known=False)

_Item = tuple[Event, ModelRequest]


def submit(api: Api, purchase: Purchase, orders: Sequence[Order]) -> None:
    batch: list[_Item] = []
    size_bytes = 0
    try:
        for item in _reserved_items(purchase, orders):
            if batch and (size_bytes + item[1].size_bytes > MAX_BATCH_BYTES or len(batch) == MAX_BATCH_REQUESTS):
                _create(api, purchase.journal, batch)
                batch, size_bytes = [], 0
            batch.append(item)
            size_bytes += item[1].size_bytes
        if batch:
            _create(api, purchase.journal, batch)
    except ServiceBusyError as error:
        purchase.interruption = str(error)


def _reserved_items(purchase: Purchase, orders: Sequence[Order]) -> Iterator[_Item]:
    for order in filter(purchase.can_begin, orders):
        try:
            for window, request in (pair for each in order.windows for pair in _fitting(purchase, order, each)):
                sent = purchase.sent_event(order, window, request)
                # Nothing is known until a later run, so the most that it can cost counts as spent.
                purchase.budget.reserve(sent.unconfirmed_usd)
                purchase.budget.settle(sent.unconfirmed_usd, sent.unconfirmed_usd)
                yield sent, request
            purchase.on_done(order)
        except CapReachedError as error:
            purchase.note_cap(error)
        except InputError as error:
            purchase.note_unreadable(order, error)


def _fitting(purchase: Purchase, order: Order, window: Window) -> Iterator[tuple[Window, ModelRequest]]:
    request = purchase.request(order, window)
    if is_too_large(request) and len(window.pages) > 1:
        for half in window.halves():
            yield from _fitting(purchase, order, half)
    else:
        yield window, request


def _create(api: Api, journal: Journal, items: Sequence[_Item]) -> None:
    """Submit one batch. Its calls are recorded first, so that `collect` can find it if this run is killed."""
    submission_id = new_id()
    calls = [replace(sent, submission_id=submission_id, happened_at=now()) for sent, _ in items]
    journal.record(*calls)
    try:
        batch = api.client.messages.batches.create(
            requests=[{"custom_id": sent.call_id, "params": api.parameters(request)} for sent, request in items]
        )
    except anthropic.APIError as error:
        outcome = api.failure(error, has_images=False)
        # After a dropped connection, or a server's or gateway's error, the batch may exist all the same.
        if outcome.ending != "broken" and getattr(error, "status_code", None) not in _GATEWAY_STATUSES:
            _close(api, journal, calls, Outcome("account" if outcome.ending == "account" else "busy", outcome.error))
        raise _as_exception(outcome) from None
    journal.record(*_submitted(calls, batch))


def collect(api: Api, journal: Journal) -> None:
    """Stores the results of every batch that has ended. Raises `AccountError` or `ServiceBusyError`."""
    submissions: defaultdict[str | None, dict[str, Event]] = defaultdict(dict)
    for call in journal.in_batches():
        submissions[call.submission_id][call.call_id] = call
    try:
        for calls in submissions.values():
            batch_id = next(iter(calls.values())).batch_id
            if batch_id:
                _collect_known(api, journal, batch_id, calls)
            else:
                _collect_unknown(api, journal, calls)
    except anthropic.APIError as error:
        raise _as_exception(api.failure(error, has_images=False)) from None
    except (httpx2.HTTPError, ValueError) as error:
        raise ServiceBusyError(api.without_key(f"A batch's results broke off ({error}).")) from None


def _collect_known(api: Api, journal: Journal, batch_id: str, calls: dict[str, Event]) -> None:
    try:
        batch = api.client.messages.batches.retrieve(batch_id)
        if batch.processing_status != "ended":
            return
        if batch.results_url and not batch.archived_at:
            _store_results(api, journal, batch, calls)
            return
    except anthropic.NotFoundError:
        pass
    _close(api, journal, list(calls.values()), _GONE)


def _collect_unknown(api: Api, journal: Journal, calls: dict[str, Event]) -> None:
    """Find the batch of calls whose run was killed while submitting them, by searching batches' results."""
    sent_at = min(call.happened_at for call in calls.values()).replace(tzinfo=UTC)
    known_ids = {call.batch_id for call in journal.calls()}
    may_be_running = False
    outcome = Outcome("busy", "The batch never reached the API.")
    batches = api.client.messages.batches
    for batch in batches.list(limit=100):
        if batch.created_at < sent_at - _CLOCK_SLACK:
            break
        counts = batch.request_counts
        size = counts.processing + counts.succeeded + counts.errored + counts.canceled + counts.expired
        if batch.id in known_ids or size != len(calls):
            continue
        if batch.processing_status != "ended":
            may_be_running = True
        elif batch.archived_at:
            outcome = _GONE
        elif batch.results_url and any(entry.custom_id in calls for entry in batches.results(batch.id)):
            submitted = _submitted(list(calls.values()), batch)
            journal.record(*submitted)
            _store_results(api, journal, batch, {call.call_id: call for call in submitted})
            return
    if not may_be_running:
        _close(api, journal, list(calls.values()), outcome)


def _store_results(api: Api, journal: Journal, batch: MessageBatch, calls: dict[str, Event]) -> None:
    outcomes = dict.fromkeys(calls, Outcome("broken", "The batch held no result for it.", is_usage_known=False))
    for entry in api.client.messages.batches.results(batch.id):
        if entry.custom_id in calls:
            outcomes[entry.custom_id] = _outcome(api, entry.result, calls[entry.custom_id])
    journal.record(*(_ended(api, calls[call_id], outcome) for call_id, outcome in outcomes.items()))


def _outcome(api: Api, result: MessageBatchResult, call: Event) -> Outcome:
    if result.type == "succeeded":
        return read_message(result.message, build_window_request(call.window, [], call.page_count), call.has_images)
    if result.type == "errored":
        error = result.error.error
        return read_batch_error(error.type, api.without_key(error.message), call.has_images)
    return Outcome("busy", f"The batch was {result.type} before it was answered.")


def _submitted(calls: Sequence[Event], batch: MessageBatch) -> list[Event]:
    return [replace(call, event="submitted", batch_id=batch.id, happened_at=now()) for call in calls]


def _ended(api: Api, call: Event, outcome: Outcome) -> Event:
    """Close a call, priced by the model that it was sent to, which the settings may no longer name."""
    return call.ended(outcome, api.options.model_copy(update={"model": call.model}))


def _close(api: Api, journal: Journal, calls: Sequence[Event], outcome: Outcome) -> None:
    journal.record(*(_ended(api, call, outcome) for call in calls))


def _as_exception(outcome: Outcome) -> Exception:
    return AccountError(outcome.error) if outcome.ending == "account" else ServiceBusyError(outcome.error)
