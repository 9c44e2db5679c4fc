"""Checks a site whose areas are headings with no keys. It has no sequence to show a gap, so its typesetting must."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from lorelake_core.books.census.runs import MIN_PLACE_SHARE
from lorelake_core.books.disputes.placing import PlacedArea, PlacedIndex
from lorelake_core.books.disputes.printed import page_span
from lorelake_core.books.documents.model import Line
from lorelake_core.books.vocabulary.meanings import structure_words
from lorelake_core.dispute import Dispute
from lorelake_core.text.folding import fold_phrase

MAX_QUOTED_HEADINGS = 3

_Style = tuple[str, int, bool]


def unkeyed_site_disputes(placed: PlacedIndex) -> Iterator[Dispute]:
    for _, group in groupby(placed.areas, lambda area: area.dungeon.id):
        areas = list(group)
        unkeyed = [area for area in areas if area.page and not area.key and not any(map(str.isdigit, area.label))]
        # A lone place among keyed sites is a one-room lair, which has no list to be checked against.
        if 2 * len(unkeyed) <= len(areas) or (len(areas) == 1 and any(area.key for area in placed.areas)):
            continue
        first_page = min(area.page or 1 for area in unkeyed)
        last_page = max(page for area in unkeyed for page in (area.page or 1, *area.area.source_pages))
        pages = placed.book.document.pages[first_page - 1 : last_page]
        lines = [line for page in pages for line in page.lines if line.role == "body"]
        if doubt := _doubt(lines, unkeyed):
            first = areas[0]
            yield Dispute(
                kind="unkeyed_site",
                checked_against="page",
                reading=f"{len(areas)} areas",
                second_reading=doubt,
                message=f"{first.dungeon.name or first.dungeon.id} has no keys, so its areas were taken "
                f"from the headings on {page_span(first_page, last_page)}, but {doubt}.",
                **first.place(level=None, key=None),
            )


def _doubt(lines: list[Line], areas: list[PlacedArea]) -> str:
    """Why the areas may not be the site's places; empty if they are one unbroken list that speaks of rooms."""
    leads = [fold_phrase(line.text[: line.lead_chars]) for line in lines]
    starts = sorted({start for area in areas if (start := _find_heading(lines, leads, area)) is not None})
    styles = Counter(_style(lines[start]) for start in starts)
    if len(starts) < len(areas) or len(styles) > 1:
        return "they are not all set in one style"
    is_heading = [_style(line) in styles and line.block != lines[number - 1].block for number, line in enumerate(lines)]
    left_out = [lines[number] for number in range(starts[0], starts[-1]) if is_heading[number] and number not in starts]
    if left_out:
        quoted = ", ".join(f'"{line.text[: line.lead_chars].strip()}"' for line in left_out[:MAX_QUOTED_HEADINGS])
        return f"others in the same style were left out: {quoted}"
    entries = [lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]
    if sum(any(structure_words(line.text) for line in entry) for entry in entries) < MIN_PLACE_SHARE * len(entries):
        return "most of their entries say nothing of rooms"
    return ""


def _find_heading(lines: list[Line], leads: list[str], area: PlacedArea) -> int | None:
    """The most prominent line that opens with the area's name, or with its first half if the name wraps."""
    name = fold_phrase(area.label)
    matches = [
        number
        for number, lead in enumerate(leads)
        if lead and (lead.startswith(name) or (name.startswith(lead) and 2 * len(lead) >= len(name)))
    ]
    return max(matches, key=lambda number: (lines[number].size, lines[number].is_bold), default=None)


def _style(line: Line) -> _Style:
    return line.font, round(line.size), line.is_bold
