"""JSON laid out for people to read and compare."""

import json
from typing import Any


def json_text(document: Any) -> str:
    """Format JSON with indents, but keep lists of plain values, and flat records inside lists, on one line."""
    return _lines(document, indent="", is_item=False) + "\n"


def _lines(value: Any, indent: str, is_item: bool) -> str:
    inner = indent + "  "
    if isinstance(value, dict) and value and (not is_item or any(map(_holds_records, value.values()))):
        fields = (f"{inner}{_line(key)}: {_lines(field, inner, False)}" for key, field in value.items())
        return "{\n" + ",\n".join(fields) + f"\n{indent}}}"
    if not is_item and isinstance(value, list | tuple) and value and isinstance(value[0], dict | list | tuple):
        return "[\n" + ",\n".join(inner + _lines(item, inner, True) for item in value) + f"\n{indent}]"
    return _line(value)


def _holds_records(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and isinstance(value[0], dict)


def _line(value: Any) -> str:
    # In ASCII, so that a reader which assumes its system's encoding still gets every name right.
    return json.dumps(value, allow_nan=False)
