"""Finds the answer and the annotation in a model's reply."""

import json
import re
from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

Shape = list[float]  # a box as x0, y0, x1, y1, or a point as x, y

# These bound the time that a runaway reply costs, and keep areas finite.
_MAX_OBJECTS = 1000
_MAX_COORDINATE = 1e12

_OBJECT_START = re.compile(r"""\{\s*["']""")
_FLAT_OBJECT = re.compile(r"\{[^{}]*\}")
_PYTHON_PUNCTUATION = str.maketrans("'()", '"[]')
_TRAILING_COMMA = re.compile(r",\s*(?=[\]}])")
_DECODER = json.JSONDecoder()

_MARKED_ANSWER = re.compile(
    r"\\boxed\s*\{(?:\\\w+\{)?\s*(\d+(?:\.\d+)?)\s*\}|<answer>[\s*$]*(\d+(?:\.\d+)?)[\s*$.]*</answer>", re.IGNORECASE
)
_KEYED_SHAPE = re.compile(r"""["'](?:bbox|point)_2d["']\s*:\s*(\[[^\[\]]*\])""")


class Claim(NamedTuple):
    """What a reply says. A part that is missing or malformed is None."""

    answer: float | None
    shapes: list[Shape] | None


def read_reply(reply: object, lenient: bool = False) -> Claim:
    """Read by Trace's rule. If lenient, a part which that rule does not find is looked for in other common forms."""
    text = _text_of(reply)
    closing = _last_answer_object(text)
    answer = _unquoted(closing.get("answer", text))  # a reply may be the bare number
    shapes = _shapes(_unquoted(closing.get("annotation")))
    if lenient and not _is_number(answer):
        marked = deque(_MARKED_ANSWER.finditer(text), maxlen=1)
        answer = float(marked[0][1] or marked[0][2]) if marked else None
    if lenient and shapes is None:
        shapes = _shapes(_last_keyed_shapes(text))
    return Claim(answer if _is_number(answer) else None, shapes)


def _text_of(reply: object) -> str:
    """The text of a string, of a chat message, or of the last of a list of messages or of their parts."""
    if isinstance(reply, Mapping):
        return _text_of(reply.get("content", reply.get("text")))
    if isinstance(reply, list | tuple):
        return next(filter(None, map(_text_of, (part for part in reversed(reply) if _is_models(part)))), "")
    return reply if isinstance(reply, str) else ""


def _is_models(part: object) -> bool:
    return not isinstance(part, Mapping) or part.get("role", "assistant") == "assistant"


def _last_keyed_shapes(reply: str) -> list[Any] | None:
    """The values of `bbox_2d` or `point_2d` in the reply's last list of objects that have them."""
    shapes: list[Any] = []
    end = 0
    for match in _KEYED_SHAPE.finditer(reply):
        if "[" in reply[end : match.start()]:
            shapes = []
        shapes.append(_unquoted(match[1]))
        end = match.end()
    return shapes or None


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
