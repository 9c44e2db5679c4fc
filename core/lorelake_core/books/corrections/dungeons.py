"""Splits, merges and drops dungeons. Each action checks everything before it changes anything."""

from lorelake_core.books.corrections.draft import Draft, Dungeon, Level
from lorelake_core.books.corrections.finding import find_area, find_dungeon, fitting_areas
from lorelake_core.books.keys.key import is_same_key
from lorelake_core.corrections.model import AreaRef, DungeonRef, StaleError


def split_dungeon(draft: Draft, ref: AreaRef, name: str) -> None:
    """The area and all after it become a dungeon. If a reader has split them already, only the name is new."""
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


def merge_dungeon(draft: Draft, ref: DungeonRef, into_ref: DungeonRef, first_level: int | None) -> None:
    """Unless told its level, it carries on the other's last one, or starts the next if the two share a key."""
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


def drop_dungeon(draft: Draft, ref: DungeonRef) -> None:
    dungeon = find_dungeon(draft, ref)
    if ref.areas and len(dungeon.areas) > ref.areas:
        raise StaleError(f"{ref} had {ref.areas} areas, and dropping it now would drop {len(dungeon.areas)}.")
    draft.dungeons.remove(dungeon)
