"""Finds the pages that hold each level's map."""

from lorelake_core.readers.layout.lines import Book
from lorelake_core.readers.layout.sites import Level, Site
from lorelake_core.readers.layout.words import meanings

_NEARLY_BLANK_CHARS = 250
_FEWEST_LABELS = 3


def place_maps(book: Book, sites: list[Site]) -> None:
    """Give each level the nearest page that shows its keys, or failing that the nearest that looks like a map."""
    page_count = len(book.document.pages)
    pictures = [page for page in range(1, page_count + 1) if _looks_like_map(book, page)]
    for site in sites:
        for level in site.levels:
            labelled = [page for page in book.labels if _shows_keys(book, page, level)]
            near = [page for page in pictures if _distance(page, level) <= 2]
            at_the_back = [page for page in pictures if page > page_count - 3 and page > level.areas[0].page]
            choices = labelled or near or at_the_back
            if page_count == 1:
                level.map_pages = [1]
            elif choices:
                level.map_pages = [min(choices, key=lambda page: _distance(page, level))]


def _distance(page: int, level: Level) -> int:
    """How many pages lie between this one and the level's key; a tie goes to where the key starts."""
    return max(level.areas[0].page - page, page - level.areas[-1].page, 0)


def _shows_keys(book: Book, page: int, level: Level) -> bool:
    if len(book.labels[page]) < _FEWEST_LABELS:
        return False
    return 2 * sum(area.label in book.labels[page] for area in level.areas) >= len(level.areas)


def _looks_like_map(book: Book, page: int) -> bool:
    """A page with hardly any prose, other than the cover, or one with a map's caption."""
    lines = book.lines_on(page)
    if page > 1 and book.chars_between(lines.start, lines.stop) < _NEARLY_BLANK_CHARS:
        return True
    return any("map" in meanings(book.lines[at].text) for at in book.headings_between(lines.start, lines.stop))
