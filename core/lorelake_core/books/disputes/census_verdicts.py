"""Compares an index with its census, and lets the printed page decide each difference.

Each window is compared on its own. In the merged census, a level that spans two windows keeps the first window's last
key, and names with no slug never join.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from typing import Any

from lorelake_core.books.census.marks import Opening
from lorelake_core.books.census.reader import HEADING_REACH_LINES
from lorelake_core.books.census.runs import KEY_SEQUENCE, lines_before
from lorelake_core.books.disputes.names import holds_name, is_same_site, is_the_town
from lorelake_core.books.disputes.placing import PlacedArea, PlacedIndex, page_dispute, page_span
from lorelake_core.books.documents.model import Line
from lorelake_core.books.keys.key import is_same_key, parse_key, parse_keys
from lorelake_core.books.survey.slugs import canonical_slug
from lorelake_core.books.survey.windows import WindowAnswer
from lorelake_core.dispute import Dispute, Verdict
from lorelake_core.text.folding import fold_phrase

# A heading may add a key or a subtitle to a site's name; a longer line that holds the name is prose.
MAX_HEADING_EXTRA_CHARS = 25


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


def census_verdicts(placed: PlacedIndex, census: WindowAnswer) -> Iterator[Dispute]:
    """Each difference between the index and one window's census, with a verdict."""
    window = range(census.first_page, census.last_page + 1)
    judge = _Judge(placed, [area for area in placed.areas if area.page in window])
    sites = _counted_sites(census)
    pairs, survey_only, census_only = _pair_sites(judge.areas, sites)
    is_offline = "grounds" in census.evidence
    for dungeon, site in pairs:
        yield from judge.compare(dungeon, site)
    for site in census_only:
        yield from judge.census_only(site)
    # The offline census reports only what it has evidence for, so its silence about a site is no dispute.
    for dungeon in [] if is_offline else survey_only:
        yield judge.survey_only(dungeon, sites)


@dataclass(frozen=True, slots=True)
class _Judge:
    """Decides the differences within one window."""

    placed: PlacedIndex
    areas: list[PlacedArea]  # those of the window

    def compare(self, dungeon: Dungeon, site: CountedSite) -> Iterator[Dispute]:
        levels = [list(areas) for _, areas in groupby(dungeon, lambda area: area.level.number)]
        if len(levels) == len(site.levels):
            for areas, counted in zip(levels, site.levels, strict=True):
                yield from self._ends(areas, counted["first_key"], counted["last_key"], site)
        else:
            yield from self._level_count(levels, site)
            # Levels that are cut differently have different ranges too. Only the site's ends can be compared.
            yield from self._ends(dungeon, site.first_key, site.last_key, site)

    def census_only(self, site: CountedSite) -> Iterator[Dispute]:
        starts = [area for area in self.areas if is_same_key(area.label, site.first_key) and area.page in site.pages]
        if not starts or (site.grounds is None and all(map(self._opens_its_site, starts))):
            yield from self._site_missing(site)
        elif site.grounds is None:
            inner = [area for area in starts if not self._opens_its_site(area)]
            headed = [area for area in inner if self._is_headed(area, site.name)]
            area = (headed or inner)[0]
            message = f"The census starts another site, {site.name}, at area {area.label} of {area.site}."
            message += f" Page {area.page} prints that name as a heading." if headed else ""
            verdict: Verdict = "overturned" if headed and area.area is not area.level.areas[0] else "undecided"
            yield area.dispute("sites_run_together", "census", (area.dungeon.name, site.name), message, verdict)

    def survey_only(self, dungeon: Dungeon, sites: list[CountedSite]) -> Dispute:
        first, name = dungeon[0], dungeon[0].dungeon_name
        is_printed = all(area.finding == "printed" for area in dungeon)
        verdict: Verdict = "undecided"
        why = f"Check on page {first.page} that it is a site of its own, and not a town, a table or a level."
        if all(area.finding == "absent" for area in dungeon):
            verdict, why = "overturned", "None of its entries is printed."
        elif is_printed and self._is_headed(first, name) and any(_spans(site, dungeon) for site in sites):
            verdict, why = "upheld", f"It joins two sites, but page {first.page} heads these keys with that name."
        message = f"The census does not list {name}. {why}"
        readings = name, "no such site"
        return first.dispute("site_not_in_census", "census", readings, message, verdict, key=None, level=None)

    def _site_missing(self, site: CountedSite) -> Iterator[Dispute]:
        first_key, _ = parse_keys([site.first_key, site.last_key])
        starts = list(filter(self.placed.is_unclaimed, self.placed.book.openings(first_key, site.pages)))
        page = starts[0].position.page if starts else site.pages[0]
        verdict: Verdict = "undecided"
        why = f"Check whether the list on {page_span(page, site.pages[-1] if site.grounds else page)} keys a place."
        if is_the_town(site.name, self.placed.town_name):
            verdict, why = "upheld", "That is the home town, which is never a dungeon."
        elif starts and self._heads_sections(starts[0], site):
            verdict, why = "upheld", "Those keys head whole sites or levels, whose areas the index has."
        elif site.grounds is not None and not self._is_convincing(site.grounds):
            return
        elif not starts and parse_key(site.first_key) and self._can_prove_absence(site.pages):
            verdict, why = "upheld", "The pages print no such entries apart from those in the index."
        listed = f"{site.name or 'a site'} (keys {site.first_key} to {site.last_key})"
        message = f"The census lists {listed}, which the index lacks. {why}"
        yield page_dispute(page, "site_missing", "census", ("no such site", listed), message, verdict)

    def _level_count(self, levels: list[Dungeon], site: CountedSite) -> Iterator[Dispute]:
        first = levels[0][0]
        has_more = len(levels) > len(site.levels)
        if has_more and site.grounds is not None:
            return
        is_shown = has_more and all(self._is_marked_off(areas[0]) for areas in levels[1:])
        ours, theirs = str(len(levels)), str(len(site.levels))
        message = (
            f"{first.dungeon_name}, from page {first.page}: the census counts {theirs} level(s), the index {ours}."
        )
        message += " Each of the index's levels has its own heading or numbering." if is_shown else ""
        verdict: Verdict = "upheld" if is_shown else "undecided"
        yield first.dispute("level_count", "census", (ours, theirs), message, verdict, key=None, level=None)

    def _ends(self, areas: Dungeon, first_key: str, last_key: str, site: CountedSite) -> Iterator[Dispute]:
        for end, area, counted in (("starts", areas[0], first_key), ("ends", areas[-1], last_key)):
            if is_same_key(area.label, counted):
                continue
            verdict, why, place = self._judge_end(area, counted, areas, site)
            if site.grounds is None or verdict == "overturned":
                message = f"{area.site}: the index {end} at {area.label} and the census at {counted}. {why}"
                yield area.dispute("key_range", "census", (area.label, counted), message, verdict, **place)

    def _judge_end(
        self, end: PlacedArea, counted: str, areas: Dungeon, site: CountedSite
    ) -> tuple[Verdict, str, dict[str, Any]]:
        """The verdict, its reason, and the dispute's key and page where those are not the area's."""
        if end.finding == "absent":
            return "overturned", f"Page {end.page} prints no entry for {end.label}.", {}
        if end.finding == "illegible":
            return "undecided", f"Page {end.page} has no text to settle it.", {}
        if any(is_same_key(area.label, counted) for area in areas):
            return "upheld", f"Page {end.page} does print an entry for {end.label}.", {}
        place = {"key": canonical_slug(counted) or None}
        key = parse_key(counted)
        for opening in filter(self.placed.is_unclaimed, self.placed.book.openings(key, site.pages)):
            if end.heading and opening.is_written_like(end.heading):
                page = opening.position.page
                return "overturned", f"Page {page} prints an entry for {counted}.", place | {"page": page}
        if holder := next((area for area in self.areas if is_same_key(area.label, counted)), None):
            verdict: Verdict = "upheld" if self._is_bounded(end, areas) else "undecided"
            return verdict, f"The index has {counted} in {holder.site}.", {}
        is_absent = key is not None or not self.placed.book.mentions(counted, site.pages)
        around = [page for page in site.pages if abs(page - (end.page or 1)) <= 1]
        if is_absent and end.heading and self._can_prove_absence(around):
            return "upheld", f"No entry for {counted} is printed.", place
        return "undecided", f"Look for an entry for {counted} near page {end.page}.", place

    def _is_convincing(self, grounds: list[str]) -> bool:
        """Whether a missing site has enough evidence. Beside other levels, a bare sequence is mostly a town's key."""
        return KEY_SEQUENCE in grounds and (len(grounds) > 1 or not self.placed.levels)

    def _heads_sections(self, first: Opening, site: CountedSite) -> bool:
        """Whether most of a list's members have areas of the index under them, as lairs A to J have their rooms."""
        members = [first]
        while not is_same_key(str(members[-1].key), site.last_key):
            options = self.placed.book.openings(members[-1].key.step(1), site.pages)
            later = [one for one in options if one.position > members[-1].position and one.is_written_like(first)]
            if not later:
                break
            members.append(later[0])
        positions = [area.heading.position for area in self.areas if area.heading]
        holds = [
            any(one.position < at < following.position for at in positions) for one, following in pairwise(members)
        ]
        return sum(holds) > max(1, len(holds) / 2)

    def _can_prove_absence(self, pages: Iterable[int]) -> bool:
        return all(self.placed.book.is_legible(page) and not self.placed.book.is_ocr(page) for page in pages)

    def _opens_its_site(self, area: PlacedArea) -> bool:
        return area is next(other for other in self.areas if other.dungeon is area.dungeon)

    def _is_bounded(self, end: PlacedArea, areas: Dungeon) -> bool:
        """Whether the page marks a break where the index ends this list."""
        after = self.areas[self.areas.index(end) + 1 :]
        return self._is_marked_off(end) if end is areas[0] else bool(after) and self._is_marked_off(after[0])

    def _is_marked_off(self, area: PlacedArea) -> bool:
        """Whether a larger heading, or a new numbering, sets the area off from the one before."""
        if area.heading is None:
            return False
        size = area.heading.line.size
        return area.heading.key.number == 1 or any(line.size > size for line in self._lines_above(area))

    def _is_headed(self, area: PlacedArea, name: str) -> bool:
        """Whether the name is printed as a heading between this area and the entry before."""
        if area.heading is None:
            keyed = (other for other in self.areas[self.areas.index(area) :] if other.heading)
            area = next(keyed, area)
        longest = len(name) + MAX_HEADING_EXTRA_CHARS
        texts = (line.text for line in self._lines_above(area) if len(line.text) <= longest)
        return any(holds_name(fold_phrase(text), name) for text in texts)

    def _lines_above(self, area: PlacedArea) -> Iterator[Line]:
        if area.heading is None:
            return
        headings = {other.heading.line for other in self.areas if other.heading}
        above = lines_before(self.placed.book.document, area.heading.position, HEADING_REACH_LINES)
        yield from takewhile(lambda line: line not in headings, above)


def _spans(site: CountedSite, dungeon: Dungeon) -> bool:
    """Whether one of the census's ranges takes in all the dungeon's keys, as the tail of a longer sequence."""
    keys = [area.key for area in dungeon if area.key]
    ranges = [parse_keys([level["first_key"], level["last_key"]]) for level in site.levels]
    return bool(keys) and any(low and high and low < min(keys) and max(keys) <= high for low, high in ranges)


def _counted_sites(census: WindowAnswer) -> list[CountedSite]:
    sites = []
    for number, site in enumerate(census.answer["dungeons"]):
        first, last, grounds = census.first_page, census.last_page, None
        if details := census.evidence.get("sites"):
            level_pages, grounds = details[number]["level_pages"], details[number]["grounds"]
            first, last = level_pages[0][0], level_pages[-1][1]
        if site["levels"]:
            sites.append(CountedSite(site["name"], site["levels"], range(first, last + 1), grounds))
    return sites


def _pair_sites(
    areas: Sequence[PlacedArea], sites: Sequence[CountedSite]
) -> tuple[list[tuple[Dungeon, CountedSite]], list[Dungeon], list[CountedSite]]:
    """The pairs, and the dungeons and census sites left over. The strongest likeness pairs first."""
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
    return pairs, left, unpaired


def _same_name(dungeon: Dungeon, site: CountedSite) -> bool:
    return is_same_site(dungeon[0].dungeon.name, site.name)


def _same_start(dungeon: Dungeon, site: CountedSite) -> bool:
    """Whether both start at one key, allowing for an unkeyed entrance that only the index counts."""
    first_keyed = next((area for area in dungeon if area.key), dungeon[0])
    return any(
        is_same_key(area.label, site.first_key) and area.page in site.pages for area in (dungeon[0], first_keyed)
    )


def _same_end(dungeon: Dungeon, site: CountedSite) -> bool:
    return is_same_key(dungeon[-1].label, site.last_key) and dungeon[-1].page in site.pages
