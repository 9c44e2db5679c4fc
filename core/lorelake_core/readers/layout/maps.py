"""Finds the pages that hold each level's map."""

from itertools import pairwise

from lorelake_core.readers.layout.lines import Book
from lorelake_core.readers.layout.sites import Level, Site
from lorelake_core.readers.layout.words import meanings

_NEARLY_BLANK_CHARS = 250
_FEWEST_LABELS = 3
_BACK_PAGES = 3
_SMALLEST_MAP_HEIGHT = 0.2  # of the page


def place_maps(book: Book, sites: list[Site]) -> None:
    """Give each level the page that best passes for its map. One that shows the level's keys outranks any other."""
    page_count = len(book.document.pages)
    pictures = [page for page in range(1, page_count + 1) if _looks_like_map(book, page)]
    for site in sites:
        start = site.areas[0].page
        for level in site.levels:
            own_pages = range(level.areas[0].page, level.areas[-1].pages[-1] + 1)
            choices = (
                [page for page in book.labels if _distance(page, level) <= 1 and _shows_keys(book, page, level)]
                or [page for page in pictures if _distance(page, level) <= 1]
                or [page for page in book.labels if page >= start and _shows_keys(book, page, level)]
                or [page for page in pictures if page > max(page_count - _BACK_PAGES, start)]
                or [page for page in own_pages if page_count == 1 or _has_gap_for_picture(book, page)]
            )
            if choices:
                level.map_pages = [min(choices, key=lambda page: (_distance(page, level), page))]


def _distance(page: int, level: Level) -> int:
    """How many pages lie between this one and the level's key."""
    return max(level.areas[0].page - page, page - level.areas[-1].page, 0)


def _shows_keys(book: Book, page: int, level: Level) -> bool:
    if len(book.labels[page]) < _FEWEST_LABELS:
        return False
    return 2 * sum(area.label in book.labels[page] for area in level.areas) >= len(level.areas)


def _looks_like_map(book: Book, page: int) -> bool:
    """A page with hardly any prose, other than the cover, or one with a map's caption."""
    lines = book.lines_on(page)
    if sum(at in book.drawn and len(book.lines[at].text) > 7 for at in lines) >= 5:
        return True  # drawn in characters
    if page > 1 and book.chars_between(lines.start, lines.stop) < _NEARLY_BLANK_CHARS:
        return True
    captions = [book.lines[at].text for at in book.headings_between(lines.start, lines.stop)]
    return page > 1 and any("map" in meanings(caption) for caption in captions)


def _has_gap_for_picture(book: Book, page: int) -> bool:
    """Whether a column breaks off for a while and then goes on, or starts far below the others."""
    lines = [book.lines[at] for at in book.lines_on(page) if at not in book.drawn]
    least = _SMALLEST_MAP_HEIGHT * book.document.pages[page - 1].height_pt
    top = min((line.y0 for line in lines), default=0)
    for before, line in pairwise(lines):
        is_new_column = line.y0 < before.y0 and line.x0 > before.x1
        if line.y0 - (top if is_new_column else before.y1) > least:
            return True
    return False
