"""Finds every place where a book prints a key: opening a line, on a map, in the contents or in a reference.

It uses none of the layout reader's judgement, so it can check any reader.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from lorelake_core.books.documents.model import Document, Line, Page
from lorelake_core.books.keys.key import KEY_WORD, Key, key_readings
from lorelake_core.books.keys.printed import INLINE_KEY, KeyedLine, cross_references, parse_line

# One entry rarely serves more rooms than this; a wider range is a row of a percentile table.
MAX_RANGE_KEYS = 12
# How far a key's text may stand from it, in multiples of the key's type size.
MAX_TEXT_DISTANCE_EM = 4
# Two sentences may well end in neighbouring numbers; this many in one paragraph are a list.
MIN_RUN_ON_KEYS = 4
# Headings of one list differ by rounding, and by more when OCR guessed their size.
SIZE_TOLERANCE = 0.15
OCR_SIZE_TOLERANCE = 0.4

_CONTENTS_LEADER = re.compile(r"(?:[.…·_]\s?){4,}\s*\d*$")
_LEADER_START = re.compile(r"[.…·_]\s?[.…·_]")  # much quicker to look for than the whole leader
_END_OF_A_KEY = re.compile(r"[.)](?:(?<= \d.)|(?<= \d\d.)) [A-Z]")  # much quicker to look for than the whole key
_LEADS_TO_A_KEY = re.compile(rf"\b(?:to|in|from|of|see)(?: {KEY_WORD})?$")


class Position(NamedTuple):
    page: int
    line: int  # an index into the page's lines


class Opening(NamedTuple):
    """A line that opens with a key and has text after it. Each key of a range gets an opening of its own."""

    position: Position
    key: Key
    form: tuple[str, str]  # what stands before and after the key
    title: str
    line: Line
    is_ocr: bool

    def is_set_like(self, other: "Opening") -> bool:
        """Whether the two share a typeface, as the headings of one list do."""
        if self.is_ocr or other.is_ocr:
            return abs(self.line.size - other.line.size) <= OCR_SIZE_TOLERANCE * other.line.size
        is_same_size = abs(self.line.size - other.line.size) <= SIZE_TOLERANCE * other.line.size
        return is_same_size and self.line.is_bold == other.line.is_bold

    def is_written_like(self, other: "Opening") -> bool:
        """Whether the two share both typeface and punctuation."""
        return self.form == other.form and self.is_set_like(other)


class Label(NamedTuple):
    """A key that stands alone, as on a map."""

    position: Position
    key: Key
    line: Line


class Mention(NamedTuple):
    """A key in the contents or in a cross-reference, with the words around it."""

    page: int
    key: Key
    text: str


@dataclass(frozen=True, slots=True)
class Marks:
    """The keys that a book prints, each list in page order."""

    openings: list[Opening] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    contents: list[Mention] = field(default_factory=list)  # bookmarks too
    references: list[Mention] = field(default_factory=list)


def find_marks(document: Document) -> Marks:
    """Collect the openings, map labels, contents entries and cross-references of a book."""
    marks = Marks()
    for page in document.pages:
        _read_lines(page, marks)
        marks.openings.extend(_run_on_openings(page))
        for bookmark in page.bookmarks:
            if found := parse_line(bookmark):
                marks.contents.extend(Mention(page.page, key, found.rest) for key in _keys(found))
        marks.references.extend(Mention(page.page, key, text) for text, key in cross_references(page.text))
    marks.openings.sort(key=lambda opening: (opening.position, opening.key))
    return marks


def _read_lines(page: Page, marks: Marks) -> None:
    """Add each line that opens with a key to the contents, the openings or the labels."""
    labels: list[Label] = []
    for number, line in enumerate(page.lines):
        found = parse_line(line.text)
        if not found or line.role != "body":
            continue
        position, title = Position(page.page, number), found.rest
        form = (found.word + found.bracket, found.mark[:1])
        if _LEADER_START.search(title) and _CONTENTS_LEADER.search(title):
            marks.contents.extend(Mention(page.page, key, _CONTENTS_LEADER.sub("", title)) for key in _keys(found))
        elif _is_prose(found, page.lines, number):
            continue
        elif title := title or _text_beside(page.lines, number):
            is_ocr = page.text_origin == "ocr"
            marks.openings.extend(Opening(position, key, form, title, line, is_ocr) for key in _keys(found))
        else:
            labels.extend(Label(position, key, line) for key in _keys(found))
    marks.labels.extend(_outside_tables(labels))


def _outside_tables(labels: list[Label]) -> list[Label]:
    """Drop labels that are stacked one under another, as in a table's column. A map's are scattered."""
    by_height = sorted(labels, key=lambda label: label.line.y0)
    stacked: set[Position] = set()
    for number, upper in enumerate(by_height):
        for lower in islice(by_height, number + 1, None):
            if lower.line.y0 > upper.line.y1 + upper.line.size:
                break
            if lower.line.y0 > upper.line.y0 and lower.line.x0 < upper.line.x1 and upper.line.x0 < lower.line.x1:
                stacked.update((upper.position, lower.position))
    return [label for label in labels if label.position not in stacked]


def _is_prose(found: KeyedLine, lines: list[Line], number: int) -> bool:
    """Whether the line opens like a key only by chance."""
    line, title = lines[number], found.rest
    if title and not line.text.removesuffix(title).endswith((" ", *found.mark[-1:], "–", "—")):
        return True  # `4, which`
    if title[:1].isdigit() and not line.text.removesuffix(title).endswith(" "):
        return True  # `10:30`
    if number and lines[number - 1].block == line.block and _LEADS_TO_A_KEY.search(lines[number - 1].text[-20:]):
        return True  # a cross-reference that wrapped: `leads to area / 4. The door is locked`
    if not title or found.mark or title[0].isupper():
        return False
    # `Area 4 contains`, or `A goblin` with no typeface of its own for the capital
    return bool(found.word) or (found.first.isalpha() and line.lead_chars > len("A "))


def _run_on_openings(page: Page) -> Iterator[Opening]:
    """The keys in mid-line of a list that is set as one paragraph: `1. Bay. 2. Quarters. 3. Prison.`"""
    if len(_END_OF_A_KEY.findall(page.text)) < MIN_RUN_ON_KEYS:
        return
    is_ocr = page.text_origin == "ocr"
    for _, paragraph in groupby(enumerate(page.lines), lambda numbered: numbered[1].block):
        hits = [(number, line, found) for number, line in paragraph for found in INLINE_KEY.finditer(line.text, 1)]
        numbers = [int(found["number"]) for _, _, found in hits]
        if len(numbers) >= MIN_RUN_ON_KEYS and all(0 < later - earlier <= 2 for earlier, later in pairwise(numbers)):
            for number, line, found in hits:
                key, title = key_readings(found["number"])[0], line.text[found.end() :]
                yield Opening(Position(page.page, number), key, ("", found["mark"]), title, line, is_ocr)


def _text_beside(lines: list[Line], number: int) -> str:
    """The text beside or below a key that has a line to itself; empty if there is none."""
    if number + 1 == len(lines):
        return ""
    key, text = lines[number], lines[number + 1]
    reach = MAX_TEXT_DISTANCE_EM * key.size
    is_beside = -key.size <= text.x0 - key.x1 <= reach and text.y0 < key.y1 and key.y0 < text.y1
    is_below = -key.size <= text.x0 - key.x0 <= 2 * key.size and key.y0 < text.y0 <= key.y1 + key.size
    has_words = sum(map(str.isalpha, text.text)) >= len("Pit")
    return text.text if (is_beside or is_below) and has_words else ""


def _keys(found: KeyedLine) -> list[Key]:
    """Every key that the line can open with. Small letters number steps and options, so they are left out."""
    readings = [keys for keys in found.readings if len(keys) <= MAX_RANGE_KEYS] or [key_readings(found.first)]
    return [key for keys in readings for key in keys if key.alphabet != "small"]
