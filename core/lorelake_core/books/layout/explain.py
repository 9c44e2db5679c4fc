"""What the layout reader made of each list in a book, and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.weighing import Verdict
from lorelake_core.books.survey.windows import WindowAnswer

_OPENING_CHARS = 60
_CLOSE_CALL_WITHIN = 1.0  # of even odds: a probability from 0.27 to 0.73


@dataclass(frozen=True)
class WeighedList:
    """One list that the layout reader scored, as `survey --explain` shows it."""

    first_page: int
    last_page: int
    keys: list[str]
    opening: str  # how its first line starts, so that a person can find it
    score: float  # the log-odds that it lists places
    reasons: dict[str, float]  # what each sign added to the score, weightiest first
    is_taken: bool
    is_close_call: bool


def weighed_lists(answers: Iterable[WindowAnswer]) -> list[WeighedList]:
    """Every list that the layout reader weighed, in reading order. Other readers' answers give none."""
    return [WeighedList(**weighed) for answer in answers for weighed in answer.evidence.get("lists", ())]


def describe(book: BookLines, verdict: Verdict) -> dict[str, Any]:
    """A verdict as plain JSON, for an answer's evidence."""
    run = verdict.run
    points = {sign[1:]: round(added, 1) for sign, added in verdict.reasons.items() if round(added, 1)}
    weighed = WeighedList(
        first_page=book.page_of[run.start],
        last_page=book.page_of[run.end],
        keys=[key.label for key in run.keys],
        opening=book.lines[run.members[0].at].text[:_OPENING_CHARS],
        score=round(verdict.score, 2),
        reasons=dict(sorted(points.items(), key=lambda item: -abs(item[1]))),
        is_taken=verdict.is_taken,
        is_close_call=run.is_keyed and len(run.members) > 2 and abs(verdict.score) < _CLOSE_CALL_WITHIN,
    )
    return vars(weighed)
