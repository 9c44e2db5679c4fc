"""Values as JSON, as spreadsheet cells and as terminal text. What a book or a file name holds stays text."""

import datetime
import json
import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

# Control codes but for newline and tab, and the marks that reverse the direction of the text after them.
_CONTROL_CODES = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def json_value(value: Any) -> Any:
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
            return {str(key): json_value(item) for key, item in value.items()}
        case list() | tuple():
            return [json_value(item) for item in value]
        case bytes():
            return value.hex()
        case _:
            return str(value)


def cell_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool | list | tuple | Mapping):
        return json.dumps(json_value(value), ensure_ascii=False)
    return value.hex() if isinstance(value, bytes) else str(value)


def csv_cell(value: Any) -> str:
    """An apostrophe goes before text that a spreadsheet would run as a formula."""
    text = cell_text(value)
    return printable(f"'{text}" if isinstance(value, str) and _FORMULA_START.match(text) else text)


def printable(text: str) -> str:
    return _CONTROL_CODES.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
