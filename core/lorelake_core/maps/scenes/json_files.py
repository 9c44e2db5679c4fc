"""Reads the JSON files that describe a map, tolerating the slips that editors and people make."""

import json
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lorelake_core.errors import InputError
from lorelake_core.text.decoding import decode_text
from lorelake_core.text.display import clean_line, display_name, unreadable
from lorelake_core.text.misspellings import meant_key
from lorelake_core.text.syntax_errors import json_remedy

# Each pattern matches whole strings first, so that nothing inside one is mistaken for a comment or a comma.
_STRING = r'(?P<string>"(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])", re.DOTALL)
# Catalogs are often pasted from a chat, with the lines that open and close its code block.
_CODE_FENCE = re.compile(r"\A\s*```\w*|```\s*\Z")
_LONGEST_QUOTE = 40


def read_json(path: Path) -> Any:
    """Read a JSON file in UTF-8, UTF-16 or Windows-1252. Comments, trailing commas and a code fence are allowed."""
    try:
        text = decode_text(path.read_bytes())
    except OSError as error:
        raise unreadable(path, error) from error
    name = display_name(path)
    if not text.strip():
        raise InputError(f"{name} is empty. Restore it or delete it.")
    with suppress(ValueError, RecursionError):  # most files need no mending, which costs ten times the parsing
        return json.loads(text)
    text = _CODE_FENCE.sub("", re.sub(r"\r\n?", "\n", text))
    for pattern in (_COMMENT, _TRAILING_COMMA):
        text = pattern.sub(_blank_unless_string, text)
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        fault = error.msg.removesuffix(" at").lower()
        remedy = json_remedy(text.split("\n")[error.lineno - 1], error.msg)
        raise InputError(f"{name} is not valid JSON ({fault} at {place}). {remedy}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{name} is not usable JSON. Check that it is the right file.") from error


def value_at(value: Any, keys: Iterable[str]) -> Any:
    """Follow keys into nested objects; None if any is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def misspellings(section: object, known: Collection[str], where: str, unused: Collection[str] = ()) -> Iterator[str]:
    """A warning for each key that is nearly one of the known keys that the section lacks."""
    if not isinstance(section, Mapping):
        return
    absent = [key for key in known if key not in section]
    for key in map(str, section):
        if key not in known and key not in unused and key[:1] != "_" and (meant := meant_key(key, absent)):
            yield f"{where} has {quote(key)}, which is ignored. Rename it if you meant {meant}."


def as_number(value: object) -> float | None:
    """A finite number, written with or without quotes; None for anything else."""
    if isinstance(value, bool):
        return None
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def quote(value: object) -> str:
    """A value as the user wrote it, short enough for a one-line message."""
    text = clean_line(json.dumps(value, default=str, ensure_ascii=False))
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def parse_world_size(value: object, setting: str) -> tuple[float, float]:
    """Check a world's width and depth in metres. `setting` names the value's origin in the error message."""
    if isinstance(value, list | tuple) and len(value) == 2:
        width, depth = map(as_number, value)
        if width is not None and depth is not None and min(width, depth) > 0:
            return width, depth
    raise InputError(f"{setting} is {quote(value)}. Give a width and a depth in metres above 0, such as [80, 60].")


def _blank_unless_string(match: re.Match[str]) -> str:
    """Replace a match with spaces unless it is a string, so that a syntax error keeps its line and column."""
    return match["string"] or re.sub(r"[^\n]", " ", match[0])
