"""Builds the census answers: each site's name, its levels, and their first and last keys."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from lorelake_core.books.census.marks import Opening, find_marks
from lorelake_core.books.census.runs import TABLE_TITLE, KeyRun, find_key_runs, lines_before
from lorelake_core.books.documents.model import Document
from lorelake_core.books.survey.windows import WindowAnswer

# A site's or level's heading stands above a few paragraphs of introduction at most.
HEADING_REACH_LINES = 40
# A heading is set at least this much larger than the keys under it.
MIN_HEADING_SCALE = 1.1

_LEVEL_HEADING = re.compile(r"(?:dungeon\s)?(?:level|floor|ebene|niveau|étage|nivel|livello|piano)\s(\d{1,2})\b", re.I)


@dataclass(slots=True)
class _CensusSite:
    name: str
    grounds: list[str] = field(default_factory=list)
    levels: dict[int, list[Opening]] = field(default_factory=dict)


def read_census(document: Document, windows: Iterable[tuple[int, int]]) -> list[WindowAnswer]:
    """One census answer for each window.

    Its evidence holds `grounds`, the kinds of evidence found in the window (none, if the census had nothing to go by),
    and `sites`, which gives each site's own grounds and the first and last page of each of its levels.
    """
    sites = _group_into_sites(document, find_key_runs(document, find_marks(document)))
    return [_answer(sites, first_page, last_page) for first_page, last_page in windows]


def _group_into_sites(document: Document, runs: list[KeyRun]) -> list[_CensusSite]:
    """Make each run a site, unless a heading makes it the next level of the site before."""
    sites: list[_CensusSite] = []
    last: Opening | None = None
    for run in runs:
        level = _level_above(document, run.openings[0], since=last) or 1
        last = run.openings[-1]
        if not sites or level != max(sites[-1].levels) + 1:
            sites.append(_CensusSite(_heading_above(document, run.openings[0])))
        site = sites[-1]
        site.grounds.extend(ground for ground in run.grounds if ground not in site.grounds)
        site.levels[level] = [run.openings[0]]
        for earlier, opening in pairwise(run.openings):
            if _level_above(document, opening, since=earlier) == level + 1:
                level += 1
            site.levels.setdefault(level, []).append(opening)
    return sites


def _level_above(document: Document, opening: Opening, since: Opening | None) -> int | None:
    """The number in the nearest `Level 2` heading above an opening, and below the one before it."""
    if since and since.position == opening.position:
        return None
    for line in lines_before(document, opening.position, HEADING_REACH_LINES):
        if since and line is since.line:
            break
        if (line.is_bold or line.size > opening.line.size) and (found := _LEVEL_HEADING.match(line.text)):
            return int(found[1])
    return None


def _heading_above(document: Document, opening: Opening) -> str:
    """The nearest larger heading that names neither a level nor a table; empty if there is none."""
    for line in lines_before(document, opening.position, HEADING_REACH_LINES):
        is_large = line.size >= MIN_HEADING_SCALE * opening.line.size
        names_a_part = _LEVEL_HEADING.match(line.text) or TABLE_TITLE.search(line.text)
        if is_large and sum(map(str.isalpha, line.text)) > 1 and not names_a_part:
            return line.text
    return ""


def _answer(sites: list[_CensusSite], first_page: int, last_page: int) -> WindowAnswer:
    dungeons = []
    details: list[dict[str, Any]] = []
    for site in sites:
        levels, level_pages = [], []
        for number, openings in site.levels.items():
            if seen := [opening for opening in openings if first_page <= opening.position.page <= last_page]:
                levels.append({"number": number, "first_key": str(seen[0].key), "last_key": str(seen[-1].key)})
                level_pages.append([seen[0].position.page, seen[-1].position.page])
        if levels:
            dungeons.append({"name": site.name, "levels": levels})
            details.append({"grounds": site.grounds, "level_pages": level_pages})
    evidence = {"grounds": sorted({ground for site in details for ground in site["grounds"]}), "sites": details}
    return WindowAnswer("layout", "census", first_page, last_page, {"dungeons": dungeons}, evidence)
