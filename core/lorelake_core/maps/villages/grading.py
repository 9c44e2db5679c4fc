"""Scores a model's reply to a counting question by Trace's rules."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from lorelake_core.maps.scenes.runs import Floats
from lorelake_core.maps.villages.replies import Claim, Shape, read_reply
from lorelake_core.maps.villages.truth import TRUTH_COLUMNS, Coordinates, Truth

# A point scores a half at this share of the picture's diagonal from its object's centre, within these limits.
_HALF_SCORE_SHARE = 0.035
_HALF_SCORE_LIMITS_PX = (20, 80)
_HALF_SCORE_WITHOUT_SIZE_PX = 32


class Grade(NamedTuple):
    """A reply's scores, each from 0 to 1."""

    total: float  # answer × (0.5 + 0.5 × annotation)
    answer: float
    annotation: float


def grade(
    reply: str | None, question: Mapping[str, Any], *, coordinates: Coordinates | None = None, lenient: bool = False
) -> Grade:
    r"""Scores the last JSON object of a reply, such as `{"annotation": [[0, 48, 48, 96]], "answer": 1}`.

    `question` is a row of the `questions` table or of a trace export. The annotation holds boxes or points, on the
    scale that the row's prompt asks for unless `coordinates` says "pixels" or "0-1000". A part of the reply that is
    missing or malformed scores 0; only a wrong `question` or `coordinates` raises InputError. `lenient` also takes
    `\boxed{6}`, `<answer>6</answer>` and `bbox_2d`.
    """
    truth = Truth.of(question)
    return score(read_reply(reply, lenient), truth.on_scale(coordinates or truth.coordinates))


def reward(completions: Sequence[Any], *, lenient: bool = False, **columns: Any) -> list[float]:
    """A reward function for TRL's trainers: each completion's `total`, as `grade` gives it.

    A completion is text or a list of chat messages. The dataset's columns come as keyword arguments, a list for each:
    those of a trace export, or of `questions`. With only `answer`, the reward is 1 or 0 for the answer alone.
    """
    given = {name: columns[name] for name in TRUTH_COLUMNS if name in columns}
    rewards = []
    for index, completion in enumerate(completions):
        row = {name: values[index] for name, values in given.items()}
        is_annotated = "boxes" in row or "annotation_gt" in row
        scores = grade(completion, row if is_annotated else row | {"boxes": []}, lenient=lenient)
        rewards.append(scores.total if is_annotated else scores.answer)
    return rewards


def score(claim: Claim, truth: Truth) -> Grade:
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
