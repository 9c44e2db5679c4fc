"""Deciding which site of a census is which dungeon of the index.

Each window is compared on its own. The merged census would not do: a level that spans two windows keeps the first
window's last key, and names with no slug never join.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lorelake_core.books.disputes.names import are_keyed_apart, bare_name
from lorelake_core.books.disputes.placing import PlacedArea
from lorelake_core.books.keys.key import is_same_key
from lorelake_core.books.survey.answers import WindowAnswer

Dungeon = list[PlacedArea]  # a dungeon's areas within one window


@dataclass(frozen=True, slots=True, eq=False)
class CountedSite:
    """One site of one window's census."""

    name: str
    levels: list[dict[str, Any]]
    pages: range  # the site's own, if the census gives them, else the window's
    grounds: list[str] | None  # None for a model, which does not show its evidence

    @property
    def first_key(self) -> str:
        return str(self.levels[0]["first_key"])

    @property
    def last_key(self) -> str:
        return str(self.levels[-1]["last_key"])


@dataclass(frozen=True, slots=True)
class Pairing:
    """The dungeons and census sites that match, and those left over on each side."""

    pairs: list[tuple[Dungeon, CountedSite]]
    survey_only: list[Dungeon]
    census_only: list[CountedSite]


def counted_sites(census: WindowAnswer) -> list[CountedSite]:
    sites = []
    for number, site in enumerate(census.answer["dungeons"]):
        first, last, grounds = census.first_page, census.last_page, None
        if details := census.evidence.get("sites"):
            level_pages, grounds = details[number]["level_pages"], details[number]["grounds"]
            first, last = level_pages[0][0], level_pages[-1][1]
        if site["levels"]:
            sites.append(CountedSite(site["name"], site["levels"], range(first, last + 1), grounds))
    return sites


def pair_sites(areas: Sequence[PlacedArea], sites: Sequence[CountedSite]) -> Pairing:
    """Pair by the strongest likeness first, and among equals in order."""
    dungeons: dict[str, Dungeon] = {}
    for area in areas:
        dungeons.setdefault(area.dungeon.id, []).append(area)
    left, unpaired, pairs = list(dungeons.values()), list(sites), []
    likenesses: list[Callable[[Dungeon, CountedSite], bool]] = [
        lambda dungeon, site: _same_name(dungeon, site) and _same_start(dungeon, site),
        _same_name,
        lambda dungeon, site: _same_start(dungeon, site) and _same_end(dungeon, site),
        _same_start,
        _same_end,
    ]
    for is_alike in likenesses:
        for site in list(unpaired):
            on_its_pages = (dungeon for dungeon in left if any(area.page in site.pages for area in dungeon))
            if match := next((dungeon for dungeon in on_its_pages if is_alike(dungeon, site)), None):
                pairs.append((match, site))
                left.remove(match)
                unpaired.remove(site)
    return Pairing(pairs, left, unpaired)


def _same_name(dungeon: Dungeon, site: CountedSite) -> bool:
    name = dungeon[0].dungeon.name
    return bare_name(name) == bare_name(site.name) != "" and not are_keyed_apart(name, site.name)


def _same_start(dungeon: Dungeon, site: CountedSite) -> bool:
    """Whether both start at one key, allowing for an unkeyed entrance that only the index counts."""
    first_keyed = next((area for area in dungeon if area.key), dungeon[0])
    return any(
        is_same_key(area.label, site.first_key) and area.page in site.pages for area in (dungeon[0], first_keyed)
    )


def _same_end(dungeon: Dungeon, site: CountedSite) -> bool:
    return is_same_key(dungeon[-1].label, site.last_key) and dungeon[-1].page in site.pages
