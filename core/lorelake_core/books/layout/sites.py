"""Step 6: groups the areas into sites and levels, by weighing what stands between each area and the next."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import log

from lorelake_core.books.layout.entries import Area, ended_at
from lorelake_core.books.layout.level_headings import NUMBERED_LEVEL, level_number
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.model import Signs, Weights, ramp, score, share
from lorelake_core.books.layout.names import heading_text, tidy, wraps
from lorelake_core.books.vocabulary.meanings import PLACE, main_meanings, meanings, word_meanings, words_of

_LETTERED = re.compile(r"(?:\w+\s)?\(?[A-Z](?:[.):]| [-–—])\s+\S")
_PART_NUMBER = re.compile(r"^\w{4,} (?:\d+|[IVX]+)\s?[:.–—-] (?=\w)")  # "Chapter 3: "
_COUNTED = re.compile(r"([^\W\d]+)\.? ?#?(\d{1,2})\b")  # "Level 2", in any language
_FARTHEST_HEADING_PAGES = 2


@dataclass(slots=True)
class Level:
    areas: list[Area] = field(default_factory=list)
    printed_number: int | None = None  # 0 if its heading gives none, as "Ground Floor" does
    map_pages: list[int] = field(default_factory=list)


@dataclass(slots=True)
class KeyedSite:
    """A dungeon as the layout reader found it."""

    name: str
    levels: list[Level]
    confidence: float = 0.0

    @property
    def areas(self) -> list[Area]:
        return [area for level in self.levels for area in level.areas]


def group_sites(book: BookLines, areas: list[Area], title: str, weights: Weights) -> list[KeyedSite]:
    """The sites in reading order. One that has no heading of its own is named after the book."""
    over = headings_over(book, areas)
    sites: list[KeyedSite] = []
    for area, signs in zip(areas, [None, *break_signs(book, areas, over)], strict=False):
        if signs is None or score(weights["break"], signs) > 0:
            headings = over[area]
            if sites and headings:
                before = sites[-1].levels[-1].areas
                before[-1] = ended_at(book, before[-1], _divider(book, headings))
            if signs is None or score(weights["site"], signs) > 0:
                sites.append(KeyedSite(_site_name(book, headings) or _host_name(area, sites), []))
            numbers = [number for at in headings if (number := level_number(book.lines[at].text)) is not None]
            sites[-1].levels.append(Level(printed_number=numbers[-1] if numbers else None))
        sites[-1].levels[-1].areas.append(area)
    for site in sites:
        is_whole_book = len(sites) == 1 and (title in site.name or not main_meanings(site.name) & {"site", *PLACE})
        if title and (is_whole_book or not site.name):
            site.name = title
    return sites


def _host_name(area: Area, sites: list[KeyedSite]) -> str:
    """The name of the entry that a site is keyed inside, if it is."""
    pairs = pairwise(sites[-1].areas) if sites else ()
    return next((host.name for host, following in pairs if host.at < area.at < following.at), "")


def _divider(book: BookLines, headings: list[int]) -> int:
    """The heading at which the entry before a new level or site ends: the first to name one, else the last."""
    texts = ((at, book.lines[at].text) for at in headings)
    return next((at for at, text in texts if level_number(text) is not None or "site" in meanings(text)), headings[-1])


def break_signs(book: BookLines, areas: list[Area], over: dict[Area, list[int]]) -> Iterator[Signs]:
    """For each area but the first, the evidence that a level or a site begins at it."""
    peers: dict[object, list[int]] = {}  # the headings over areas, by how they are set
    for at in (at for headings in over.values() for at in headings):
        peers.setdefault(_setting(book, at), []).append(at)
    counted = Counter(
        found[1].casefold()
        for group in peers.values()
        for at in group
        if (found := _COUNTED.search(book.lines[at].text))
    )
    first_sizes = [book.lines[at].size for at in over[areas[0]]] if areas else []
    with_levels = {
        area.list_number for area in areas if any(level_number(book.lines[at].text) is not None for at in over[area])
    }
    for previous, area in pairwise(areas):
        headings = over[area]
        signs = _key_signs(book, previous, area) | {"?the book is a page or two": len(book.document.pages) <= 2}
        if headings:
            top = max(headings, key=lambda at: (book.lines[at].size, at))
            size, alike = book.lines[top].size, peers[_setting(book, top)]
            counts = [
                one
                for at in headings
                if (one := _COUNTED.search(book.lines[at].text)) and counted[one[1].casefold()] > 1
            ]
            signs |= {
                "?a heading stands over it": 1,
                "?that heading is larger than the keys": size > book.lines[area.at].size + 0.5,
                "?that heading is a title": book.has_title_between(previous.at, area.at),
                "?that heading is as large as any over the first area": size >= max(first_sizes, default=size) - 0.5,
                "?a heading like it stands over the first area": alike[0] in over[areas[0]],
                "?that heading is lettered, as others are": bool(_LETTERED.match(book.lines[top].text))
                and len(alike) > 1,
                "?headings count on": any(int(one[2]) > 1 for one in counts),
                "?headings count from one again": any(int(one[2]) == 1 for one in counts),
                "?an introduction stands before it": ramp(
                    log(1 + book.chars_between(top, area.at)), log(60), log(1000)
                ),
                "?a heading like it stands over most areas": ramp(len(alike) / len(areas), 0.3, 0.7),
            }
        if book.knows_language:
            signs |= _word_signs(book, area, headings, peers)
            signs["?its list is divided into levels"] = bool(headings) and area.list_number in with_levels
        yield signs


def _setting(book: BookLines, at: int) -> object:
    return book.style(at), bool(_LETTERED.match(book.lines[at].text))


def _key_signs(book: BookLines, previous: Area, area: Area) -> Signs:
    before, key, pages_apart = previous.key, area.key, area.page - previous.pages[-1]
    signs = {
        "?it opens another list": area.list_number != previous.list_number,
        "?it lies inside the list before": area.list_number != previous.list_number
        and area.at < previous.at
        and bool(key and key.number == 1 and not key.part),
        "?it opens a page": pages_apart > 0,
        "?pages lie before it": ramp(pages_apart, 1, 4),
        "?its pages are of another design": pages_apart > 0 and book.is_other_design(previous.at, area.at),
    }
    if before is None or key is None:
        return signs
    is_next_hundred = not key.is_hex and key.number % 100 <= 1 and 0 < before.number // 100 < key.number // 100
    is_next_section = key.series != before.series and key.series[:1].isdigit() and before.series[:1].isdigit()
    signs["?the keys name another floor"] = is_next_hundred or is_next_section
    if area.list_number == previous.list_number:
        return signs
    return signs | {
        "?the keys start again": key.sequence == before.sequence and key <= before,
        "?the keys count on": key.sequence == before.sequence and 0 < key.number - before.number <= 3,
        "?the keys change their letter": key.series != before.series
        and key.series.isalpha()
        and before.series.isalpha(),
        "?the keys change between letters and numbers": key.alphabet != before.alphabet,
    }


def _word_signs(book: BookLines, area: Area, headings: list[int], peers: dict[object, list[int]]) -> Signs:
    texts = [book.lines[at].text for at in headings]
    numbers = [number for text in texts if (number := level_number(text)) is not None]
    others = [at for at, text in zip(headings, texts, strict=True) if level_number(text) is None]
    sites = [share("site" in meanings(book.lines[peer].text) for peer in peers[_setting(book, at)]) for at in others]
    return {
        "?a heading names a level": bool(numbers),
        "?a heading names a later level": any(number > 1 for number in numbers),
        "?a heading names level 1": 1 in numbers,
        "?a heading names a storey": 0 in numbers,
        "?a heading names a site": any("site" in meanings(book.lines[at].text) for at in others),
        "?headings like it name sites": max(sites, default=0),
        "?its heading names a part of the book": bool(texts)
        and all(meanings(text) & {"other_list", "chapter"} for text in texts),
        "?it is a way in": bool(headings) and "entrance" in meanings(area.name),
        "?its introduction has a way in": bool(headings)
        and "entrance" in meanings(book.opening(headings[-1], area.at + 1, 12)),
    }


def headings_over(book: BookLines, areas: list[Area]) -> dict[Area, list[int]]:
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
    return over


def _site_name(book: BookLines, headings: list[int]) -> str:
    """The heading most like a site's name: one that names a site, else the largest, else the nearest."""
    choices = []
    for at in headings:
        text = _PART_NUMBER.sub("", heading_text(book, at))
        if level_number(text):
            text = NUMBERED_LEVEL.split(text)[0]  # "Harrow Abbey, Level 1"
        found = meanings(text)
        is_generic = all(word_meanings(word) & {"key_heading", "link", "filler"} for word in words_of(text))
        is_section = "map" in found or (found & {"chapter", "other_list"} and not found & {"site", *PLACE})
        if not is_generic and not is_section:
            is_site = "site" in main_meanings(text)
            choices.append((book.is_larger(at), is_site, round(book.lines[at].size), at, tidy(text)))
    return max(choices)[-1] if choices else ""
