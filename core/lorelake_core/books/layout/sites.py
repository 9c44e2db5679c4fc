"""Step 6: groups the areas into sites and levels, by the headings between them and by where the keys restart."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from math import inf
from typing import Literal

from lorelake_core.books.layout.entries import Area, ended_at
from lorelake_core.books.layout.lines import BookLines, Style
from lorelake_core.books.layout.names import heading_text, tidy, wraps
from lorelake_core.books.vocabulary.lists import listed
from lorelake_core.books.vocabulary.meanings import ORDINALS, PLACE, main_meanings, meanings, word_meanings, words_of

_LEVEL_WORD = "|".join(word for word in listed("level") if not word.startswith("-"))
_NUMBERED_LEVEL = re.compile(
    rf"(?i)\b(?:{_LEVEL_WORD})\.?\s*#?(\d{{1,2}})\b|\b(\d{{1,2}})(?:st|nd|rd|th|\.|er|e|º)\s(?:{_LEVEL_WORD})\b"
)
_DIGIT = re.compile(r"\d")
# "(Level 1)" after a title, "levels 1-3" and "for level 2 characters" speak of the party.
_PARTY_LEVEL = re.compile(r"(?i)\(\s*\w+\s\d+\s*\)|\d\s?[-–]\s?\d|\b(?:for|characters?|adventure|spells?|party)\b")
_LETTERED = re.compile(r"(?:\w+\s)?\(?[A-Z](?:[.):]| [-–—])\s+\S")
_PART_NUMBER = re.compile(r"^\w{4,} (?:\d+|[IVX]+)\s?[:.–—-] (?=\w)")  # "Chapter 3: "
_FARTHEST_LEVEL_PAGES = 6
_FARTHEST_HEADING_PAGES = 2

Break = Literal["site", "level"] | None


@dataclass(slots=True)
class Level:
    areas: list[Area] = field(default_factory=list)
    printed_number: int | None = None  # 0 if its heading gives none, as "Ground Floor" does
    heading_style: Style | None = None
    map_pages: list[int] = field(default_factory=list)


@dataclass(slots=True)
class KeyedSite:
    """A dungeon as the layout reader found it."""

    name: str
    levels: list[Level]
    heading_size: float  # of the type that names it, or infinite if nothing does

    @property
    def areas(self) -> list[Area]:
        return [area for level in self.levels for area in level.areas]


def group_sites(book: BookLines, areas: list[Area], title: str) -> list[KeyedSite]:
    """The sites in reading order. One that has no heading of its own is named after the book."""
    over = _headings_over(book, areas)
    levels = _level_headings(book, over)
    lairs = _site_headings(book, areas, over)
    sites: list[KeyedSite] = []
    for area in areas:
        headings = over[area]
        numbers = [levels[at] for at in headings if at in levels]
        lair = next((at for at in headings if at in lairs), None)
        opens_site = not sites or lair is not None or area.site_name
        found = "site" if opens_site else _break_before(book, area, sites[-1], headings, numbers)
        divider = next((at for at in headings if at in levels or at in lairs), None)
        if found and sites and divider is not None:
            before = sites[-1].levels[-1].areas
            before[-1] = ended_at(book, before[-1], divider)
        if found == "site":
            name, size = _site_name(book, [] if lair is None else [lair])
            if not name:
                name, size = _site_name(book, headings)
            sites.append(KeyedSite(area.site_name or name, [], size))
        if found:
            style = next((book.style(at) for at in headings if at in levels), None)
            sites[-1].levels.append(Level(printed_number=numbers[-1] if numbers else None, heading_style=style))
        sites[-1].levels[-1].areas.append(area)
    for site in sites:
        is_whole_book = len(sites) == 1 and (title in site.name or not main_meanings(site.name) & {"site", *PLACE})
        if title and (is_whole_book or not site.name):
            site.name = title
    return sites


def level_number(heading: str) -> int | None:
    """The level that a heading opens: its number, 0 if it has none ("Upper Caves"), or None if it opens no level."""
    numbered = _DIGIT.search(heading) and _NUMBERED_LEVEL.search(heading)
    found = meanings(heading)
    if not (numbered or "level" in found or "storey" in found) or _PARTY_LEVEL.search(heading):
        return None
    if numbered:
        return int(numbered[1] or numbered[2])
    words = words_of(heading)
    if "level" in found:
        at = next(at for at, word in enumerate(words) if "level" in word_meanings(word))
        for word in words[max(at - 1, 0) : at + 2]:
            if word in ORDINALS:
                return ORDINALS[word]
        if "storey" in found or (at and words[at] == "level"):
            return 0
    is_storey = "storey" in found and (found & PLACE or len(words) <= 2)
    return 0 if is_storey and len(words) <= 4 else None


def _headings_over(book: BookLines, areas: list[Area]) -> dict[Area, list[int]]:
    """For each area, the headings since the area printed before it that are large enough to govern it."""
    over = {}
    previous = -1
    for area in sorted(areas, key=lambda area: area.at):
        start = max(previous + 1, book.lines_on(max(area.page - _FARTHEST_HEADING_PAGES, 1)).start)
        size = 0 if book.is_scanned(area.at) else book.lines[area.at].size - 0.5
        headings = [at for at in book.headings_between(start, area.at) if not (at and wraps(book, at - 1))]
        governing: list[int] = []
        for at in reversed(headings):
            if book.lines[at].size >= size or level_number(book.lines[at].text):
                governing.insert(0, at)
        over[area] = governing
        previous = area.at
    for _, listed_together in groupby(areas, key=lambda area: area.list_number):
        first, *others = listed_together
        topmost = min([first, *others], key=lambda area: area.at)
        if topmost is not first and not over[first]:  # boxes scattered over a map: the title is above them all
            over[first], over[topmost] = over[topmost], []
    return over


def _level_headings(book: BookLines, over: dict[Area, list[int]]) -> dict[int, int]:
    """The headings that open a level, with its number."""
    numbers = {}
    largest: dict[tuple[int, int], float] = {}
    for area, headings in over.items():
        for at in headings:
            number, size = level_number(book.lines[at].text), book.lines[at].size
            # Beside areas that have headings of their own, "Basement" in the same type is just one more place.
            is_peer = book.is_larger(area.at) and size <= book.lines[area.at].size
            starts_keys = area.at == at + 1 or (area.key is not None and area.key.number == 1)
            if number or (number == 0 and (starts_keys or not is_peer)):
                numbers[at] = number
                largest[book.page_of[at], number] = max(size, largest.get((book.page_of[at], number), 0))
    # Where a page names a level twice, the smaller is the caption of its map.
    return {
        at: number
        for at, number in numbers.items()
        if not number or book.lines[at].size == largest[book.page_of[at], number]
    }


def _site_headings(book: BookLines, areas: list[Area], over: dict[Area, list[int]]) -> set[int]:
    """Headings that open separate sites within one running sequence of keys.

    A dungeon's wings have headings too. Lairs differ in being lettered, or in each having its own entrance.
    """
    alike: dict[object, list[tuple[int, Area]]] = {}
    for area in areas:
        for at in over[area]:
            if level_number(book.lines[at].text) is None:
                is_lettered = bool(_LETTERED.match(book.lines[at].text))
                alike.setdefault((area.list_number, book.style(at), is_lettered), []).append((at, area))
    lairs: set[int] = set()
    for headed in alike.values():
        texts = [book.lines[at].text for at, _ in headed]
        named_as_sites = [at for (at, _), text in zip(headed, texts, strict=True) if "site" in meanings(text)]
        if len(named_as_sites) < 2 or 2 * len(named_as_sites) < len(headed):
            continue
        entered = sum("entrance" in meanings(book.opening(at, area.at + 1, 12)) for at, area in headed)
        if _LETTERED.match(texts[0]) or 3 * entered >= 2 * len(headed):
            lairs.update(at for at, _ in headed)
    return lairs


def _break_before(book: BookLines, area: Area, site: KeyedSite, headings: list[int], numbers: list[int]) -> Break:
    """What begins at this area, given the headings over it and the level numbers among them."""
    level = site.levels[-1]
    previous = level.areas[-1]
    is_other_level = bool(numbers) and (numbers[-1] == 0 or numbers[-1] != level.printed_number)
    # Level 1 comes first, unless the site began with such as a ground floor or a cellar.
    is_back_at_start = numbers[-1:] == [1] and any(other.printed_number != 0 for other in site.levels)
    if area.list_number == previous.list_number:
        return "level" if is_other_level and not is_back_at_start else None
    pages_apart = area.page - previous.pages[-1]
    is_new_sequence = _is_new_sequence(previous, area)
    if pages_apart > _FARTHEST_LEVEL_PAGES or (is_new_sequence and book.is_other_design(previous.at, area.at)):
        return "site"
    if _is_next_floor(previous, area):
        return "level"
    restarts = any(other.label == area.label for other in site.areas)
    if any(number > 1 for number in numbers):
        is_reprinted = any(other.printed_number == numbers[-1] for other in site.levels)
        return "site" if restarts and is_reprinted else "level" if is_other_level or restarts else None
    if is_new_sequence and _is_under_other_name(book, site, area, headings):
        return "site"
    if numbers:
        is_afresh = (restarts and is_back_at_start) or pages_apart > 2
        return "site" if is_afresh else "level" if is_other_level or restarts else None
    if restarts:
        # "The Roof", set like "Second Floor" and smaller than the site's name, is one more level.
        is_like_level = [book.style(at) for at in headings] == [level.heading_style] and site.heading_size < inf
        is_level = is_like_level and "site" not in main_meanings(book.lines[headings[0]].text)
        return "site" if (headings or pages_apart > 0) and not is_level else "level"
    if not is_new_sequence or not headings or area.at < previous.at:
        return None
    has_own_letter = any(other.key and other.key.series[:1].isalpha() for other in (previous, area))
    if pages_apart > 1 or has_own_letter:
        return "site"
    return "level" if area.page == previous.page else None


def _is_new_sequence(previous: Area, area: Area) -> bool:
    if previous.key is None or area.key is None:
        return True
    return area.key.number <= 1 or area.key.series != previous.key.series


def _is_under_other_name(book: BookLines, site: KeyedSite, area: Area, headings: list[int]) -> bool:
    """Whether the area stands under a heading that ranks with the site's own and is more than a level's."""
    is_new_chapter = book.has_title_between(site.levels[-1].areas[-1].at, area.at)
    least = max((book.lines[at].size for at in headings), default=0) if is_new_chapter else site.heading_size
    peers = [at for at in headings if book.is_larger(at) and book.lines[at].size >= least]
    return any(level_number(book.lines[at].text) is None for at in peers) and (
        is_new_chapter or bool(_site_name(book, peers)[0])
    )


def _is_next_floor(previous: Area, area: Area) -> bool:
    """Whether the keys themselves show a new level: 1.8 then 2.1, or 114 then 201."""
    if previous.key is None or area.key is None:
        return False
    if previous.key.series[:1].isdigit() and area.key.series[:1].isdigit():
        return previous.key.series != area.key.series
    return area.key.number % 100 <= 1 and 0 < previous.key.number // 100 < area.key.number // 100


def _site_name(book: BookLines, headings: list[int]) -> tuple[str, float]:
    """The heading most like a site's name, and its size: one that names a site, else the largest, else the nearest."""
    choices = []
    for at in headings:
        text = _PART_NUMBER.sub("", heading_text(book, at))
        if level_number(text):
            text = _NUMBERED_LEVEL.split(text)[0]  # "Harrow Abbey, Level 1"
        found = meanings(text)
        is_generic = all(word_meanings(word) & {"key_heading", "link", "filler"} for word in words_of(text))
        is_section = "map" in found or (found & {"chapter", "other_list"} and not found & {"site", *PLACE})
        if not is_generic and not is_section:
            is_site = "site" in main_meanings(text)
            choices.append((book.is_larger(at), is_site, round(book.lines[at].size), at, tidy(text)))
    if not choices:
        return "", inf
    *_, at, name = max(choices)
    return name, book.lines[at].size
