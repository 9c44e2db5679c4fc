"""Applies a book's corrections in the order written. Each action checks everything before it changes anything."""

from collections.abc import Sequence
from typing import NamedTuple

from lorelake_core.books.corrections import maps
from lorelake_core.books.corrections.draft import Area, Draft, Dungeon, Level
from lorelake_core.books.corrections.finding import (
    check_page,
    cut_entry,
    find_area,
    find_dungeon,
    fitting_areas,
    is_headed_by,
    line_with,
    printed_name,
    search_heading,
)
from lorelake_core.books.corrections.passages import edit_passage
from lorelake_core.books.documents.model import Document
from lorelake_core.books.keys.key import is_same_key, parse_keys
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.locating import locate_entries
from lorelake_core.books.survey.confidence import site_confidences
from lorelake_core.books.survey.index import SurveyIndex
from lorelake_core.books.survey.windows import WindowAnswer
from lorelake_core.books.vocabulary.meanings import area_kind
from lorelake_core.corrections.model import (
    DESTINATIONS,
    LIST_FIELDS,
    TEXT_FIELDS,
    AreaRef,
    Correction,
    Corrections,
    DungeonRef,
    Outcomes,
    StaleError,
)
from lorelake_core.text.folding import fold_phrase


class _Slot(NamedTuple):
    """Where an area is to go. The dungeon and the level may be new."""

    dungeon: Dungeon
    level: Level
    after: Area | None
    before: Area | None


def add_area(draft: Draft, ref: AreaRef, correction: Correction) -> Area:
    check_page(draft, ref.page)
    area = Area(ref.key, ref.name or "", "other", (ref.page,) if ref.page else (), is_added=True)
    slot = _slot(draft, area, correction)
    pages = area.pages or _pages_around(draft, slot)
    printed = (line_with(draft.book, page, ref.heading, ref.occurrence) for page in pages if ref.heading)
    at = next((at for at in printed if at is not None), None)
    for other in draft.areas:
        is_here = other in slot.level.areas and is_same_key(other.label, ref.key)
        if (at is not None and is_headed_by(draft, other, at, ref.key)) or (
            is_here and (None in (at, other.at) or other.page == area.page)
        ):
            raise StaleError(f"The index already has {ref}, as {draft.places()[other]}.")
    if at is None and ref.heading != "":
        at = search_heading(draft, area, pages, slot.after, slot.before)
    if at is not None:
        cut_entry(draft, area, at)
        area.name = area.first_name = printed_name(draft.book, at, ref.key) if ref.name is None else ref.name
    area.kind = area_kind(area.name, area.entry.opening(draft.book) if area.entry else "")
    if not (correction.after or correction.before):
        slot = _in_order(slot.dungeon, slot.level, area)
    _insert(draft, area, slot)
    return area


def rename_area(draft: Draft, ref: AreaRef, correction: Correction) -> Area:
    area = find_area(draft, ref)
    if correction.key and not is_same_key(correction.key, area.label):
        level = draft.home_of(area)[1]
        if any(is_same_key(other.label, correction.key) for other in level.areas):
            raise StaleError(f"The level of {ref} already has an area {correction.key}.")
    area.label = correction.key or area.label
    area.name = area.name if correction.name is None else correction.name
    return area


def move_area(draft: Draft, ref: AreaRef, correction: Correction) -> Area:
    area = find_area(draft, ref)
    check_page(draft, correction.page)
    dungeon, level = draft.home_of(area)
    slot = _slot(draft, area, correction) if correction.given(*DESTINATIONS) else None
    if correction.page and (correction.page != area.page or area.at is None):
        around = slot or _in_order(dungeon, level, area)
        at = search_heading(draft, area, [correction.page], around.after, around.before)
        area.pages, area.entry, area.is_relocated = (correction.page,), None, True
        if at is not None:
            cut_entry(draft, area, at)
    if slot:
        level.areas.remove(area)
        _insert(draft, area, slot)
        draft.prune(dungeon)
    return area


def drop_area(draft: Draft, ref: AreaRef, _: Correction) -> Area:
    area = find_area(draft, ref)
    dungeon, level = draft.home_of(area)
    level.areas.remove(area)
    draft.prune(dungeon)
    return area


def _add_list(draft: Draft, refs: Sequence[AreaRef], correction: Correction) -> None:
    """Add those of the areas that the index lacks. The last goes first, so that each entry ends at the next."""
    faults = []
    for ref in reversed(refs):
        try:
            add_area(draft, ref, correction)
        except StaleError as error:
            faults.append(error)
    if len(faults) == len(refs):
        raise faults[-1]


def _drop_list(draft: Draft, refs: Sequence[AreaRef], correction: Correction) -> None:
    """Drop those of the areas that the index still has."""
    found = [ref for ref in refs if len(fitting_areas(draft, ref)) == 1]
    for ref in found or refs[:1]:
        drop_area(draft, ref, correction)


def _slot(draft: Draft, area: Area, correction: Correction) -> _Slot:
    """Where the correction puts the area: beside a named neighbour, else in key order in its dungeon and level."""
    neighbours = correction.given("after", "before")
    for side, ref in neighbours.items():
        found = fitting_areas(draft, ref)
        if len(found) == 1 and found[0] is not area:
            dungeon, level = draft.home_of(found[0])
            others = [other for other in level.areas if other is not area]
            return _between(dungeon, level, others, others.index(found[0]) + (side == "after"))
    if neighbours:
        raise StaleError(f"The index has no {' or '.join(map(str, neighbours.values()))} to put it beside.")
    dungeon = _destination(draft, area, correction)
    levels = [level for level in dungeon.levels if correction.level in (None, level.number)]
    if len(levels) > 1 and len(levels := [level for level in levels if _spans(level.areas, area.page)]) != 1:
        raise StaleError(f"{dungeon.name or 'The dungeon'} has {len(dungeon.levels)} levels. Give the area's level.")
    return _in_order(dungeon, levels[0] if levels else Level(correction.level or 1), area)


def _destination(draft: Draft, area: Area, correction: Correction) -> Dungeon:
    if correction.dungeon:
        return find_dungeon(draft, correction.dungeon)
    if name := correction.new_dungeon:
        named = (dungeon for dungeon in draft.dungeons if fold_phrase(dungeon.name) == fold_phrase(name))
        return next(named, Dungeon(name))
    if area in draft.areas:
        return draft.home_of(area)[0]
    near = draft.dungeons
    if len(near) > 1:
        near = [dungeon for dungeon in near if _spans(dungeon.areas, area.page)]
    if len(near) != 1:
        raise StaleError(f"It is not clear where area {area.label} belongs. Give its dungeon, or a new dungeon.")
    return near[0]


def _spans(areas: list[Area], page: int | None) -> bool:
    pages = [one for area in areas for one in area.pages]
    return bool(pages and page and min(pages) <= page <= max(pages))


def _in_order(dungeon: Dungeon, level: Level, area: Area) -> _Slot:
    """The area's slot in a level: by its key where keys can be counted, else by where it is printed."""
    others = [other for other in level.areas if other is not area]
    key, *parsed = parse_keys(one.label for one in (area, *others))
    keys = {
        other: one for other, one in zip(others, parsed, strict=True) if key and one and one.sequence == key.sequence
    }
    if key and keys:
        earlier = [other for other, one in keys.items() if one <= key]
        place = others.index(max(earlier, key=keys.__getitem__)) + 1 if earlier else others.index(next(iter(keys)))
    else:
        place = sum(_printed_place(other) <= _printed_place(area) for other in others)
    return _between(dungeon, level, others, place)


def _printed_place(area: Area) -> tuple[float, float]:
    return area.page or float("inf"), float("inf") if area.at is None else area.at


def _between(dungeon: Dungeon, level: Level, areas: list[Area], place: int) -> _Slot:
    return _Slot(dungeon, level, areas[place - 1] if place else None, areas[place] if place < len(areas) else None)


def _pages_around(draft: Draft, slot: _Slot) -> range:
    """The pages between the slot's neighbours, with one more at an open end."""
    last = len(draft.book.document.pages)
    pages = [page for area in (slot.after, slot.before) if area for page in area.pages]
    if not pages:
        return range(1, last + 1)
    return range(max(min(pages) - (not slot.after), 1), min(max(pages) + (not slot.before), last) + 1)


def _insert(draft: Draft, area: Area, slot: _Slot) -> None:
    dungeon, level = slot.dungeon, slot.level
    level.areas.insert(level.areas.index(slot.after) + 1 if slot.after else 0, area)
    if level not in dungeon.levels:
        dungeon.levels.insert(sum(other.number < level.number for other in dungeon.levels), level)
    if dungeon not in draft.dungeons:
        firsts = (other.areas[0] for other in draft.dungeons if other.areas)
        draft.dungeons.insert(sum(_printed_place(first) <= _printed_place(area) for first in firsts), dungeon)


_AREA_ACTIONS = {"add-area": add_area, "rename-area": rename_area, "move-area": move_area, "drop-area": drop_area}


def correct_book(
    document: Document, index: SurveyIndex | None, answers: Sequence[WindowAnswer], corrections: Corrections
) -> tuple[Draft, Outcomes]:
    """The corrected index, and what became of each correction."""
    book = BookLines(document)
    draft = Draft(book, index, locate_entries(book, index, answers) if index else {})
    confidences = site_confidences(index.dungeons if index else (), answers)
    for dungeon, dungeon_id in zip(draft.dungeons, draft.names_as_read, strict=True):
        dungeon.confidence = confidences.get(dungeon_id)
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
    if correction.areas:
        (_add_list if action == "add-list" else _drop_list)(draft, correction.areas, correction)
    elif action in maps.ACTIONS:
        maps.edit_map(draft, correction)
    elif correction.passage:
        edit_passage(draft, correction.passage, correction)
    elif area and action == "set-text":
        find_area(draft, area).text = correction.text
    elif area and action == "set-monsters":
        find_area(draft, area).monsters = correction.monsters
    elif dungeon and action == "set-party-levels":
        find_dungeon(draft, dungeon).party_levels = correction.party_levels
    elif area and action == "split-dungeon":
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
    into.confidence = min((one.confidence for one in (dungeon, into) if one.confidence is not None), default=None)
    draft.dungeons.remove(dungeon)


def _drop_dungeon(draft: Draft, ref: DungeonRef) -> None:
    dungeon = find_dungeon(draft, ref)
    if ref.areas and len(dungeon.areas) > ref.areas:
        raise StaleError(f"{ref} had {ref.areas} areas, and dropping it now would drop {len(dungeon.areas)}.")
    draft.dungeons.remove(dungeon)
