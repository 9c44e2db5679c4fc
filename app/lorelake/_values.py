"""Formats values as JSON, CSV cells and terminal text, so that nothing in a book or a file name is executed."""

import datetime
import json
import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

# Control codes but for newline and tab, and the marks that reverse the direction of the text after them.
_CONTROL_CODES = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_SEPARATOR = re.compile('[",;\t\n]')

Row = dict[str, Any]


def _json_value(value: Any) -> Any:
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else None
        case Decimal():
            return int(value) if value == value.to_integral_value() else float(value)
        case datetime.date() | datetime.time():
            return value.isoformat()
        case Mapping():
            return {str(key): _json_value(item) for key, item in value.items()}
        case list() | tuple():
            return [_json_value(item) for item in value]
        case bytes():
            return value.hex()
        case _:
            return str(value)


def cell_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool | list | tuple | Mapping):
        return json.dumps(_json_value(value), ensure_ascii=False)
    return value.hex() if isinstance(value, bytes) else str(value)


def is_formula(text: str) -> bool:
    return _FORMULA_START.match(text) is not None


def csv_cell(value: Any) -> str:
    """Format a CSV cell, with an apostrophe before text that a spreadsheet would run as a formula."""
    text = cell_text(value)
    return printable(f"'{text}" if isinstance(value, str) and is_formula(text) else text)


def csv_line(cells: Iterable[str], delimiter: str = ",") -> str:
    """Join cells into a line, quoting any that some spreadsheet might split, since a piece could be a formula."""
    fields = ('"{}"'.format(cell.replace('"', '""')) if _SEPARATOR.search(cell) else cell for cell in cells)
    return delimiter.join(fields) or '""'


def json_document(value: Any) -> str:
    """Format a value as indented JSON, with control codes written as JSON escapes."""
    text = json.dumps(_json_value(value), ensure_ascii=False, indent=2)
    return _CONTROL_CODES.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def printable(text: str) -> str:
    return _CONTROL_CODES.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def printable_line(text: str) -> str:
    """Escape control codes and line breaks, so that a file's name cannot pass for a line of our output."""
    return printable(text).replace("\n", "\\n")
