"""Checks that what the index holds is printed where it says."""

from collections.abc import Iterator
from itertools import pairwise

from lorelake_core.books.disputes.names import is_same_site
from lorelake_core.books.disputes.placing import PlacedArea, PlacedIndex, PrintedBook
from lorelake_core.books.keys.key import Key
from lorelake_core.dispute import Dispute, Verdict


def entry_disputes(placed: PlacedIndex) -> Iterator[Dispute]:
    """Dispute areas that are not printed or are on another page, and sites that are wrongly joined or split."""
    for level in placed.levels:
        absent = [area for area in level if area.finding == "absent"]
        if len(absent) > 1 and 2 * len(absent) > len(level):
            yield _level_not_printed(level, absent)
        else:
            # OCR misreads a few headings in any book, so one that it did not find proves nothing.
            certain = (area for area in absent if not any(map(placed.book.is_ocr, area.area.source_pages)))
            yield from (_entry_not_printed(placed.book, area) for area in certain)
        yield from (_wrong_page(area) for area in level if area.finding == "elsewhere")
        yield from _restarts(level)
    yield from _split_sites(placed.levels)


def _level_not_printed(level: list[PlacedArea], absent: list[PlacedArea]) -> Dispute:
    first = absent[0]
    readings = f"{len(level)} areas", f"{len(level) - len(absent)} printed"
    message = (
        f"{first.site}: {len(absent)} of its {len(level)} areas have no entry in the text of their pages. "
        "They may be letters on a map, or their entries may be part of a picture."
    )
    return first.dispute("level_not_printed", "page", readings, message, key=None)


def _entry_not_printed(book: PrintedBook, area: PlacedArea) -> Dispute:
    is_on_a_map = any(
        label.key == area.key and label.position.page in area.level.map_pages for label in book.marks.labels
    )
    where = f"page {area.page} prints no such entry" if area.page else "gives it no page, and no entry was found"
    title = f"{area.label} ({area.area.name})" if area.key and area.area.name else area.label
    message = f"{area.site}: the index has area {title}, but {where}."
    message += " The key is only on the map." if is_on_a_map else ""
    verdict: Verdict = "overturned" if area.key else "undecided"
    return area.dispute("entry_not_printed", "page", (title, "no entry"), message, verdict)


def _wrong_page(area: PlacedArea) -> Dispute:
    claimed = f"page {area.area.source_pages[0]}" if area.area.source_pages else "no page"
    message = f"{area.site}: the index puts area {area.label} on {claimed}, but it is printed on page {area.page}."
    verdict: Verdict = "overturned" if area.heading else "undecided"
    return area.dispute("wrong_page", "page", (claimed, f"page {area.page}"), message, verdict)


def _restarts(level: list[PlacedArea]) -> Iterator[Dispute]:
    """Dispute keys that count again from 1 within a level. One repeated key is only a misprint."""
    seen: set[Key] = set()
    for area, following in pairwise(level):
        if area.key is None or area.page is None:
            continue
        if area.key in seen and area.key.number == 1 and following.key in seen:
            readings = "one level", f"keys restart at {area.label}"
            message = (
                f"{area.site}: the keys start again at {area.label} on page {area.page}, "
                "so another site or level seems to begin there."
            )
            verdict: Verdict = "overturned" if area.heading and following.heading else "undecided"
            yield area.dispute("sites_run_together", "page", readings, message, verdict)
        seen.add(area.key)


def _split_sites(levels: list[list[PlacedArea]]) -> Iterator[Dispute]:
    """Dispute a site that is in the index twice, as when one window calls it `A. Orc Lair` and one `Orc Lair`."""
    for earlier, later in pairwise(levels):
        last, first = earlier[-1], later[0]
        if first.dungeon is last.dungeon or not is_same_site(first.dungeon.name, last.dungeon.name):
            continue
        if first.page and first.key and last.key and first.key.follows(last.key):
            readings = f"{last.dungeon.id} and {first.dungeon.id}", "one site"
            message = (
                f"{first.site} is in the index twice, but its keys run straight on from {last.label} to "
                f"{first.label} on page {first.page}, so it seems to be one site."
            )
            yield first.dispute("site_split", "page", readings, message)
