"""Writes Obsidian's Markdown, escaping a book's text so that none of it is read as markup."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from lorelake._values import printable
from lorelake_core.saving.names import distinct_names

# Markdown's marks, and Obsidian's for tags, maths, block ids, comments, highlights, fields and HTML entities.
_MARKUP = r"[\\`*_\[\]<>#|$^~]|%(?=%)|(?<=%)%|=(?==)|(?<==)=|(?<=:):|&(?=#?\w+;)"
_IN_TEXT = re.compile(rf"{_MARKUP}|^[-+=]")
_IN_LABEL = re.compile(_MARKUP)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
_BULLET = re.compile(r"([•◦▪●■‣-])\s+(?=\S)")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_TO_FULL_WIDTH = ord("＃") - ord("#")
_IN_NAMES = str.maketrans({'"': "'", "?": None, "/": "-", ":": "-"})
_PLAIN_UNDERSCORE = re.compile(r"(?<=[^\W_])＿(?=[^\W_])")


class Note(NamedTuple):
    path: str  # from the top of the vault, without `.md`
    title: str

    def link(self) -> str:
        return f"[[{self.path}|{label(self.title)}]]"

    def link_to(self, heading: str, shown: str | None = None) -> str:
        """Link to a heading in this note. `heading` must have been through `label`."""
        return f"[[{self.path}#{heading}|{label(shown or heading)}]]"


def escaped(text: str) -> str:
    """Escape text as one line of Markdown."""
    line = _IN_TEXT.sub(lambda match: _ENTITIES.get(match[0], f"\\{match[0]}"), _one_line(text))
    return _LIST_NUMBER.sub(r"\1\\\2", line)


def label(text: str) -> str:
    """Make text safe for links, headings and properties. Links allow no escapes, so markup becomes full-width."""
    widened = _IN_LABEL.sub(lambda match: chr(ord(match[0]) + _TO_FULL_WIDTH), _one_line(text))
    return _PLAIN_UNDERSCORE.sub("_", widened)


def note_names(titles: Iterable[str]) -> list[str]:
    """Distinct file names that any disk allows, and that a link can hold."""
    plain = (label(title).replace(": ", " - ").translate(_IN_NAMES) for title in titles)
    return distinct_names(re.sub(r"\.(?=md)", " ", name, flags=re.IGNORECASE) for name in plain)


def heading_key(heading: str) -> str:
    """Normalize a heading as Obsidian does when it follows a link, ignoring punctuation and letter case."""
    return " ".join(re.sub(r"[\W_]", " ", heading).casefold().split())


def note_text(properties: Mapping[str, Any], blocks: Iterable[str]) -> str:
    """Render a note with YAML front matter. Values are quoted as JSON, which is valid YAML."""
    stated = (f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in properties.items() if value)
    return "".join(["---\n", *stated, "---\n", "\n\n".join(filter(None, blocks)), "\n"])


def section(heading: str, *blocks: str) -> str:
    """Render a headed section, or nothing if all its blocks are empty."""
    return "\n\n".join(filter(None, [f"## {heading}", *blocks])) if any(blocks) else ""


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def paragraphs(text: str) -> str:
    """Render a book's text as escaped paragraphs, turning its own bullets into a list."""
    blocks: list[str] = []
    was_item = False
    for line in filter(str.strip, text.splitlines()):
        bullet = _BULLET.match(line)
        if bullet and was_item:
            blocks[-1] += f"\n{'    ' if bullet[1] == '◦' else ''}- {escaped(line[bullet.end() :])}"
        else:
            blocks.append(f"- {escaped(line[bullet.end() :])}" if bullet else escaped(line))
        was_item = bool(bullet)
    return "\n\n".join(blocks)


def _one_line(text: str) -> str:
    return printable(" ".join(re.sub("[\ufffe\uffff]", " ", text).split()))  # YAML forbids those two
