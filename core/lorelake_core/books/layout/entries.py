"""Step 5: each area's entry, from its heading to where the next entry or section begins."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from lorelake_core.books.documents.model import Box
from lorelake_core.books.keys.key import Key
from lorelake_core.books.layout.endings import key_end, section_end
from lorelake_core.books.layout.lines import BookLines

Position = tuple[int, int]  # a line of the book, and a character of that line


class Start(NamedTuple):
    """Where an area's entry begins."""

    at: int
    column: int
    name: str
    key: Key | None  # None for a place that has only a name
    list_number: int  # areas of one list share it


class Entry(NamedTuple):
    """Where an area's entry is printed: from `start` up to `end`."""

    start: Position
    end: Position
    name: str
    box: Box | None  # of its heading; None if that is not on the area's first page

    def pages(self, book: BookLines) -> list[int]:
        lines = range(self.start[0] + 1, self.end[0] + (self.end[1] > 0))
        return sorted({book.page_of[self.start[0]], *(book.page_of[at] for at in lines if at not in book.map_lines)})

    def opening(self, book: BookLines) -> str:
        """Its first few lines."""
        return book.opening(self.start[0], max(self.end[0], self.start[0] + 1))[self.start[1] :]

    def ended_at(self, position: Position) -> "Entry":
        return self._replace(end=position) if self.start < position < self.end else self


@dataclass(frozen=True, eq=False, slots=True)
class Area:
    """An area as the layout reader cut it."""

    entry: Entry
    key: Key | None
    list_number: int
    pages: list[int]

    @property
    def at(self) -> int:
        return self.entry.start[0]

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def page(self) -> int:
        return self.pages[0]

    @property
    def label(self) -> str:
        return self.key.label if self.key else self.name


def cut_entries(book: BookLines, starts: list[Start]) -> list[Area]:
    """Cut an area for each start, in the same order."""
    positions = sorted({(start.at, start.column) for start in starts})
    limits = dict(pairwise([*positions, (len(book.lines), 0)]))
    spans = {start: range(start[0], section_end(book, start[0], limit[0])) for start, limit in limits.items()}
    lists = defaultdict(set)
    for start in starts:
        lists[start.list_number].add((start.at, start.column))
    for *others, last in map(sorted, lists.values()):
        spans[last] = range(last[0], key_end(book, spans[last], [spans[other] for other in others]))
    areas = []
    for start in starts:
        position = start.at, start.column
        end = limits[position] if spans[position].stop == limits[position][0] else (spans[position].stop, 0)
        entry = Entry(position, end, start.name, _heading_box(book, start))
        areas.append(Area(entry, start.key, start.list_number, entry.pages(book)))
    return areas


def ended_at(book: BookLines, area: Area, heading: int) -> Area:
    """Cut the area short at the next site's or level's heading, which in plain type looks like its own text."""
    entry = area.entry.ended_at((heading, 0))
    return area if entry is area.entry else replace(area, entry=entry, pages=entry.pages(book))


def _heading_box(book: BookLines, start: Start) -> Box:
    line = book.lines[start.at]
    last = book.lines[start.at + 1] if len(line.text) <= 7 and book.shares_row(start.at, start.at + 1) else line
    return round(line.x0, 1), round(line.y0, 1), round(last.x1, 1), round(line.y1, 1)
