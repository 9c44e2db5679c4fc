"""Where the recount of a generated question differs from its generator's record."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from lorelake_core.dispute import Dispute

_REMEDY = "The map or its record has changed since it was generated: generate it again, or leave it out."
_MAX_BOXES_NAMED = 3


def question_dispute(question: Mapping[str, Any]) -> Dispute:
    """Build the dispute for a row of `questions` that the recount did not confirm."""
    answer, claimed_answer = question["answer"], question["generator_answer"]
    boxes, claimed_boxes = question["boxes"], question["generator_boxes"]
    extra = {name: box for name, box in zip(question["instance_ids"], boxes, strict=True) if box not in claimed_boxes}
    details = _listed("Only the map has", [f"{name} at {box}" for name, box in extra.items()])
    details += _listed("Only the record has", [str(box) for box in claimed_boxes if box not in boxes])
    readings = str(answer), str(claimed_answer)
    if question["fault"]:
        kind, readings = "not_countable", (question["fault"], str(claimed_answer))
        finding = f"the generator says {claimed_answer}, but the map has no answer ({question['fault']})."
    elif answer != claimed_answer:
        kind, finding = "answer_differs", f"the map gives {answer}, but the generator says {claimed_answer}.{details}"
    else:
        kind, readings = "witnesses_differ", (json.dumps(sorted(boxes)), json.dumps(sorted(claimed_boxes)))
        finding = f"the map and the generator both give {answer}, but with different boxes.{details}"
    return Dispute(
        kind=kind,
        checked_against="generator",
        class_name=question["target"],
        instance_id=next(iter(extra), None),
        reading=readings[0],
        second_reading=readings[1],
        message=f"Question {question['question_id']}, counting {question['target']}: {finding} {_REMEDY}",
    )


def _listed(opening: str, items: Sequence[str]) -> str:
    more = f" and {len(items) - _MAX_BOXES_NAMED} more" if len(items) > _MAX_BOXES_NAMED else ""
    return f" {opening} {', '.join(items[:_MAX_BOXES_NAMED])}{more}." if items else ""
