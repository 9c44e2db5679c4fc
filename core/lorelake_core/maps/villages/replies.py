"""What a model's reply claims. Nothing here raises, whatever the reply holds."""

import json
import re
from collections import deque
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


class Claim(NamedTuple):
    answer: float | None
    shapes: list[Shape] | None  # all boxes or all points; None if absent or malformed


def read_reply(reply: object) -> Claim:
    if not isinstance(reply, str):
        return Claim(None, None)
    closing = _closing_object(reply)
    answer = _unquoted(closing.get("answer", reply))  # a reply may be the bare number
    return Claim(answer if _is_number(answer) else None, _shapes(_unquoted(closing.get("annotation"))))


def _closing_object(reply: str) -> dict[str, Any]:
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
