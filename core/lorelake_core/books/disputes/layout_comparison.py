"""Compares a model's index with the layout reader's, where that is sure of itself.

A model's survey and census can share a mistake, such as overlooking a site. The layout reader makes other mistakes.
Two areas are the same if they were found at the same printed heading, whatever the readers call them.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from lorelake_core.books.census.marks import Opening
from lorelake_core.books.census.runs import MIN_KEYS, is_unsupported
from lorelake_core.books.disputes.names import is_the_town
from lorelake_core.books.disputes.placing import PlacedArea, PlacedIndex, page_dispute, page_span
from lorelake_core.books.layout.explain import WeighedList
from lorelake_core.dispute import Dispute, Verdict
from lorelake_core.text.folding import fold

# A level's areas by their printed headings. Those without one cannot be compared.
_Level = dict[Opening, PlacedArea]


def layout_comparison(
    placed: PlacedIndex, layout: PlacedIndex, doubts: Sequence[Dispute], lists: Sequence[WeighedList]
) -> Iterator[Dispute]:
    """Dispute where `placed` and `layout` differ. `doubts` are the layout's own disputes, `lists` what it weighed."""
    ours, theirs = _by_heading(placed.areas), _by_heading(layout.areas)
    doubted = {doubt.dungeon_id for doubt in doubts if doubt.status == "open"}
    sure = [
        level
        for areas in layout.levels
        if areas[0].dungeon.id not in doubted
        and len(level := _by_heading(areas)) >= MIN_KEYS
        and not is_unsupported(layout.book.document, layout.book.marks, list(level))
    ]
    for level in sure:
        if shared := [heading for heading in level if heading in ours]:
            yield from (_entry_missing(level[one], one, ours, shared) for one in level if one not in ours)
        elif not _is_held_without_headings(placed, level.values()):
            yield _site_missing(list(level.values()), placed.town_name)
    yield from _sites_run_together(sure, ours)
    for level in map(_by_heading, placed.levels):
        if len(level) >= MIN_KEYS and theirs.keys().isdisjoint(level):
            yield from _list_rejected(placed, level, lists)


def _by_heading(areas: Iterable[PlacedArea]) -> _Level:
    return {area.heading: area for area in areas if area.heading}


def _is_held_without_headings(placed: PlacedIndex, areas: Iterable[PlacedArea]) -> bool:
    """Whether the index has most of these areas by name, under keys of its own such as `Crypt 1`."""
    held = {(area.page, fold(area.area.name)) for area in placed.areas if area.area.name and not area.heading}
    found = [(area.page, fold(area.area.name)) in held for area in areas]
    return 2 * sum(found) > len(found)


def _entry_missing(area: PlacedArea, heading: Opening, ours: _Level, shared: list[Opening]) -> Dispute:
    earlier = [one for one in shared if one.key.sequence == heading.key.sequence and one.key < heading.key]
    neighbour = ours[earlier[-1] if earlier else shared[0]]
    title = f"{area.label} {area.area.name}".strip()
    readings = "no area", title
    message = (
        f'{neighbour.site}: the layout reader found an entry "{title}" on page {area.page}, which the index lacks.'
    )
    # A model may fairly count 4a as a part of 4.
    verdict: Verdict = "upheld" if heading.key.part and neighbour.key == heading.key.whole else "overturned"
    return neighbour.dispute("entry_missing", "layout", readings, message, verdict, key=area.area.key, page=area.page)


def _site_missing(areas: list[PlacedArea], town_name: str) -> Dispute:
    first, last = areas[0], areas[-1]
    listed = f"{first.site} (keys {first.label} to {last.label})"
    is_town = is_the_town(first.dungeon.name, town_name)
    message = f"The layout reader found {listed} on {_pages(areas)}, which the index lacks. " + (
        "That is the home town, which is never a dungeon." if is_town else "Check whether that list keys a place."
    )
    verdict: Verdict = "upheld" if is_town else "undecided"
    return page_dispute(first.page, "site_missing", "layout", ("no such site", listed), message, verdict)


def _sites_run_together(sure: list[_Level], ours: _Level) -> Iterator[Dispute]:
    """Dispute a level of the index that runs on where the layout reader starts another named site."""
    for earlier, later in pairwise(sure):
        end, start = list(earlier)[-1], next(iter(later))
        site = later[start].dungeon
        if site is earlier[end].dungeon or not site.name or end not in ours or start not in ours:
            continue
        if (area := ours[start]).level is ours[end].level:
            message = (
                f"The layout reader starts another site, {site.name}, at area {area.label} of {area.site}. "
                f"Check on page {area.page} whether it has its own entrance."
            )
            yield area.dispute("sites_run_together", "layout", (area.dungeon.name, site.name), message)


def _list_rejected(placed: PlacedIndex, level: _Level, lists: Sequence[WeighedList]) -> Iterator[Dispute]:
    """Dispute a level that the layout reader weighed and clearly rejected. One that it never saw is no dispute."""
    heading, first = next(iter(level.items()))
    if not any(
        weighed.first_page == first.page and heading.line.text.startswith(weighed.opening)
        for weighed in lists
        if not weighed.is_taken and not weighed.is_close_call
    ):
        return
    areas = list(level.values())
    is_doubtful = is_unsupported(placed.book.document, placed.book.marks, list(level))
    readings = f"{len(first.level.areas)} areas", "no such site"
    message = (
        f"{first.site}: the layout reader does not take {first.label} to {areas[-1].label} on {_pages(areas)} "
        "for areas. "
        + (
            "Their entries say little of rooms, so check that they are not a table or a list of quests."
            if is_doubtful
            else "But their entries describe rooms, or the book repeats their keys."
        )
    )
    verdict: Verdict = "undecided" if is_doubtful else "upheld"
    yield first.dispute("list_rejected", "layout", readings, message, verdict, key=None)


def _pages(areas: list[PlacedArea]) -> str:
    pages = [area.page for area in areas if area.page]
    return page_span(min(pages), max(pages))
