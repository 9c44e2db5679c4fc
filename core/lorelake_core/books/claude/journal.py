"""An append-only log of everything that was asked of Claude."""

import threading
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

from lorelake_core.books.claude.options import ClaudeOptions
from lorelake_core.books.claude.outcomes import BOOK_FAULTS, Ending, Outcome, Usage
from lorelake_core.books.claude.refusals import reclassify
from lorelake_core.books.grouping import split_between
from lorelake_core.books.survey.windows import READINGS, Reading, Window, WindowAnswer, survey_windows

MAX_FAILED_RUNS = 3
# Counting those in which it was excused. Else a few bad books, failing alike, would be paid for every night.
MAX_FAILED_RUNS_IN_ALL = 9

_OPEN_EVENTS = ("sent", "submitted")


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def new_id() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """A row of `claude_calls`, and for an answer also of `paid_answers`."""

    call_id: str = field(default_factory=new_id)
    event: Literal["wanted", "excused", "sent", "submitted"] | Ending
    happened_at: datetime = field(default_factory=now)
    run_id: str
    budget: str
    fingerprint: str
    book: str
    page_count: int
    round: int
    reading: Reading | None = None
    first_page: int | None = None
    last_page: int | None = None
    has_images: bool = False
    model: str | None = None
    submission_id: str | None = None
    batch_id: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0
    unconfirmed_usd: float = 0.0
    area_count: int = 0
    error: str | None = None
    workspace_id: str | None = None
    answer: dict[str, Any] | None = None

    @property
    def window(self) -> Window:
        return Window(self.reading or "survey", self.first_page or 0, self.last_page or 0)

    def submitted(self, batch_id: str) -> "Event":
        return replace(self, event="submitted", batch_id=batch_id, happened_at=now())

    def ended(self, outcome: Outcome, options: ClaudeOptions) -> "Event":
        """Return the event that closes this open call with the given outcome."""
        is_batch = self.submission_id is not None
        cost_usd = outcome.usage.usd(options, is_batch) if outcome.usage != Usage() else 0.0
        most_usd = outcome.most_usage.usd(options, is_batch) if outcome.most_usage else self.unconfirmed_usd
        dungeons = (outcome.answer or {}).get("dungeons", [])
        is_too_large_page = outcome.ending == "too_large" and self.first_page == self.last_page
        return replace(
            self,
            event="rejected" if is_too_large_page else outcome.ending,
            happened_at=now(),
            input_tokens=outcome.usage.input_tokens,
            output_tokens=outcome.usage.output_tokens,
            cost_usd=cost_usd,
            unconfirmed_usd=0.0 if outcome.is_usage_known else max(0.0, min(most_usd, self.unconfirmed_usd) - cost_usd),
            area_count=sum(len(level.get("areas", [])) for dungeon in dungeons for level in dungeon["levels"]),
            error=outcome.error,
            answer=outcome.answer,
        )

    def about_its_book(self, event: Literal["wanted", "excused"], run_id: str, budget: str) -> "Event":
        """Return an event for this call's book and round that is no call itself."""
        return Event(
            event=event,
            run_id=run_id,
            budget=budget,
            fingerprint=self.fingerprint,
            book=self.book,
            page_count=self.page_count,
            round=self.round,
        )

    def window_answer(self, answer: dict[str, Any]) -> WindowAnswer:
        tokens = (self.input_tokens, self.output_tokens)
        evidence = {"saw_pictures": self.has_images}
        return WindowAnswer("claude", *self.window, answer, evidence, self.model, *tokens, self.cost_usd)


@dataclass
class Round:
    """One survey and census of a book, bought over any number of runs. Only --redo opens a second."""

    number: int
    page_count: int
    calls: dict[str, Event] = field(default_factory=dict)  # each call's latest event

    def events(self, *kinds: str) -> list[Event]:
        return sorted((call for call in self.calls.values() if call.event in kinds), key=lambda call: call.happened_at)

    @property
    def answers(self) -> list[Event]:
        return sorted(self.events("answered"), key=lambda call: call.window)

    @property
    def in_batches(self) -> list[Event]:
        return [call for call in self.events(*_OPEN_EVENTS) if call.submission_id]

    @property
    def is_complete(self) -> bool:
        return sum(len(call.window.pages) for call in self.answers) >= len(READINGS) * self.page_count

    @property
    def failures(self) -> list[Event]:
        """The calls that failed for pages still unanswered, whoever was at fault, since the book was last wanted."""
        since = max((call.happened_at for call in self.events("wanted")), default=datetime.min)
        answered = {(call.reading, page) for call in self.answers for page in call.window.pages}
        return [
            call
            for call in self.events(*BOOK_FAULTS, "broken", "unexplained")
            if call.happened_at >= since and any((call.reading, page) not in answered for page in call.window.pages)
        ]

    @property
    def is_given_up(self) -> bool:
        """Whether the book failed in too many runs, by its own fault. --retry and --redo reset the count."""
        failed = {call.run_id for call in self.failures if call.event in BOOK_FAULTS}
        excused = {call.run_id for call in self.events("excused")}
        return len(failed - excused) >= MAX_FAILED_RUNS or len(failed) >= MAX_FAILED_RUNS_IN_ALL

    def cut_off_count(self, window: Window) -> int:
        return sum(call.window.holds(window) for call in self.events("cut_off"))

    def windows_left(self, window_pages: int) -> list[Window]:
        """Return the windows that are neither answered nor in a batch, halved where they proved too large."""
        taken = {(call.reading, page) for call in (*self.answers, *self.in_batches) for page in call.window.pages}
        too_large = [call.window for call in self.events("too_large")]
        return [
            half
            for first_page, last_page in survey_windows(self.page_count, window_pages)
            for reading in READINGS
            for gap in _gaps(Window(reading, first_page, last_page), taken)
            for half in _small_enough(gap, too_large)
        ]

    def is_text_only(self, window: Window) -> bool:
        """Whether to send a window without pictures: they were refused, and its text alone has not been since."""
        refusals = [call for call in self.events("image_refused", "rejected") if call.window == window]
        return bool(refusals) and refusals[-1].event == "image_refused"


def _gaps(window: Window, taken: set[tuple[Reading | None, int]]) -> Iterator[Window]:
    free = (page for page in window.pages if (window.reading, page) not in taken)
    stretches = split_between(free, lambda page, following: following != page + 1)
    return (Window(window.reading, pages[0], pages[-1]) for pages in stretches)


def _small_enough(window: Window, too_large: Sequence[Window]) -> list[Window]:
    if len(window.pages) > 1 and any(window.holds(other) for other in too_large):
        return [piece for half in window.halves() for piece in _small_enough(half, too_large)]
    return [window]


class Journal:
    """The events of every call, grouped by book and round. New events are stored by `save` before they count."""

    def __init__(self, events: Iterable[Event] = (), save: Callable[[Sequence[Event]], None] | None = None) -> None:
        self._save = save
        self._lock = threading.Lock()
        self._rounds: defaultdict[str, dict[int, Round]] = defaultdict(dict)
        for event in sorted(events, key=lambda event: (event.event not in _OPEN_EVENTS, event.event != "sent")):
            # Earlier versions blamed the book for any refusal that they did not know.
            ending = reclassify(event.error or "") if event.event in ("rejected", "image_refused") else None
            self._apply(replace(event, event=ending) if ending else event)

    def record(self, *events: Event) -> None:
        with self._lock:
            if events and self._save:
                self._save(events)
            for event in events:
                self._apply(event)

    def _apply(self, event: Event) -> None:
        round = self._rounds[event.fingerprint].setdefault(event.round, Round(event.round, event.page_count))
        round.calls = round.calls | {event.call_id: event}  # a new dict, since other threads may be reading the old

    def latest(self, fingerprint: str) -> Round | None:
        rounds = self._rounds.get(fingerprint)
        return rounds[max(rounds)] if rounds else None

    def round_of(self, call: Event) -> Round:
        return self._rounds[call.fingerprint][call.round]

    def in_force(self, fingerprint: str) -> Round | None:
        """Return the newest complete round, preferring any that found areas to those that found none."""
        complete = [round for round in self._rounds.get(fingerprint, {}).values() if round.is_complete]
        return max(complete, key=lambda r: (any(call.area_count for call in r.answers), r.number), default=None)

    def calls(self) -> list[Event]:
        return [call for rounds in self._rounds.values() for round in rounds.values() for call in round.calls.values()]

    def in_batches(self) -> list[Event]:
        return [call for call in self.calls() if call.event in _OPEN_EVENTS and call.submission_id]

    def spent_usd(self, budget: str) -> float:
        return sum(call.cost_usd + call.unconfirmed_usd for call in self.calls() if call.budget == budget)
