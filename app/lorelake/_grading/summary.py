"""Grades each reply, and averages the scores over groups of questions."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from lorelake._grading.questions import Question, id_of
from lorelake._grading.row_files import read_rows
from lorelake_core.errors import InputError
from lorelake_core.maps.villages.grading import Grade, score
from lorelake_core.maps.villages.replies import read_reply
from lorelake_core.maps.villages.truth import Coordinates

_REPLY_COLUMNS = ("reply", "response", "completion", "output", "prediction", "text")
_PLACES = 4


class Graded(NamedTuple):
    question_id: str
    question: Question
    grade: Grade
    is_parsed: bool  # an answer was found in it, right or wrong


class Group(NamedTuple):
    by: str
    value: str | None
    replies: int
    unparsed: int
    accuracy: float
    annotation: float
    total: float
    pairs: int
    both_right: float | None


def grade_file(
    path: Path, questions: Mapping[str, Question], coordinates: Coordinates | None, lenient: bool
) -> tuple[list[Graded], list[str]]:
    """The graded replies, and the ids of those that answer none of the questions."""
    graded, unknown = [], []
    for place, row in read_rows(path):
        question_id, column = id_of(row), next((name for name in _REPLY_COLUMNS if name in row), None)
        if question_id is None or column is None:
            raise InputError(f"{place} has no {'reply' if question_id else 'uid'}. Give each a uid and a reply.")
        if question := questions.get(question_id):
            claim = read_reply(_as_text(row[column]), lenient)
            truth = question.truth.on_scale(coordinates or question.truth.coordinates)
            graded.append(Graded(question_id, question, score(claim, truth), claim.answer is not None))
        else:
            unknown.append(question_id)
    if not graded:
        fault = f"answers none of the questions: its first id is {unknown[0]!r}" if unknown else "holds no replies"
        raise InputError(f"{path} {fault}. Give each reply its question's uid, such as {next(iter(questions))!r}.")
    return graded, unknown


def _as_text(reply: Any) -> Any:
    """A reply that was saved already parsed, as a number or an object, is the JSON that it came from."""
    is_parsed = isinstance(reply, int | float) or (isinstance(reply, dict) and "answer" in reply)
    return json.dumps(reply, default=str) if is_parsed else reply


def groups(graded: Sequence[Graded]) -> Iterator[Group]:
    yield _group("all", None, graded)
    for by in ("task", "target", "side", "answer", "difficulty"):
        members = defaultdict(list)
        for one in graded:
            members[one.question.truth.answer if by == "answer" else getattr(one.question, by)].append(one)
        for value in sorted(members.keys() - {None}):
            yield _group(by, str(value), members[value])


def _group(by: str, value: str | None, members: Sequence[Graded]) -> Group:
    total, accuracy, annotation = (
        round(fmean(scores), _PLACES) for scores in zip(*(m.grade for m in members), strict=True)
    )
    pairs = _both_right(members)
    both_right = round(fmean(pairs), _PLACES) if pairs else None
    unparsed = sum(not one.is_parsed for one in members)
    return Group(by, value, len(members), unparsed, accuracy, annotation, total, len(pairs), both_right)


def _both_right(members: Sequence[Graded]) -> list[float]:
    """For each pair with replies to both questions, the chance that one reply to each, drawn at random, is right."""
    answers: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for one in members:
        if one.question.pair_id:
            answers[one.question.pair_id][one.question_id].append(one.grade.answer)
    return [prod(map(fmean, pair.values())) for pair in answers.values() if len(pair) == 2]
