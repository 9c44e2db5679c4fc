"""Values as a spreadsheet must be given them, if it is to show and save them unchanged."""

import re
from typing import Any

from lorelake._values import cell_text, is_formula, printable

_MOST_EXACT = 10**15  # a spreadsheet keeps 15 digits

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)"
)
_PUNCTUATION = r"[\s.,:/()%$€£¥+-]"
# Text that some spreadsheet, in some region, takes for another type. Longer text never is.
_CONVERTED = re.compile(
    rf"(?=.*\d)(?:\d|{_PUNCTUATION}|{_MONTH}|(?<=[\d.])[et](?=[+-]?\d)|(?<![a-z])[ap]m\b|(?<=\d )[ap]\b)+"
    r"|\s*(?:true|false|#(?:n/a|(?:div/0|null|num|ref|value)!|name\?))\s*",
    re.IGNORECASE,
)
_LONGEST_CONVERTED = 400
_SHOWN_AS_WRITTEN = re.compile(r"0|[1-9][0-9]{0,10}")  # from 12 digits, it is shown and saved as 1.23457E+11


def spreadsheet_cell(value: Any, decimal_comma: bool = False) -> str:
    """Format a value so that a spreadsheet keeps it unchanged.

    Text that would be run or converted gets a leading apostrophe. So does text that already has one, so that the change
    can be undone.
    """
    if isinstance(value, float):
        return repr(value).replace(".", ",") if decimal_comma else repr(value)
    if isinstance(value, int) and abs(value) < _MOST_EXACT:
        return cell_text(value)
    text = _list_text(value) if isinstance(value, list) else cell_text(value)
    return printable(f"'{text}" if text.startswith("'") or is_formula(text) or _is_converted(text) else text)


def _list_text(items: list[Any]) -> str:
    if all(isinstance(item, str) for item in items):
        return "\n".join(" ".join(item.splitlines()) for item in items)
    return "; ".join(map(str, items)) if all(isinstance(item, int) for item in items) else cell_text(items)


def _is_converted(text: str) -> bool:
    return (
        len(text) <= _LONGEST_CONVERTED and not _SHOWN_AS_WRITTEN.fullmatch(text) and bool(_CONVERTED.fullmatch(text))
    )
