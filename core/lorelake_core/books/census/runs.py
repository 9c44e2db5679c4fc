"""Chains openings that count upwards into runs, and keeps the runs that have evidence of keying a place."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from lorelake_core.books.census.marks import Marks, Opening, Position
from lorelake_core.books.documents.model import Document, Line
from lorelake_core.books.vocabulary.meanings import has_structure_word
from lorelake_core.text.folding import fold

KEY_SEQUENCE = "key_sequence"

MIN_KEYS = 3
MAX_SKIPPED_KEYS = 2
# A long entry and a full-page map can both come between two keys.
MAX_PAGES_APART = 3
# An entry is judged by its start, so that the last of a list is not credited with the rest of the book.
ENTRY_SAMPLE_LINES = 12
# Rows of a table run to a few words; a place takes a sentence or more.
MIN_ENTRY_CHARS = 70
MIN_PLACE_SHARE = 0.5
SCANT_PLACE_SHARE = 0.25
# The share of a list's keys that a map or the contents must repeat to count as evidence.
MIN_REPEATED_SHARE = 0.6
MIN_REFERENCED_KEYS = 2
MAX_TITLE_CHARS = 40

TABLE_TITLE = re.compile(
    r"\b\d?[dw](?:4|6|8|10|12|20|66|100)\b|\b(?:roll|rumou?r|random|wandering|table|tabelle|gerücht|rumeur|licen[cs]e)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class KeyRun:
    """Openings that count upwards, and the kinds of evidence that they key a place."""

    openings: list[Opening]
    grounds: list[str]


def find_key_runs(document: Document, marks: Marks) -> list[KeyRun]:
    """The book's lists of keyed places, in page order. Lists with no evidence are left out."""
    runs = []
    for openings in _chain(_in_key_order([opening for opening in marks.openings if not opening.key.is_hex])):
        if len(openings) < MIN_KEYS or _has_table_title(document, openings[0].position):
            continue
        entries = list(_entry_samples(document, openings))
        share_of_places = _share_of_places(entries)
        repeats = list(repeating_evidence(openings, marks))
        if median(map(len, entries)) >= MIN_ENTRY_CHARS and share_of_places >= MIN_PLACE_SHARE:
            runs.append(KeyRun(openings, [KEY_SEQUENCE, *repeats]))
        elif repeats and share_of_places:
            runs.append(KeyRun(openings, repeats))
    return runs


def is_unsupported(document: Document, marks: Marks, openings: list[Opening]) -> bool:
    """Whether nothing but their counting upwards suggests that these lines key a place."""
    if any(repeating_evidence(openings, marks)):
        return False
    share = _share_of_places(list(_entry_samples(document, openings)))
    return share < (MIN_PLACE_SHARE if _has_table_title(document, openings[0].position) else SCANT_PLACE_SHARE)


def lines_before(document: Document, position: Position, count: int) -> list[Line]:
    """Up to `count` body lines before a position, nearest first, looking back as far as the previous page."""
    lines = document.pages[position.page - 1].lines[: position.line]
    if position.page > 1 and len(lines) < 2 * count:
        lines = document.pages[position.page - 2].lines + lines
    return [line for line in reversed(lines[-2 * count :]) if line.role == "body"][:count]


def _in_key_order(openings: list[Opening]) -> Iterator[Opening]:
    """Sort a page's openings by key where they form one unbroken sequence, as entries around a map do."""
    for _, on_page in groupby(openings, lambda opening: opening.position.page):
        page = list(on_page)
        slots: defaultdict[object, list[int]] = defaultdict(list)
        for slot, opening in enumerate(page):
            slots[opening.form, opening.key.sequence, opening.line.is_bold].append(slot)
        for alike in slots.values():
            ordered = sorted((page[slot] for slot in alike), key=lambda opening: opening.key)
            # A single step back is one list ending and the next beginning.
            steps_back = sum(page[later].key < page[earlier].key for earlier, later in pairwise(alike))
            if steps_back > 1 and all(later.key.follows(earlier.key) for earlier, later in pairwise(ordered)):
                for slot, opening in zip(alike, ordered, strict=True):
                    page[slot] = opening
        yield from page


def _chain(openings: Iterable[Opening]) -> list[list[Opening]]:
    """Add each opening to the latest run that it continues, so that a table inside an entry does not end the list."""
    runs = []
    open_runs: defaultdict[object, list[list[Opening]]] = defaultdict(list)
    for opening in openings:
        alike = open_runs[opening.form, opening.key.sequence]
        alike[:] = [run for run in alike if opening.position.page - run[-1].position.page <= MAX_PAGES_APART]
        continued = (
            number
            for skipping in (0, MAX_SKIPPED_KEYS)
            for number in reversed(range(len(alike)))
            if opening.key.follows(alike[number][-1].key, skipping) and opening.is_set_like(alike[number][-1])
        )
        if (number := next(continued, None)) is None:
            runs.append([opening])
            alike.append(runs[-1])
        else:
            alike.append(alike.pop(number))
            alike[-1].append(opening)
    return runs


def _has_table_title(document: Document, first: Position) -> bool:
    """Whether one of the two lines above is a table's title. Column heads may come between."""
    above = [line.text for line in lines_before(document, first, count=2)]
    return any(TABLE_TITLE.search(text) for text in above if len(text) <= MAX_TITLE_CHARS or text.endswith(":"))


def _entry_samples(document: Document, openings: list[Opening]) -> Iterator[str]:
    """The first lines of each entry, as one text each."""
    positions = sorted({opening.position for opening in openings})
    for (page, start), following in zip(positions, [*positions[1:], None], strict=True):
        end = start + ENTRY_SAMPLE_LINES
        if following and following.page == page:
            end = min(end, following.line)
        yield " ".join([line.text for line in document.pages[page - 1].lines[start:end]])


def _share_of_places(entries: list[str]) -> float:
    return sum(map(has_structure_word, entries)) / len(entries)


def repeating_evidence(openings: list[Opening], marks: Marks) -> Iterator[str]:
    """The kinds of evidence, apart from the list itself, that repeat its keys."""
    keys = {opening.key for opening in openings}
    first_page, last_page = openings[0].position.page, openings[-1].position.page
    nearby = range(first_page - 1, last_page + 2)
    labelled = {label.key for label in marks.labels if label.position.page in nearby}
    if len(keys & labelled) >= max(MIN_KEYS, MIN_REPEATED_SHARE * len(keys)):
        yield "map_labels"
    listed = {(one.key, fold(one.text)[: len("Pit")]) for one in marks.contents if one.key in keys}
    titles = {(opening.key, fold(opening.title)[: len("Pit")]) for opening in openings}
    if len(titles & listed) >= MIN_REPEATED_SHARE * len(titles):
        yield "contents"
    referenced = {mention.key for mention in marks.references if first_page <= mention.page <= last_page}
    if len(keys & referenced) >= MIN_REFERENCED_KEYS:
        yield "cross_references"
