"""Step 5: each area's entry, from its heading to where the next entry or section begins."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import NamedTuple

from lorelake_core.books.documents.model import Box
from lorelake_core.books.keys.key import Key
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.names import wraps

_LONGEST_ENTRY_PAGES = 4


class Start(NamedTuple):
    """Where an area's entry begins."""

    at: int
    column: int
    name: str
    key: Key | None  # None for a place that has only a name
    list_number: int  # areas of one list share it


@dataclass(frozen=True, eq=False, slots=True)
class Area:
    """An area as the layout reader cut it: its lines from `at` up to `end`, its heading's box and its text."""

    at: int
    end: int
    key: Key | None
    name: str
    list_number: int
    pages: list[int]
    box: Box
    text: str

    @property
    def page(self) -> int:
        return self.pages[0]

    @property
    def label(self) -> str:
        return self.key.label if self.key else self.name


def cut_entries(book: BookLines, starts: list[Start]) -> list[Area]:
    """Cut an area for each start, in the same order."""
    positions = sorted({(start.at, start.column) for start in starts})
    areas = []
    for start in starts:
        following = bisect_right(positions, (start.at, start.column))
        next_at, next_column = positions[following] if following < len(positions) else (len(book.lines), 0)
        end = _section_end(book, start.at, next_at + (next_column > 0))
        places = [start.at, *(at for at in range(start.at + 1, end) if at not in book.map_lines)]
        text = book.prose(places)
        if next_column and places[-1] == next_at:
            text = text[: next_column - len(book.lines[next_at].text)]
        pages = sorted({book.page_of[at] for at in places})
        box = _heading_box(book, start)
        text = text[start.column :].strip()
        areas.append(Area(start.at, end, start.key, start.name, start.list_number, pages, box, text))
    return areas


def ended_at(book: BookLines, area: Area, heading: int) -> Area:
    """Cut the area short at the next site's or level's heading, which in plain type looks like its own text."""
    if not area.at < heading < area.end:
        return area
    places = [area.at, *(at for at in range(area.at + 1, heading) if at not in book.map_lines)]
    whole = book.prose(places)
    text = whole[max(whole.find(area.text[:20]), 0) :].strip()  # the entry may begin in the middle of its line
    return replace(area, end=heading, pages=sorted({book.page_of[at] for at in places}), text=text)


def _section_end(book: BookLines, start: int, limit: int) -> int:
    """The line of the next heading of the entry's rank or above. Smaller ones, such as "Treasure", are its own."""
    limit = min(limit, book.lines_on(book.page_of[start] + _LONGEST_ENTRY_PAGES).start)
    size, is_heading = book.lines[start].size, book.is_larger(start)
    first_text = start + 1 + (wraps(book, start) or len(book.lines[start].text) <= 4)
    for at in book.headings_between(first_text, limit):
        is_above = book.is_larger(at) and book.lines[at].size > size + 0.4
        is_equal = is_heading and at > first_text and book.style(at) == book.style(start)
        leads_to_next = at == limit - 1 and at > first_text and limit < len(book.lines)
        if is_above or is_equal or leads_to_next:
            return at
    return limit


def _heading_box(book: BookLines, start: Start) -> Box:
    line = book.lines[start.at]
    last = book.lines[start.at + 1] if len(line.text) <= 7 and book.shares_row(start.at, start.at + 1) else line
    return round(line.x0, 1), round(line.y0, 1), round(last.x1, 1), round(line.y1, 1)
