"""Reads and edits the text of corrections.toml. An edit leaves every other line, and every comment, as it was."""

import hashlib
import json
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import tomlkit
from pydantic import ValidationError

from lorelake_core.corrections.model import ACTIONS, Correction
from lorelake_core.errors import InputError
from lorelake_core.text.misspellings import meant_key, suggest_key
from lorelake_core.text.syntax_errors import BrokenFileError, parse_toml

VERSION = 1
ID_LENGTH = 8
NEW_FILE = f"""\
# Corrections, applied from top to bottom. After an edit, use `lorelake correct apply` or `lorelake run`.
version = {VERSION}
"""

_COMMON = ("action", "file", "fingerprint", "reason")
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^\\]|\\.)*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|(?P<comment>#[^\n]*)''', re.DOTALL
)
_HEADER = re.compile(r"\s*\[\[\s*correction\s*\]\]\s*")


class Entry(NamedTuple):
    correction_id: str
    correction: Correction
    lines: range  # line numbers, from 1


def parse_entries(text: str) -> list[Entry]:
    """Parse and check the text of corrections.toml, whose line endings must be plain newlines."""
    document = parse_toml(text)
    code = [line.code for line in _lines(text)]
    version, tables = document.pop("version", VERSION), document.pop("correction", [])
    whole = range(1, len(code) + 1)
    if str(version) != str(VERSION):
        fault = f"`version` is {version!r}, and this lorelake reads version {VERSION}. Mend it, or upgrade lorelake."
        raise BrokenFileError(_line_of(code, whole, ["version"]), fault)
    starts = [number for number in whole if _HEADER.fullmatch(code[number - 1])]
    if document or not isinstance(tables, list) or len(tables) != len(starts):
        stray = next(iter(document), "correction")
        remedy = "Start each entry with a line that reads [[correction]]."
        fault = f"`{stray}` is out of place. {'Did you mean `version`?' if meant_key(stray, ['version']) else remedy}"
        raise BrokenFileError(_line_of(code, whole, [stray]), fault)
    entries: dict[str, Entry] = {}
    for table, start, stop in zip(tables, starts, [*starts[1:], whole.stop], strict=False):
        lines = range(start, stop)
        try:
            correction = validated(table)
        except FieldError as error:
            raise BrokenFileError(_line_of(code, lines, error.path), str(error)) from error
        correction_id = _identify(correction, entries)
        entries[correction_id] = Entry(correction_id, correction, lines)
    return list(entries.values())


class FieldError(InputError):
    def __init__(self, path: Sequence[str], fault: str) -> None:
        super().__init__(fault)
        self.path = path


def validated(table: Mapping[str, Any]) -> Correction:
    name = table.get("action")
    if not isinstance(name, str) or name not in ACTIONS:
        fault = "`action` is missing." if name is None else f"There is no action {name!r}."
        raise FieldError(["action"], f"{fault} {suggest_key(str(name), ACTIONS)}")
    action = ACTIONS[name]
    allowed = (*_COMMON, *action.needs, *action.needs_any, *action.allows)
    if stray := next((key for key in table if key not in allowed), None):
        raise FieldError([stray], f"{name} takes no `{stray}`. {suggest_key(stray, allowed)}")
    for choice in (("file", "fingerprint"), *zip(action.needs), action.needs_any):
        if choice and table.keys().isdisjoint(choice):
            raise FieldError([], f"{name} needs {' or '.join(f'`{key}`' for key in choice)}. Add it.")
    try:
        return Correction.model_validate(dict(table))
    except ValidationError as error:
        first = error.errors()[0]
        path = [part for part in first["loc"] if isinstance(part, str)]
        faults = {
            "missing": "is missing or too short. Add it.",
            "extra_forbidden": "is not known. Mend or remove it.",
            "string_pattern_mismatch": "is empty. Fill it in.",
            "string_type": "must be text. Put it in quotes.",
            "tuple_type": "must be a list. Put it in square brackets.",
            "model_type": "must be a table, as in { name = value }. Mend it.",
        }
        other = f"cannot be {first['input']!r}: it {first['msg'].partition(' ')[2]}. Mend it."
        raise FieldError(path, f"`{'.'.join(path)}` {faults.get(first['type'], other)}") from error


def _identify(correction: Correction, taken: Collection[str]) -> str:
    """Derive a correction's id from what it does, so that a new reason, comment or other entry leaves it alone."""
    fields = correction.model_dump(exclude_defaults=True, exclude={"reason"})
    identity = json.dumps(fields, sort_keys=True)
    while (identity := hashlib.sha256(identity.encode()).hexdigest()[:ID_LENGTH]) in taken:
        pass
    return identity


def with_added(text: str, correction: Correction) -> str:
    lines = ["[[correction]]"]
    for key, value in correction.model_dump(exclude_defaults=True).items():
        is_nested = isinstance(value, dict) and any(isinstance(part, dict) for part in value.values())
        parts = {f"{key}.{name}": part for name, part in value.items()} if is_nested else {key: value}
        lines += [f"{name} = {_written(part)}" for name, part in parts.items()]
    return "\n".join([text.rstrip("\n"), "", *lines, ""])


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_written(part)}' for key, part in value.items())} }}"
    if isinstance(value, tuple) and value and isinstance(value[0], dict):
        return "[\n{}]".format("".join(f"    {_written(part)},\n" for part in value))
    if isinstance(value, tuple):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, str):
        # tomlkit writes the escape character in a form that only TOML 1.1 reads.
        return '"{}"'.format("\\u001b".join(tomlkit.string(part).as_string()[1:-1] for part in value.split("\x1b")))
    return str(value)


def without(text: str, entries: Collection[Entry]) -> str:
    """Return the text with these entries removed. Comments among their lines stay."""
    gone = {number for entry in entries for number in entry.lines}
    kept: list[str] = []
    for number, line in enumerate(_lines(text), start=1):
        if number not in gone or line.text.strip() == line.comment.strip() != "":
            kept.append(line.text)
        elif line.comment or (not line.code.strip() and kept and kept[-1]):
            kept.append(line.comment)
    return "\n".join(kept).rstrip("\n") + "\n"


class _Line(NamedTuple):
    text: str
    code: str  # with its strings blotted out, and no comment
    comment: str


def _lines(text: str) -> list[_Line]:
    def blotted(match: re.Match[str]) -> str:
        return "" if match["comment"] else re.sub(r"[^\n]", "_", match[0])

    pairs = zip(text.split("\n"), _STRING_OR_COMMENT.sub(blotted, text).split("\n"), strict=True)
    return [_Line(line, code, line[len(code) :]) for line, code in pairs]


def _line_of(code: Sequence[str], lines: range, path: Sequence[str]) -> int:
    """Return the number of the line that sets this dotted key, or the longest prefix of it that can be found."""
    for depth in range(len(path), 0, -1):
        key = re.compile(r"[\s\[]*" + r"\s*\.\s*".join(map(re.escape, path[:depth])) + r"\s*[=.\]]")
        if found := next((number for number in lines if key.match(code[number - 1])), None):
            return found
    return lines.start
