"""Applies a book's corrections in the order written. Each action checks everything before it changes anything."""

from collections.abc import Sequence

from lorelake_core.books.corrections.areas import add_area, drop_area, move_area, rename_area
from lorelake_core.books.corrections.draft import Area, Draft, Dungeon, Level
from lorelake_core.books.corrections.finding import find_area, find_dungeon, fitting_areas
from lorelake_core.books.documents.model import Document
from lorelake_core.books.keys.key import is_same_key
from lorelake_core.books.layout.locating import locate_entries
from lorelake_core.books.survey.index import SurveyIndex
from lorelake_core.books.survey.windows import WindowAnswer
from lorelake_core.corrections.model import (
    LIST_FIELDS,
    TEXT_FIELDS,
    AreaRef,
    Correction,
    Corrections,
    DungeonRef,
    Outcomes,
    StaleError,
)

_AREA_ACTIONS = {"add-area": add_area, "rename-area": rename_area, "move-area": move_area, "drop-area": drop_area}


def correct_book(
    document: Document, index: SurveyIndex | None, answers: Sequence[WindowAnswer], corrections: Corrections
) -> tuple[Draft, Outcomes]:
    """The corrected index, and what became of each correction."""
    draft = Draft(document, index, locate_entries(document, index, answers) if index else {})
    outcomes = Outcomes()
    for correction_id, correction in corrections.items():
        if correction.changes == "index":
            with outcomes.trying(correction_id):
                apply(draft, correction)
    return draft, outcomes


def apply(draft: Draft, correction: Correction) -> Area | None:
    """Apply one correction and return its area, if any. Raises StaleError, leaving the draft as it was."""
    action, area, dungeon, name = correction.action, correction.area, correction.dungeon, correction.name or ""
    if area and action in _AREA_ACTIONS:
        return _AREA_ACTIONS[action](draft, area, correction)
    if area and action == "split-dungeon":
        _split_dungeon(draft, area, name)
    elif dungeon and correction.into:
        _merge_dungeon(draft, dungeon, correction.into, correction.level)
    elif dungeon and action == "drop-dungeon":
        _drop_dungeon(draft, dungeon)
    elif dungeon and action == "rename-dungeon":
        find_dungeon(draft, dungeon).name = name
    else:
        draft.fields |= correction.given(*TEXT_FIELDS, *LIST_FIELDS)
    return None


def _split_dungeon(draft: Draft, ref: AreaRef, name: str) -> None:
    """Make a new dungeon of the area and all after it. If a dungeon starts there already, only rename it."""
    area = find_area(draft, ref)
    dungeon, level = draft.home_of(area)
    if area is dungeon.areas[0]:
        dungeon.name = name
        return
    level_at, area_at = dungeon.levels.index(level), level.areas.index(area)
    levels = [Level(1, level.areas[area_at:], level.map_pages), *dungeon.levels[level_at + 1 :]]
    del level.areas[area_at:], dungeon.levels[level_at + 1 :]
    for number, moved in enumerate(levels, start=1):
        moved.number = number
    draft.dungeons.insert(draft.dungeons.index(dungeon) + 1, Dungeon(name, levels))
    draft.prune(dungeon)


def _merge_dungeon(draft: Draft, ref: DungeonRef, into_ref: DungeonRef, first_level: int | None) -> None:
    """Move a dungeon's levels into another: by default onto its last level, or the next if they share a key."""
    ends = [found for one in (ref, into_ref) if one.first and len(found := fitting_areas(draft, one.first)) == 1]
    is_one = len(ends) == 2 and len({draft.home_of(area)[0] for [area] in ends}) == 1
    if is_one or (dungeon := find_dungeon(draft, ref)) is (into := find_dungeon(draft, into_ref)):
        raise StaleError(f"{ref} and {into_ref} are one dungeon already.")
    if first_level is None:
        last, first = max(into.levels, key=lambda level: level.number), dungeon.levels[0]
        is_repeated = any(is_same_key(one.label, other.label) for one in last.areas for other in first.areas)
        first_level = max(first.number, last.number + is_repeated)
    is_earlier = draft.dungeons.index(dungeon) < draft.dungeons.index(into)
    held = {level.number: level for level in into.levels}
    for number, level in enumerate(dungeon.levels, start=first_level):
        joined = held.setdefault(number, Level(number))
        joined.areas = level.areas + joined.areas if is_earlier else joined.areas + level.areas
        joined.map_pages = tuple(sorted({*joined.map_pages, *level.map_pages}))
    into.levels = [held[number] for number in sorted(held)]
    draft.dungeons.remove(dungeon)


def _drop_dungeon(draft: Draft, ref: DungeonRef) -> None:
    dungeon = find_dungeon(draft, ref)
    if ref.areas and len(dungeon.areas) > ref.areas:
        raise StaleError(f"{ref} had {ref.areas} areas, and dropping it now would drop {len(dungeon.areas)}.")
    draft.dungeons.remove(dungeon)
