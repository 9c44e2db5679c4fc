"""Explains a syntax error in a TOML or JSON file, with the hint that fits its line."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

from lorelake_core.errors import InputError

# A pattern for the faulty line, and its remedy. The first that fits is given.
Hints = Sequence[tuple[str, str]]

_LONGEST_LINE = 500  # some of the patterns are slow on a file that is all one line
_STRING = r"""(?:"(?:[^"\\]|\\.)*"|'[^']*')"""
_OUTSIDE_STRINGS = rf"""^(?:{_STRING}|[^"'#])*?"""
_SHARED_HINTS: Hints = (
    (r"\x00", "Parts of it are in another encoding, as PowerShell's >> leaves them. Retype those in an editor."),
    (r"^\s*```", "Delete the lines that start with backticks."),
    (r"^(<{7}|={7}|>{7})", "It holds the marks of a merge conflict. Keep one side, and delete the marks."),
    (r"""(^|[=:\[,{])\s*[“”„«‘’]|^[^"]*"[^"]*[”“][^"]*$""", 'Use straight quotes, as in "this", not curly ones.'),
    (_OUTSIDE_STRINGS + r"[\xa0\u2000-\u200b\u202f\u3000]", "It has a special space. Retype the spaces of that line."),
    (_OUTSIDE_STRINGS + r"[=:]\s*(?!true|false)(?i:true|false|yes|no|on|off)\s*($|[,#}])", "Write true or false."),
)
_TOML_HINTS: Hints = (
    *_SHARED_HINTS,
    (r'"[^"]*\\(?![\\"])', "A backslash starts an escape in double quotes: a Windows path needs 'single quotes'."),
    (r"^\s*(//|;)", "A comment starts with #."),
    (r"^\s*[\w.-]+\s*:", "Put = between a key and its value, not a colon."),
    (r"=\s*((?i:none|null|nil)\s*)?($|#)", "Give it a value, or delete the line."),
    (r"=\s*([$€£]\s*\d|\d[\d.]*(,\d|\s*[^\W\d_]|\s*[$€£%]))", "Write a number plainly, as in 2.5."),
    (_OUTSIDE_STRINGS + r"[=\[]\s*([A-Za-z]:)?\\", "A Windows path needs 'single quotes' round it."),
    (r"""^\s*[\w.-]+\s*=\s*\[?\s*(?!true\b|false\b)[^\s\d"'\[\]{+-]""", "Put text in quotes."),
    (r"""^\s*[\w.-]+\s*=\s*["'].*["']\s*,\s*["']""", 'Put a list in square brackets, as in ["one", "two"].'),
    (_OUTSIDE_STRINGS + r"""("(?:[^"\\]|\\.)*|'[^']*)$""", "Close the quotes, or use the other kind round the text."),
    (r"^\s*\w+( \w+)+\s*=", "Join the words of a key with _."),
)
_TOML_HINTS_BY_CAUSE: Hints = (
    (r"overwrite|twice|Duplicate|redefine", "That is given twice. Keep one."),
    (r"array", "Put commas between the items of a list, and close it with ]."),
)
_JSON_HINTS: Hints = (
    *_SHARED_HINTS,
    (r'"[^"]*\\(?![\\"/bfnrtu])', "Double each backslash."),
    (r"(^|[:\[,{])\s*'", 'Use "double quotes", not single ones.'),
    (r"^\s*#", "A comment starts with //."),
    (r":\s*None\b", "Write null, not None."),
    (r"(^|[,{])\s*\w+\s*:", "Put each key in double quotes."),
    (r'"\s*:\s*(?!true|false|null)[#A-Za-z]', "Put text in double quotes."),
)
_JSON_HINTS_BY_CAUSE: Hints = (
    (r"','", "A comma is missing before that place, or a bracket is not closed."),
    (r"Unterminated", "Close the quotes."),
)


class BrokenFileError(InputError):
    def __init__(self, line: int, fault: str) -> None:
        super().__init__(f"line {line}: {fault}")


def parse_toml(text: str) -> dict[str, Any]:
    """Parse text whose line endings are plain newlines."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        line = int(match[1]) if (match := re.match(r"line (\d+)", place)) else text.rstrip().count("\n") + 1
        hint = _hint(_TOML_HINTS_BY_CAUSE[:1], cause) or _hint(_TOML_HINTS, text.split("\n")[line - 1])
        remedy = hint or _hint(_TOML_HINTS_BY_CAUSE, cause) or "Mend that line."
        raise BrokenFileError(line, f"this is not valid TOML ({cause}). {remedy}") from error
    except (RecursionError, ValueError) as error:
        raise BrokenFileError(1, "this is not usable TOML. Check that it is the right file.") from error


def json_remedy(line: str, cause: str) -> str:
    return _hint(_JSON_HINTS, line) or _hint(_JSON_HINTS_BY_CAUSE, cause) or "Correct it there."


def _hint(hints: Hints, text: str) -> str | None:
    return next((hint for pattern, hint in hints if re.search(pattern, text[:_LONGEST_LINE])), None)
