"""Writes Obsidian's Markdown, escaping a book's text so that none of it is read as markup."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from lorelake._values import printable
from lorelake_core.saving.names import distinct_names

# Markdown's marks, and Obsidian's for tags, maths, block ids, comments, highlights, fields and HTML entities.
_MARKUP = r"[\\`*_\[\]<>#|$^~]|%(?=%)|(?<=%)%|=(?==)|(?<==)=|(?<=:):|&(?=#?\w+;)"
_MARK = re.compile(_MARKUP)
_OPENING_MARK = re.compile(r"^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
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
    return as_line(escaped_words(text))


def escaped_words(text: str) -> str:
    """Escape text for the middle of a line."""
    return _MARK.sub(lambda match: _ENTITIES.get(match[0], f"\\{match[0]}"), _spaced(text))


def as_line(markdown: str) -> str:
    """Keep escaped words from opening a list or a rule."""
    return _LIST_NUMBER.sub(r"\1\\\2", _OPENING_MARK.sub(r"\\\g<0>", markdown.strip()))


def label(text: str) -> str:
    """Make text safe for links, headings and properties. Links allow no escapes, so markup becomes full-width."""
    widened = _MARK.sub(lambda match: chr(ord(match[0]) + _TO_FULL_WIDTH), _spaced(text).strip())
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


def _spaced(text: str) -> str:
    return printable(re.sub(r"[\s\ufffe\uffff]+", " ", text))  # YAML forbids those two
