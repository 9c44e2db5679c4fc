"""Tells a book's maps from its other drawings by the keys on them, and pins each key to its area."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from lorelake_core.books.keys.key import Key, parse_key
from lorelake_core.books.level_maps.boxes import area, centre
from lorelake_core.books.level_maps.model import Area, Drawing, Level, LevelId, LevelMap, Pin
from lorelake_core.books.level_maps.shown_keys import Shown, evidence, floors, shown_keys

SURE = 0.75
# How many keys make a drawing a map, each counted by its confidence: anywhere, and beside their own entries.
LEAST_EVIDENCE, LEAST_EVIDENCE_BESIDE = 2.2, 1.4
FEWEST_REPEATED_KEYS = 3  # on a further map of a level
NEARLY_ALL = 0.95
NEAR_PAGES = 1
SHORT_BOOK_PAGES = 2


class _KeyedLevel(NamedTuple):
    level: Level
    areas: dict[Key, Area]

    def distance(self, page: int) -> int:
        """How many pages lie between this one and the level's entries."""
        pages = [number for one in self.level.areas for number in one.pages] or [page]
        return max(min(pages) - page, page - max(pages), 0)


class _Match(NamedTuple):
    """A drawing taken as a map of one level."""

    page: int
    keyed: _KeyedLevel
    shown: list[Shown]  # whether of this level or not

    def worth(self, pinned: Collection[str]) -> float:
        """How alike its keys and the level's are, and how near they are printed. Areas with a pin count half."""
        fresh = [key for key, one in self.keyed.areas.items() if one.area_id not in pinned]
        agreed = evidence(self.shown, self.keyed.areas) + evidence(self.shown, set(fresh))
        likeness = agreed / (len({one.key for one in self.shown}) + len(self.keyed.areas))
        nearness = 1 / max(self.keyed.distance(self.page) + 1, 1.5) + 0.2 * (self.page in self.keyed.level.map_pages)
        return likeness + 0.5 * nearness


def match_maps(
    drawings: Sequence[Drawing], levels: Sequence[Level], page_count: int, trusts_map_pages: bool = False
) -> list[LevelMap]:
    """The drawings that are maps, in their order. `trusts_map_pages` says that the levels' reader saw the pages."""
    keyed = [_KeyedLevel(level, _by_key(level.areas)) for level in levels]
    matches = {at: found for at, drawing in enumerate(drawings) if (found := list(_matches(drawing, keyed)))}
    maps: dict[int, LevelMap] = {}
    pinned: set[str] = set()
    # Levels often share their keys, so the best pair is settled first, and its level is then less likely for the rest.
    while matches:
        at = max(matches, key=lambda at: max(match.worth(pinned) for match in matches[at]))
        found = matches.pop(at)
        best = max(found, key=lambda match: match.worth(pinned))
        if _is_wanted(best, pinned, maps.values()):
            maps[at] = _pinned_map(drawings[at], best, found, pinned)
            pinned.update(pin.area_id for pin in maps[at].pins)
    for one in keyed:
        if pinned.isdisjoint(own.area_id for own in one.level.areas):
            free = {at: drawing for at, drawing in enumerate(drawings) if at not in maps and drawing.kind != "labels"}
            chosen = _keyless_map(free, one, trusts_map_pages, is_only_map=page_count <= SHORT_BOOK_PAGES and not maps)
            if chosen is not None:
                maps[chosen] = LevelMap("", one.level.id, drawings[chosen])
    return list(_numbered([maps[at] for at in sorted(maps)]))


def map_pages(levels: Sequence[Level], maps: Sequence[LevelMap], trusts_map_pages: bool) -> dict[LevelId, list[int]]:
    """The pages with a map of each level, or with several of its pins. Where there is none, its reader's guess."""
    level_of = {one.area_id: level.id for level in levels for one in level.areas}
    found = defaultdict(set)
    for one in maps:
        counts = Counter(level_of[area_id] for area_id in {pin.area_id for pin in one.pins})
        for level_id in {one.level, *(level_id for level_id, count in counts.items() if count > 1)}:
            found[level_id].add(one.drawing.page)
    pinned_pages = {one.drawing.page for one in maps if one.pins}

    def pages_of(level: Level) -> set[int]:
        if trusts_map_pages:
            return found[level.id].union(level.map_pages)
        # A guess is wrong if the map on that page turned out to be another level's, away from this one's entries.
        own_pages = {page for one in level.areas for page in one.pages[:1]}
        return found[level.id] or set(level.map_pages) - (pinned_pages - own_pages)

    return {level.id: sorted(pages_of(level)) for level in levels}


def _by_key(areas: Sequence[Area]) -> dict[Key, Area]:
    return {key: one for one in reversed(areas) if (key := parse_key(one.label))}


def _matches(drawing: Drawing, keyed: Sequence[_KeyedLevel]) -> Iterator[_Match]:
    """The drawing as a map of each level, in each dungeon whose keys it shows enough of."""
    if not drawing.labels and not drawing.marks:
        return
    areas = (one for own in keyed for one in own.level.areas)
    headings = [one.heading for one in areas if one.heading and one.pages[:1] == (drawing.page,)]
    for dungeon_id in dict.fromkeys(one.level.id[0] for one in keyed):
        own = [one for one in keyed if one.level.id[0] == dungeon_id]
        expected = {key for one in own for key in one.areas}
        shown = shown_keys(drawing, expected, headings)
        printed = {one.key for one in shown}
        beside = {key for one in own for key, entry in one.areas.items() if drawing.page in entry.pages}
        is_enough = evidence(shown, expected) >= LEAST_EVIDENCE or evidence(shown, beside) >= LEAST_EVIDENCE_BESIDE
        # With no art under them, only their agreeing with the key tells labels from a table's numbers.
        is_table = drawing.kind == "labels" and (len(printed & expected) < 0.7 * len(shown) or len(printed) < 4)
        if is_enough and not is_table:
            yield from (_Match(drawing.page, one, shown) for one in own if not printed.isdisjoint(one.areas))


def _is_wanted(match: _Match, pinned: Collection[str], maps: Collection[LevelMap]) -> bool:
    """Whether the level can have this drawing too. One that only repeats some keys may be of another place."""
    areas = {match.keyed.areas[one.key] for one in match.shown if one.key in match.keyed.areas}
    is_new = 3 * sum(one.area_id not in pinned for one in areas) >= len(areas)
    is_detail = 2 * sum(match.page in one.pages for one in areas) > len(areas)
    is_copy = len(areas) >= NEARLY_ALL * max(len(match.keyed.areas), len({one.key for one in match.shown}))
    is_inset = any(one.level == match.keyed.level.id and one.drawing.page == match.page for one in maps)
    is_sure = evidence(match.shown, match.keyed.areas) >= FEWEST_REPEATED_KEYS
    return is_new or (is_sure and (is_detail or is_copy or is_inset))


def _pinned_map(drawing: Drawing, best: _Match, matches: Sequence[_Match], pinned: Collection[str]) -> LevelMap:
    pins: dict[Shown, Area] = {}
    served = [best.keyed]
    for floor in floors(best.shown):
        taken = {*pinned, *(one.area_id for one in pins.values())}
        same_site = (match._replace(shown=floor) for match in matches if match.shown is best.shown)
        served.append(max(same_site, key=lambda match: match.worth(taken)).keyed)
        pins |= {one: served[-1].areas[one.key] for one in floor if one.key in served[-1].areas}
    for match in sorted(matches, key=lambda match: -match.worth(pinned)):
        used, places = {key for one in served for key in one.areas}, {one.label.box for one in pins}
        if _shares_drawing(match, best, used, pinned):
            own = (one for one in match.shown if one.key in match.keyed.areas and one.key not in used)
            pins |= {one: match.keyed.areas[one.key] for one in own if one.label.box not in places}
            served.append(match.keyed)
    level_of = {one.area_id: own.level.id for own in served for one in own.level.areas}
    counts = Counter(level_of[one.area_id] for one in dict.fromkeys(pins.values()))
    return LevelMap(
        "",
        max(counts, key=counts.__getitem__, default=best.keyed.level.id),
        drawing,
        tuple(Pin(one.area_id, centre(label.box), label.origin, label.box) for (_, label, _), one in pins.items()),
        tuple({one.label.box: one.label for one in (*best.shown, *pins) if one.confidence >= SURE}.values()),
    )


def _shares_drawing(match: _Match, best: _Match, used: set[Key], pinned: Collection[str]) -> bool:
    """Whether a further level is on the drawing. With the same keys it would get those that the index lacks."""
    areas = match.keyed.areas
    if 2 * len(used & areas.keys()) >= min(len(used), len(areas)):
        return False
    is_mostly_shown = 2 * evidence(match.shown, areas) > len(areas)
    is_unpinned = not any(one.area_id in pinned for one in areas.values())
    if match.shown is best.shown:  # of the same dungeon
        return is_mostly_shown or is_unpinned
    is_as_near = match.keyed.distance(match.page) <= best.keyed.distance(best.page) + NEAR_PAGES
    return is_unpinned and (is_mostly_shown or is_as_near)


def _keyless_map(free: Mapping[int, Drawing], keyed: _KeyedLevel, is_trusted: bool, is_only_map: bool) -> int | None:
    """The drawing for a level with no pins, if something other than keys says that it is a map."""

    def is_likely(drawing: Drawing) -> bool:
        if drawing.page in keyed.level.map_pages and (is_trusted or is_only_map or drawing.kind == "characters"):
            return True
        return bool(drawing.grid) and (
            drawing.page in keyed.level.map_pages or keyed.distance(drawing.page) <= NEAR_PAGES
        )

    def rank(at: int) -> tuple[bool, bool, float]:
        return bool(free[at].grid), free[at].page in keyed.level.map_pages, area(free[at].box)

    return max((at for at in free if is_likely(free[at])), key=rank, default=None)


def _numbered(maps: Sequence[LevelMap]) -> Iterator[LevelMap]:
    on_page: Counter[int] = Counter()
    for one in maps:
        on_page[one.drawing.page] += 1
        yield one._replace(map_id=f"p{one.drawing.page}-{on_page[one.drawing.page]}")
