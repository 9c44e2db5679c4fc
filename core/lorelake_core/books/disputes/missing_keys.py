"""Looks for keys that the index lacks: printed entries, gaps, map labels and cross-references."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from lorelake_core.books.census.marks import Label, Opening
from lorelake_core.books.census.runs import MAX_PAGES_APART, MIN_KEYS, MIN_REPEATED_SHARE
from lorelake_core.books.disputes.placing import PlacedArea, PlacedIndex, page_span
from lorelake_core.books.grouping import split_between
from lorelake_core.books.keys.key import Key
from lorelake_core.books.survey.slugs import canonical_slug
from lorelake_core.dispute import Dispute, Verdict

# A longer jump is the author's own numbering: 12 to 20 for a new wing, 118 to 201 for a new floor.
MAX_GAP_KEYS = 5
# A level that leaves out more of its keys than this, such as a hex map, was never meant to count by ones.
MAX_GAP_SHARE = 0.4
# Map makers leave these out because they look like digits.
SKIPPED_LETTERS = frozenset({"I", "O"})
QUOTED_CHARS = 40
MAX_MENTIONS_QUOTED = 2
_MAP_CLAUSE = "the map on page"


@dataclass(frozen=True, slots=True)
class _Level:
    """A level, and what the checks need to know of its surroundings."""

    placed: PlacedIndex
    areas: list[PlacedArea]  # those with a key that can be counted, and a page
    pages: range
    own_keys: set[Key]  # of the whole dungeon, and of sites that carry on its numbering
    nearby_keys: set[Key]  # of every site on the same pages or maps


def missing_key_disputes(placed: PlacedIndex) -> Iterator[Dispute]:
    """A dispute for each printed entry that the index lacks, and one for each stretch of keys that have no entry."""
    headings: set[Opening] = set()
    reported: set[tuple[str, Key]] = set()
    for level in _levels(placed):
        printed = dict(_printed_but_missing(level))
        yield from (_entry_missing(level, printed[key]) for key in sorted(printed) if printed[key] not in headings)
        headings.update(printed.values())

        dungeon_id = level.areas[0].dungeon.id
        reported.update((dungeon_id, key.whole) for key in printed)
        gaps = dict(_gaps(level))
        mentions = _other_mentions(level, {*printed, *gaps})
        unprinted = sorted(key for key in {*gaps, *mentions} if (dungeon_id, key) not in reported)
        reported.update((dungeon_id, key) for key in unprinted)
        for keys in split_between(unprinted, lambda key, following: following != key.step(1)):
            yield _no_entry(level, keys, gaps.get(keys[0]), mentions.get(keys[0], []))


def _levels(placed: PlacedIndex) -> Iterator[_Level]:
    countable = ([area for area in level if area.key and area.page and not area.key.is_hex] for level in placed.levels)
    counted = list(filter(None, countable))
    spans = [range(min(pages), max(pages) + 1) for pages in ([area.page or 0 for area in areas] for areas in counted)]
    keys = [{key for area in areas if area.key for key in (area.key, area.key.whole)} for areas in counted]
    for areas, pages, level_keys in zip(counted, spans, keys, strict=True):
        own, nearby = set(level_keys), set(level_keys)
        for other, other_pages, other_keys in zip(counted, spans, keys, strict=True):
            is_near = (
                other_pages.start - MAX_PAGES_APART < pages.stop and pages.start - MAX_PAGES_APART < other_pages.stop
            )
            is_same_site = other[0].dungeon is areas[0].dungeon
            if (is_near or is_same_site) and other_keys.isdisjoint(level_keys):
                own |= other_keys
            if is_near or is_same_site or set(other[0].level.map_pages) & set(areas[0].level.map_pages):
                nearby |= other_keys
        yield _Level(placed, areas, pages, own, nearby)


def _printed_but_missing(level: _Level) -> Iterator[tuple[Key, Opening]]:
    """Headings that no area claims, and that carry on from one of the level's own, forwards or backwards."""
    known = set(level.own_keys)
    for area in level.areas:
        for direction in (1, -1):
            heading = area.heading
            while heading and (heading := _next_heading(level, heading, direction, known)):
                known.add(heading.key)
                yield heading.key, heading


def _next_heading(level: _Level, start: Opening, direction: int, known: set[Key]) -> Opening | None:
    key = start.key
    following = key.step(direction)
    if not key.part and following in known:
        return None
    pages = [start.position.page + direction * count for count in range(MAX_PAGES_APART)]
    neighbours = [following, following.with_part(1)]
    if key.part and key.part + direction:
        neighbours.insert(0, key.with_part(key.part + direction))
    for neighbour in neighbours:
        if neighbour in known or (not key.part and neighbour.whole in known) or neighbour.number < 1:
            continue
        is_inside = any(
            other.sequence == key.sequence and (other.number - key.number) * direction > 0 for other in known
        )
        for option in level.placed.book.openings(neighbour, pages):
            is_alike = option.is_set_like(start) if is_inside and start.line.is_bold else option.is_written_like(start)
            if is_alike and level.placed.is_unclaimed(option) and not _is_elsewhere(level, option, start):
                return option
    return None


def _is_elsewhere(level: _Level, option: Opening, start: Opening) -> bool:
    """Whether the option is another list's, or has another site's entries between it and this one's."""
    low, high = sorted((start.position, option.position))
    others = (area.heading for area in level.placed.areas if area.dungeon is not level.areas[0].dungeon)
    return any(one and low < one.position < high for one in others) or _is_in_another_list(level, option, start)


def _is_in_another_list(level: _Level, option: Opening, start: Opening) -> bool:
    """Whether the option belongs to another list, as row 7 of a table does when a row 6 stands nearer than room 6."""
    page = option.position.page
    rivals = level.placed.book.openings(start.key, [page - 1, page, page + 1])
    low, high = sorted((start.position, option.position))
    is_in_order = (start.position < option.position) == (start.key < option.key)
    return any(
        rival.position != start.position
        and rival.is_written_like(option)
        and (low < rival.position < high or not is_in_order)
        for rival in rivals
    )


def _gaps(level: _Level) -> list[tuple[Key, tuple[PlacedArea, PlacedArea]]]:
    """The keys that the level's sequence skips, each with the areas on either side."""
    by_key = {area.key.whole: area for area in level.areas if area.key}
    gaps = [
        (key, (by_key[low], by_key[high]))
        for low, high in pairwise(sorted(by_key))
        if low.sequence == high.sequence and high.number - low.number - 1 <= MAX_GAP_KEYS
        for key in map(low.step, range(1, high.number - low.number))
        if key not in level.own_keys and not (key.alphabet == "capital" and str(key) in SKIPPED_LETTERS)
    ]
    return gaps if len(gaps) <= MAX_GAP_SHARE * (len(gaps) + len(by_key)) else []


def _other_mentions(level: _Level, suspects: set[Key]) -> dict[Key, list[tuple[int, str]]]:
    """Where a map or a cross-reference names a key with no entry: the page, and a clause that says so."""
    sightings = [
        (label.key.whole, label.position.page, f"{_MAP_CLAUSE} {label.position.page} shows {label.key}")
        for label in _map_labels(level)
    ] + [
        (mention.key.whole, mention.page, f'page {mention.page} refers to "{mention.text}"')
        for mention in level.placed.book.marks.references
        if mention.page in level.pages
    ]
    # A stray number is only believed to be a key if it is next in line after one.
    reached = {area.key.whole for area in level.areas if area.key} | suspects
    mentions: dict[Key, list[tuple[int, str]]] = {}
    for key, page, clause in sorted(set(sightings)):
        is_next = key.number > 0 and (key.step(-1) in reached or key.step(1) in reached)
        if key in suspects or (is_next and key not in level.nearby_keys):
            reached.add(key)
            mentions.setdefault(key, []).append((page, clause))
    return mentions


def _map_labels(level: _Level) -> Iterator[Label]:
    """The labels of each map of this level, known by repeating most of its keys in one typeface."""
    keys = {area.key for area in level.areas}
    pages = {*level.pages, *level.areas[0].level.map_pages}
    maps: dict[object, list[Label]] = {}
    for label in level.placed.book.marks.labels:
        if label.position.page in pages and not label.key.is_hex:
            style = (label.position.page, label.key.sequence, label.line.font, round(label.line.size))
            maps.setdefault(style, []).append(label)
    for labels in maps.values():
        if len(keys & {label.key for label in labels}) >= max(MIN_KEYS, MIN_REPEATED_SHARE * len(keys)):
            yield from labels


def _entry_missing(level: _Level, heading: Opening) -> Dispute:
    first, page = level.areas[0], heading.position.page
    title = textwrap.shorten(heading.title, QUOTED_CHARS, placeholder="...")
    readings = "no area", f"{heading.key} {title}"
    message = f'{first.site}: page {page} prints an entry for {heading.key} ("{title}"), but the index lacks it.'
    place = {"key": canonical_slug(str(heading.key)), "page": page, "line": heading.position.line + 1}
    return first.dispute("entry_missing", "page", readings, message, "overturned", **place)


def _no_entry(
    level: _Level, keys: list[Key], gap: tuple[PlacedArea, PlacedArea] | None, mentions: list[tuple[int, str]]
) -> Dispute:
    named = str(keys[0]) if len(keys) == 1 else f"{keys[0]} to {keys[-1]}"
    clauses = [clause for _, clause in mentions[:MAX_MENTIONS_QUOTED]]
    lacking = f"no entry was found for {named}" + (f", though {' and '.join(clauses)}" if clauses else "")
    slug = canonical_slug(str(keys[0]))
    if gap is None:
        readings = "no area", named
        message = f"{level.areas[0].site}: {lacking}."
        # Maps often key an empty room, so it takes a cross-reference to suggest that an entry was missed.
        verdict: Verdict = "upheld" if all(clause.startswith(_MAP_CLAUSE) for _, clause in mentions) else "undecided"
        page = mentions[0][0]
        return level.areas[0].dispute("key_without_entry", "page", readings, message, verdict, key=slug, page=page)
    before, after = gap
    where = page_span(*sorted((before.page or 0, after.page or 0)))
    message = f"{before.site}: the keys jump from {before.label} to {after.label} on {where}; {lacking}."
    return before.dispute("key_gap", "page", (f"{before.label}, {after.label}", named), message, key=slug)
