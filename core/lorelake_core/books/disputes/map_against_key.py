"""Judges where a level's map and its key differ. Maps often do so by design, so the text must agree for a fault."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from lorelake_core.books.census.marks import Opening
from lorelake_core.books.disputes.placing import PlacedArea, PlacedIndex
from lorelake_core.books.keys.key import key_readings
from lorelake_core.dispute import Dispute, Verdict

Mismatch = Mapping[str, Any]  # a row of `map_mismatches`


def map_disputes(placed: PlacedIndex, mismatches: Iterable[Mismatch]) -> Iterator[Dispute]:
    levels = {(level[0].dungeon.id, level[0].level.number): level for level in placed.levels}
    for mismatch in mismatches:
        level = levels.get((mismatch["dungeon_id"], mismatch["level"]), [])
        area = next((area for area in level if area.area.key == mismatch["key"]), None)
        key, shown = area.label if area else mismatch["key"].upper(), f"the map on page {mismatch['page']}"
        page, line = mismatch["page"], None
        verdict: Verdict = "upheld"
        if mismatch["kind"] == "key_twice_on_map":
            readings, finding = ("one area", "two labels"), f"{shown} prints {key} more than once, as for one wide area"
        elif mismatch["kind"] == "entry_not_on_map":
            readings, finding = (key, "no label"), f"{key} was not found on {shown}, but its entry is printed"
            if area and _is_set_unlike(area, level):
                finding = f"{key} is not on {shown}, and its entry is not set like the others"
                page, verdict = area.page, "undecided"
        else:
            readings, finding = ("no area", key), f"{shown} shows {key}, for which no entry is printed"
            if opening := _unclaimed_entry(placed, level, key):
                key, page, verdict = opening.key.label, opening.position.page, "overturned"
                line = opening.position.line + 1
                readings, finding = ("no area", key), f"{shown} shows {key}, and page {page} prints an entry for it"
        yield Dispute(
            kind=mismatch["kind"],
            checked_against="map",
            reading=readings[0],
            second_reading=readings[1],
            message=f"{level[0].site if level else mismatch['dungeon_id']}: {finding}.",
            verdict=verdict,
            dungeon_id=mismatch["dungeon_id"],
            level=mismatch["level"],
            key=mismatch["key"],
            page=page,
            line=line,
        )


def _is_set_unlike(area: PlacedArea, level: list[PlacedArea]) -> bool:
    """Whether the area's heading is written like no other, in a level whose others are all alike."""
    others = [other.heading for other in level if other is not area and other.heading]
    if not (area.heading and others) or area.heading.is_ocr or (area.key and area.key.part):
        return False
    return all(other.is_written_like(others[0]) for other in others) and not area.heading.is_set_like(others[0])


def _unclaimed_entry(placed: PlacedIndex, level: list[PlacedArea], label: str) -> Opening | None:
    """A line among the level's entries that opens with the key, and is written like their headings."""
    headings = [area.heading for area in level if area.heading]
    pages = sorted({page for area in level for page in area.area.source_pages})
    options = (option for key in key_readings(label) for option in placed.book.openings(key, pages))
    alike = (one for one in options if 2 * sum(map(one.is_written_like, headings)) > len(headings))
    return next((one for one in alike if placed.is_unclaimed(one) and one.line.is_bold), None)
