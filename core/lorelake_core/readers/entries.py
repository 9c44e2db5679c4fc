"""Finds each area's heading and whole text on its page, whoever read the book."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lorelake_core.documents.model import Document
from lorelake_core.readers.answers import WindowAnswer
from lorelake_core.readers.layout.entries import Box, Start, cut_entries
from lorelake_core.readers.layout.keys import Candidate, find_candidates, inline_candidates
from lorelake_core.readers.layout.lines import Book
from lorelake_core.readers.layout.words import words_of
from lorelake_core.survey.index import SurveyArea, SurveyIndex
from lorelake_core.survey.slugs import canonical_slug


class Entry(NamedTuple):
    box: Box | None  # the heading, on the area's first page; None if it was not found there
    text: str


def locate_entries(document: Document, index: SurveyIndex, answers: Iterable[WindowAnswer]) -> dict[str, Entry]:
    """An entry for every area of the index, by `dungeon_id/level/key`. One that is not printed has no box or text."""
    areas = {
        f"{dungeon.id}/{level.number}/{area.key}": area
        for dungeon in index.dungeons
        for level in dungeon.levels
        for area in level.areas
    }
    recorded: dict[tuple[str, str, int], list[Entry]] = defaultdict(list)
    for answer in answers:
        for entry in answer.evidence.get("entries", ()):
            recorded[entry["key"], entry["name"], entry["page"]].append(Entry(tuple(entry["box"]), entry["text"]))
    entries = {}
    for area_id, area in areas.items():
        if same := recorded.get((_label(area), area.name, min(area.source_pages, default=0))):
            entries[area_id] = same.pop(0)
    if len(entries) < len(areas):
        entries = _search_pages(Book(document), areas) | entries
    return {area_id: entries.get(area_id, Entry(None, "")) for area_id in areas}


def _label(area: SurveyArea) -> str:
    return area.source_label or area.key


def _search_pages(book: Book, areas: dict[str, SurveyArea]) -> dict[str, Entry]:
    """Look for all the areas together, since each entry ends where another starts."""
    by_page: dict[int, list[Candidate]] = defaultdict(list)
    for candidate in find_candidates(book):
        by_page[book.page_of[candidate.at]].append(candidate)
    starts: dict[str, Start] = {}
    used: set[tuple[str, int]] = set()
    previous = -1
    for area_id, area in areas.items():
        choices = [
            (_fit(book, area, at, column) + (at >= previous), -at, column)
            for page in area.source_pages
            for at, column in _possible_starts(book, area, page, by_page[page])
            if (_label(area), at) not in used
        ]
        if choices:
            _, negated, column = max(choices)
            previous = -negated
            used.add((_label(area), previous))
            starts[area_id] = Start(previous, column, area.name, None, 0)
    return {
        area_id: Entry(found.box if found.page == min(areas[area_id].source_pages) else None, found.text)
        for area_id, found in zip(starts, cut_entries(book, list(starts.values())), strict=True)
    }


def _possible_starts(book: Book, area: SurveyArea, page: int, candidates: list[Candidate]) -> list[tuple[int, int]]:
    """Lines of the page that open with the area's key or name; failing those, its key within a line."""
    slug = canonical_slug(_label(area))
    lines = book.lines_on(page)

    def with_key(among: list[Candidate]) -> list[tuple[int, int]]:
        return [found.position for found in among if any(canonical_slug(key.label) == slug for key in found.keys)]

    name = words_of(area.name or _label(area))
    named = [(at, 0) for at in lines if name and at not in book.drawn and _opens_with(book.lines[at].text, name)]
    return with_key(candidates) + named or with_key(inline_candidates(book, lines.start, lines.stop))


def _opens_with(text: str, name: list[str]) -> bool:
    """A key's letter or a word such as "Room" may come before the name."""
    words = words_of(text)
    return name in (words[: len(name)], words[1 : len(name) + 1])


def _fit(book: Book, area: SurveyArea, at: int, column: int) -> float:
    """A heading has the key and the name, in type that stands out; a table's row or a cross-reference has less."""
    text = book.opening(at, at + 2)[column:]
    name = set(words_of(area.name))
    name_share = len(name.intersection(words_of(text))) / len(name) if name else 0
    has_key = f"-{canonical_slug(_label(area))}-" in f"-{canonical_slug(text[: len(_label(area)) + 12])}-"
    return 3 * name_share + 2 * has_key + 2 * book.stands_out(at) + book.opens_paragraph(at)
