"""Collects the results of batches. A call stays open for as long as its answer may still be had."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, timedelta

import anthropic
import httpx2
from anthropic.types.messages import MessageBatchResult

from lorelake_core.books.claude.alike import excuse, failing_alike
from lorelake_core.books.claude.api import Api
from lorelake_core.books.claude.costs import Attempt
from lorelake_core.books.claude.journal import Event, Journal, now
from lorelake_core.books.claude.outcomes import BOOK_FAULTS, AccountError, Outcome
from lorelake_core.books.claude.refusals import status_of
from lorelake_core.books.claude.replies import read_message
from lorelake_core.books.survey.requests import build_window_request

# How long a batch that may exist is given to appear in the API's list.
LISTING_WAIT = timedelta(hours=6)
# The API keeps results for 29 days, and this machine's clock may be a day from its own.
_CLOCK_SLACK = timedelta(hours=24)
_RESULTS_KEPT = timedelta(days=29) + _CLOCK_SLACK

_GONE = Outcome("busy", "The API no longer has the batch's results.", is_usage_known=False)
_NEVER_LISTED = Outcome("busy", "The API never listed the batch.", is_usage_known=False)


@dataclass
class Harvest:
    """What came of asking after the batches."""

    ended: list[Event] = field(default_factory=list)
    unreachable: list[Event] = field(default_factory=list)  # open calls in batches that this key cannot see
    alike: list[Event] = field(default_factory=list)  # failures that several books share, when none was finished
    errors: list[str] = field(default_factory=list)  # why some batches could not be asked after


def collect(api: Api, journal: Journal) -> Harvest:
    """Store the results of every batch that has ended. Raises `AccountError`."""
    submissions = defaultdict(list)
    for call in journal.in_batches():
        submissions[call.submission_id].append(call)
    collector = _Collector(api, journal)
    harvest = collector.harvest
    for calls in submissions.values():
        try:
            collector.collect(calls)
        except anthropic.NotFoundError:
            harvest.errors.append("The API did not find a batch's results, or its list of batches.")
        except anthropic.APIError as error:
            outcome = api.failure(error, has_images=False)
            if outcome.ending == "account":
                raise AccountError(outcome.error) from None
            harvest.errors.append(str(outcome.error))
            if isinstance(error, anthropic.APIConnectionError):
                break  # each of the others would take as long to fail
        # The SDK hands on whatever a proxy or a captive portal sends, so a garbled reply fails when it is used.
        except (httpx2.HTTPError, anthropic.AnthropicError, ValueError, AttributeError, TypeError) as error:
            harvest.errors.append(api.without_key(f"A reply about a batch could not be read ({error})."))
    if not any(journal.round_of(call).is_complete for call in harvest.ended):
        faults = (*BOOK_FAULTS, "broken", "unexplained", "account")
        harvest.alike = failing_alike(call for call in harvest.ended if call.event in faults)
        excuse(journal, harvest.alike)
    return harvest


class _Collector:
    def __init__(self, api: Api, journal: Journal) -> None:
        self._api = api
        self._batches = api.client.messages.batches
        self._journal = journal
        self.harvest = Harvest()

    def collect(self, calls: Sequence[Event]) -> None:
        """Collect the open calls of one submission."""
        batch_id, workspace_id = calls[0].batch_id, calls[0].workspace_id
        if not batch_id:
            self._search(calls)
            return
        try:
            batch = self._batches.retrieve(batch_id)
        except anthropic.NotFoundError as error:
            # Only the workspace that made a batch can tell that it was deleted.
            if workspace_id and error.workspace_id == workspace_id:
                self._close(calls, _GONE)
            else:
                self._wait_for_another_key(calls)
            return
        if batch.archived_at or (_age(calls) > _RESULTS_KEPT and not batch.results_url):
            self._close(calls, _GONE)
        elif batch.processing_status == "ended" and batch.results_url:
            self._store_results(batch_id, calls)

    def _search(self, calls: Sequence[Event]) -> None:
        """Find the batch of calls that never learnt its id, by searching batches' results."""
        if calls[0].workspace_id and calls[0].workspace_id != self._api.workspace_id():
            self._wait_for_another_key(calls)
            return
        sent_at = min(call.happened_at for call in calls).replace(tzinfo=UTC)
        call_ids, known_ids = {call.call_id for call in calls}, {call.batch_id for call in self._journal.calls()}
        may_be_running = False
        outcome = _NEVER_LISTED
        for batch in self._batches.list(limit=100):
            if batch.created_at < sent_at - _CLOCK_SLACK:
                break
            counts = batch.request_counts
            size = counts.processing + counts.succeeded + counts.errored + counts.canceled + counts.expired
            if batch.id in known_ids or size != len(calls):
                continue
            if batch.archived_at:
                outcome = _GONE
            elif batch.processing_status != "ended" or not batch.results_url:
                may_be_running = True
            elif (first := next(iter(self._batches.results(batch.id)), None)) is None:
                raise ValueError("its results are empty")
            elif first.custom_id in call_ids:
                submitted = [call.submitted(batch.id) for call in calls]
                self._journal.record(*submitted)
                self._store_results(batch.id, submitted)
                return
        if _age(calls) > (_RESULTS_KEPT if may_be_running else LISTING_WAIT):
            self._close(calls, outcome)

    def _wait_for_another_key(self, calls: Sequence[Event]) -> None:
        if _age(calls) > _RESULTS_KEPT:
            self._close(calls, _GONE)
        else:
            self.harvest.unreachable += calls

    def _store_results(self, batch_id: str, calls: Sequence[Event]) -> None:
        """Close the calls that have a result. The others stay open, since the download may have been cut short."""
        waiting = {call.call_id: call for call in calls}
        self._record(
            [
                self._ended(call, self._outcome(entry.result, call))
                for entry in self._batches.results(batch_id)
                if (call := waiting.pop(entry.custom_id, None))
            ]
        )
        if waiting:
            self.harvest.errors.append("A batch's results stopped short.")

    def _outcome(self, result: MessageBatchResult, call: Event) -> Outcome:
        if result.type == "succeeded":
            request = build_window_request(call.window, [], call.page_count)
            attempt = Attempt(request, self._journal.round_of(call).cut_off_count(call.window))
            can_halve = len(call.window.pages) > 1
            return read_message(result.message, attempt, has_images=call.has_images, can_halve=can_halve)
        if result.type == "errored":
            error = result.error.error
            details = error.to_dict(warnings=False).get("details")
            code = details.get("error_code") if isinstance(details, dict) else None
            return self._api.refusal(status_of(error.type), error.message, code, call.has_images)
        return Outcome("busy", f"The batch was {result.type} before it was answered.")

    def _ended(self, call: Event, outcome: Outcome) -> Event:
        """Close a call, priced by the model that it was sent to, which the settings may no longer name."""
        return call.ended(outcome, self._api.options.model_copy(update={"model": call.model}))

    def _close(self, calls: Sequence[Event], outcome: Outcome) -> None:
        self._record([self._ended(call, outcome) for call in calls])

    def _record(self, ended: Sequence[Event]) -> None:
        self._journal.record(*ended)
        self.harvest.ended += ended


def _age(calls: Sequence[Event]) -> timedelta:
    return now() - max(call.happened_at for call in calls)
