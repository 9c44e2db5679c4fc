"""Scores a model's reply to a counting question, by Trace's rules."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lorelake_core.maps.villages.replies import Shape, read_reply
from lorelake_core.maps.villages.truth import Coordinates, Truth

Floats = NDArray[np.float64]

# A point scores a half at this share of the picture's diagonal from its object's centre, within these limits.
_HALF_SCORE_SHARE = 0.035
_HALF_SCORE_LIMITS_PX = (20, 80)
_HALF_SCORE_WITHOUT_SIZE_PX = 32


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
    claim = read_reply(reply)
    answer = float(claim.answer == truth.answer)
    annotation = 0.0 if claim.shapes is None else _annotation_score(claim.shapes, truth)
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
    offsets_px = (np.array(truth.shapes("points"))[:, None] - given[None]) * truth.pixels_per_unit
    half_score_px = _HALF_SCORE_WITHOUT_SIZE_PX
    if truth.size_px:
        half_score_px = np.clip(_HALF_SCORE_SHARE * math.hypot(*truth.size_px), *_HALF_SCORE_LIMITS_PX)
    scores: Floats = 0.5 ** (_cheapest_pairs(np.linalg.norm(offsets_px, axis=-1)) / half_score_px) ** 2
    return scores


def _cheapest_pairs(costs: Floats) -> Floats:
    """The costs of the best one-to-one matching of rows with columns."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and `generate` has no use for it

    matched: Floats = costs[linear_sum_assignment(costs)]
    return matched
