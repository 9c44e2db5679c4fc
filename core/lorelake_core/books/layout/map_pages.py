"""Finds the page that holds each level's map."""

from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.sites import KeyedSite, Level
from lorelake_core.books.vocabulary.meanings import meanings

_NEARLY_BLANK_CHARS = 400
_FEWEST_LABELS = 3
_FEWEST_DRAWN_LINES = 5
_MIN_MAP_SHARE = 0.06
_BACK_PAGES = 3
_FARTHEST_CAPTIONED_PAGES = 8


def place_maps(book: BookLines, sites: list[KeyedSite]) -> None:
    """Give each level the page most likely to hold its map. A picture's pixels are never looked at."""
    pages, page_count = book.document.pages, len(book.document.pages)
    maps = [page for page in range(2, page_count + 1) if _looks_like_map(book, page)]
    captioned = [page for page in maps if "map" in meanings(pages[page - 1].text[:_NEARLY_BLANK_CHARS])]
    for site in sites:
        start, end = site.areas[0].page, site.areas[-1].page
        for level in site.levels:
            own_pages = range(level.areas[0].page, level.areas[-1].pages[-1] + 1)
            keys = [area.label for area in level.areas]
            labelled = [page for page, labels in book.labels.items() if _shows_keys(labels, keys)]
            choices = (
                [page for page in labelled if _distance(page, level) <= 1]
                or [page for page in maps if _distance(page, level) <= 1]
                or [page for page in labelled if page >= start - 2]
                or [page for page in captioned if _distance(page, level) <= _FARTHEST_CAPTIONED_PAGES]
                or [page for page in maps if start - 2 <= page <= end + 2]
                or [page for page in maps if page > max(page_count - _BACK_PAGES, start)]
                or [page for page in own_pages if page_count == 1 or pages[page - 1].picture_share >= _MIN_MAP_SHARE]
            )
            if choices:
                level.map_pages = [min(choices, key=lambda page: (_distance(page, level), page))]


def _distance(page: int, level: Level) -> int:
    """How many pages lie between this one and the level's key."""
    return max(level.areas[0].page - page, page - level.areas[-1].page, 0)


def _shows_keys(labels: set[str], keys: list[str]) -> bool:
    return len(labels) >= _FEWEST_LABELS and 2 * sum(map(labels.__contains__, keys)) >= len(keys)


def _looks_like_map(book: BookLines, page: int) -> bool:
    """Whether the page is a picture with little prose or a map's caption, or a drawing made of characters."""
    lines = book.lines_on(page)
    if sum(at in book.map_lines and len(book.lines[at].text) > 7 for at in lines) >= _FEWEST_DRAWN_LINES:
        return True
    if book.document.pages[page - 1].picture_share < _MIN_MAP_SHARE:
        return False
    if book.chars_between(lines.start, lines.stop) < _NEARLY_BLANK_CHARS:
        return True
    return any("map" in meanings(book.lines[at].text) for at in book.headings_between(lines.start, lines.stop))
