"""Parses a model's reply to a counting question, and scores it by Trace's rules."""

import json
import math
import re
from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from lorelake_core.maps.scenes.runs import Floats
from lorelake_core.maps.villages.truth import Coordinates, Truth

# A point scores a half at this share of the picture's diagonal from its object's centre, within these limits.
_HALF_SCORE_SHARE = 0.035
_HALF_SCORE_LIMITS_PX = (20, 80)
_HALF_SCORE_WITHOUT_SIZE_PX = 32

Shape = list[float]  # a box as x0, y0, x1, y1, or a point as x, y

# These bound the time that a runaway reply costs, and keep areas finite.
_MAX_OBJECTS = 1000
_MAX_COORDINATE = 1e12

_OBJECT_START = re.compile(r"""\{\s*["']""")
_FLAT_OBJECT = re.compile(r"\{[^{}]*\}")
_PYTHON_PUNCTUATION = str.maketrans("'()", '"[]')
_TRAILING_COMMA = re.compile(r",\s*(?=[\]}])")
_DECODER = json.JSONDecoder()


class Grade(NamedTuple):
    """A reply's scores, each from 0 to 1."""

    total: float  # answer × (0.5 + 0.5 × annotation)
    answer: float
    annotation: float


def grade(reply: str | None, question: Mapping[str, Any], *, coordinates: Coordinates | None = None) -> Grade:
    """Scores the last JSON object of a reply, such as `{"annotation": [[0, 48, 48, 96]], "answer": 1}`.

    `question` is a row of the `questions` table or of a trace export. The annotation holds boxes or points, on the
    scale that the row's prompt asks for unless `coordinates` says "pixels" or "0-1000". A part of the reply that is
    missing or malformed scores 0; only a wrong `question` or `coordinates` raises InputError.
    """
    truth = Truth.of(question)
    truth = truth.on_scale(coordinates or truth.coordinates)
    text = reply if isinstance(reply, str) else ""
    closing = _last_answer_object(text)
    claimed = _unquoted(closing.get("answer", text))  # a reply may be the bare number
    shapes = _shapes(_unquoted(closing.get("annotation")))
    answer = float(_is_number(claimed) and claimed == truth.answer)
    annotation = 0.0 if shapes is None else _annotation_score(shapes, truth)
    return Grade(answer * (0.5 + 0.5 * annotation), answer, annotation)


def _annotation_score(shapes: list[Shape], truth: Truth) -> float:
    if not shapes or not truth.boxes_px:
        return float(len(shapes) == len(truth.boxes_px))
    given = np.array(shapes, dtype=np.float64)
    matched = _point_scores(given, truth) if given.shape[1] == 2 else _box_scores(given, truth)
    return float(matched.sum() / max(len(shapes), len(truth.boxes_px)))


def _box_scores(given: Floats, truth: Truth) -> Floats:
    ours, theirs = np.array(truth.shapes("boxes"))[:, None], given[None]
    corners = np.maximum(ours[..., :2], theirs[..., :2]), np.minimum(ours[..., 2:], theirs[..., 2:])
    shared = (corners[1] - corners[0]).clip(min=0).prod(axis=-1)
    union = _areas(ours) + _areas(theirs) - shared
    return -_cheapest_pairs(-np.divide(shared, union, out=np.zeros_like(shared), where=union > 0))


def _areas(boxes: Floats) -> Floats:
    return (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])


def _point_scores(given: Floats, truth: Truth) -> Floats:
    # Trace takes the reply's units for pixels, even on the 0-1000 scale.
    offsets = np.array(truth.shapes("points"))[:, None] - given[None]
    half_score_px = _HALF_SCORE_WITHOUT_SIZE_PX
    if truth.size_px:
        half_score_px = np.clip(_HALF_SCORE_SHARE * math.hypot(*truth.size_px), *_HALF_SCORE_LIMITS_PX)
    scores: Floats = 0.5 ** (_cheapest_pairs(np.linalg.norm(offsets, axis=-1)) / half_score_px) ** 2
    return scores


def _cheapest_pairs(costs: Floats) -> Floats:
    """The costs of the best one-to-one matching of rows with columns."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and `generate` has no use for it

    matched: Floats = costs[linear_sum_assignment(costs)]
    return matched


def _last_answer_object(reply: str) -> dict[str, Any]:
    """Return the reply's last outermost JSON object that has an answer or an annotation."""
    closing: dict[str, Any] = {}
    end = 0
    for match in deque(_OBJECT_START.finditer(reply), maxlen=_MAX_OBJECTS):
        if match.start() >= end:
            found, end = _object_at(reply, match.start())
            if "answer" in found or "annotation" in found:
                closing = found
    return closing


def _object_at(reply: str, start: int) -> tuple[dict[str, Any], int]:
    """Parse the JSON object at `start`, and return it with its end; an empty object if there is none."""
    try:
        return _DECODER.raw_decode(reply, start)
    except (ValueError, RecursionError):
        flat = _FLAT_OBJECT.match(reply, start)
        return (_unquoted(flat[0]) or {}, flat.end()) if flat else ({}, start)


def _unquoted(value: Any) -> Any:
    """Parse a string as JSON or as Python prints it; None if that fails. Other values pass through."""
    if not isinstance(value, str):
        return value
    try:
        return json.loads(_TRAILING_COMMA.sub("", value.translate(_PYTHON_PUNCTUATION)).replace("None", "null"))
    except (ValueError, RecursionError):
        return None


def _shapes(annotation: Any) -> list[Shape] | None:
    """Return all boxes or all points; None if the annotation is absent or malformed."""
    if isinstance(annotation, dict):
        annotation = annotation.get("bboxes")
    if not isinstance(annotation, list):
        return None
    shapes = [annotation] if annotation and _is_number(annotation[0]) else annotation
    if not all(isinstance(shape, list) and all(map(_is_number, shape)) for shape in shapes):
        return None
    if all(len(shape) == 2 for shape in shapes):
        return shapes
    if all(len(shape) == 4 and shape[0] != shape[2] and shape[1] != shape[3] for shape in shapes):
        return [[min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)] for x0, y0, x1, y1 in shapes]
    return None


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= _MAX_COORDINATE
