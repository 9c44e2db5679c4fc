"""Cuts the reading of a whole book into windows, such that the standard merge gives the book back."""

from typing import Any

from lorelake_core.books.layout.sites import Site
from lorelake_core.books.survey.slugs import canonical_slug
from lorelake_core.books.vocabulary.meanings import area_kind


def _level_numbers(site: Site) -> list[int]:
    """The printed numbers if every level has its own, else 1 to n."""
    printed = [level.printed_number for level in site.levels if level.printed_number]
    return printed if len(set(printed)) == len(site.levels) else list(range(1, len(site.levels) + 1))


def dungeons_in_window(sites: list[Site], first_page: int, last_page: int) -> list[dict[str, Any]]:
    """The `dungeons` of one window's survey answer."""
    parts = [_part_in_window(site, first_page, last_page) for site in sites]
    slugs = [canonical_slug(site.name) for site in sites]
    last_present = {slug: place for place, slug in enumerate(slugs) if parts[place] and slug}
    dungeons = []
    for place, site in enumerate(sites):
        if parts[place]:
            dungeons.append({"name": site.name, "levels": parts[place]})
        elif place < last_present.get(slugs[place], -1):
            # The merge joins the n-th site of a name to the n-th so far, so an earlier namesake holds its place.
            level = {"number": _level_numbers(site)[0], "map_pages": [], "areas": []}
            dungeons.append({"name": site.name, "levels": [level]})
    return dungeons


def _part_in_window(site: Site, first_page: int, last_page: int) -> list[dict[str, Any]]:
    """The levels and areas that this window reports.

    What the merge could not put together again goes whole into the window where it starts: a site whose name has no
    slug, and a level that repeats a key. An area never goes into an earlier window than the one listed before it.
    """
    can_split_site = bool(canonical_slug(site.name))
    page = site.levels[0].areas[0].page
    levels = []
    for number, level in zip(_level_numbers(site), site.levels, strict=True):
        can_split_level = len({canonical_slug(area.label) for area in level.areas}) == len(level.areas)
        areas = []
        for place, area in enumerate(level.areas):
            if can_split_site and (can_split_level or place == 0):
                page = max(page, area.page)
            if first_page <= page <= last_page:
                kind = area_kind(area.name, area.text)
                areas.append({"key": area.label, "name": area.name, "source_pages": area.pages, "kind": kind})
        if areas:
            levels.append({"number": number, "map_pages": level.map_pages, "areas": areas})
    return levels
