"""Reads a book's index from its typesetting alone: lines, key candidates, runs, verdicts, entries and sites."""

from dataclasses import asdict
from typing import Any

from lorelake_core.books.census.reader import read_census
from lorelake_core.books.documents.model import Document
from lorelake_core.books.layout.candidates import Candidate, find_candidates, inline_lists
from lorelake_core.books.layout.confidence import site_signs
from lorelake_core.books.layout.entries import Area, cut_entries
from lorelake_core.books.layout.explain import describe
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.list_signs import list_signs
from lorelake_core.books.layout.map_pages import place_maps
from lorelake_core.books.layout.model import Signs, Weights, fitted_weights, probability, score
from lorelake_core.books.layout.runs import Run, find_links, find_runs
from lorelake_core.books.layout.sites import KeyedSite, group_sites
from lorelake_core.books.layout.starts import find_starts
from lorelake_core.books.layout.unkeyed import find_titles, named_runs, title_groups
from lorelake_core.books.layout.weighing import Verdict, choose_lists, weigh_alone
from lorelake_core.books.lore.front_matter import FrontMatter, read_front_matter
from lorelake_core.books.lore.monsters import monster_names
from lorelake_core.books.survey.slugs import canonical_slug
from lorelake_core.books.survey.windows import WindowAnswer, survey_windows
from lorelake_core.books.vocabulary.meanings import area_kind


def read_layout(document: Document, window_pages: int = 50) -> list[WindowAnswer]:
    """A survey answer for each window of the book, then the census answers."""
    front = read_front_matter(document)
    book = BookLines(document)
    weights = fitted_weights(book.knows_language)
    candidates = find_candidates(book)
    titles = find_titles(book, candidates)
    runs = keyed_runs(book, find_runs(candidates, find_links(book, candidates), weights["link"]))
    named = named_runs(book, list(title_groups(book, titles)), weights["title"])
    verdicts = weigh_alone([*((run, list_signs(book, run)) for run in runs), *named], weights)
    sites = []
    for site, signs in choose_sites(book, verdicts, titles, front.title, weights):
        site.confidence = probability(score(weights["confidence"], signs))
        sites.append(site)
    place_maps(book, sites)

    lists = [describe(book, verdict) for verdict in verdicts if verdict.is_taken or len(verdict.run.members) > 1]
    entries: list[dict[str, Any]] = [
        {"key": area.label, "name": area.name, "page": area.page, "confidence": round(site.confidence, 2)}
        | {"start": list(area.entry.start), "end": list(area.entry.end), "box": list(area.entry.box or ())}
        for site in sites
        for area in site.areas
    ]
    windows = survey_windows(len(document.pages), window_pages)
    answers = []
    for first, last in windows:
        # Only the first window reports what is true of the whole book.
        answer = _book_fields(front, monster_names(document)) if first == 1 else _book_fields(FrontMatter(), [])
        answer["dungeons"] = _dungeons_in_window(book, sites, first, last)
        evidence = {
            "entries": [entry for entry in entries if first <= entry["page"] <= last],
            "lists": [weighed for weighed in lists if first <= weighed["first_page"] <= last],
        }
        answers.append(WindowAnswer("layout", "survey", first, last, answer, evidence))
    return answers + read_census(document, windows)


def keyed_runs(book: BookLines, chained: list[Run]) -> list[Run]:
    """Every keyed list that is worth weighing. A lone key is, if it stands out."""
    runs = [run for run in chained if len(run.members) > 1 or book.stands_out(run.start)]
    return [*runs, *map(Run, inline_lists(book))]


def choose_sites(
    book: BookLines, verdicts: list[Verdict], titles: list[Candidate], title: str, weights: Weights
) -> list[tuple[KeyedSite, Signs]]:
    """The sites that the likeliest lists make, each with the signs of its confidence."""
    book_score = choose_lists(book, verdicts, weights)
    sites = group_sites(book, taken_areas(book, verdicts, titles), title, weights)
    return [(site, site_signs(book, site, verdicts, book_score)) for site in sites]


def taken_areas(book: BookLines, verdicts: list[Verdict], titles: list[Candidate]) -> list[Area]:
    return cut_entries(book, find_starts(book, [verdict.run for verdict in verdicts if verdict.is_taken], titles))


def _book_fields(front: FrontMatter, monsters: list[str]) -> dict[str, Any]:
    town = asdict(front.town) | {"services": list(front.town.services)}
    return asdict(front) | {"hooks": list(front.hooks), "town": town, "monster_names": monsters}


def _level_numbers(site: KeyedSite) -> list[int]:
    """The printed numbers if every level has its own, else 1 to n."""
    printed = [level.printed_number for level in site.levels if level.printed_number]
    return printed if len(set(printed)) == len(site.levels) else list(range(1, len(site.levels) + 1))


def _dungeons_in_window(
    book: BookLines, sites: list[KeyedSite], first_page: int, last_page: int
) -> list[dict[str, Any]]:
    """The `dungeons` of one window's answer, cut so that merging the windows gives the whole book back."""
    parts = [_part_in_window(book, site, first_page, last_page) for site in sites]
    slugs = [canonical_slug(site.name) for site in sites]
    last_present = {slug: place for place, slug in enumerate(slugs) if parts[place] and slug}
    dungeons = []
    for place, site in enumerate(sites):
        if parts[place]:
            dungeons.append({"name": site.name, "levels": parts[place]})
        elif place < last_present.get(slugs[place], -1):
            # The merge pairs sites of one name by their order, so an earlier one must be listed, though empty.
            level = {"number": _level_numbers(site)[0], "map_pages": [], "areas": []}
            dungeons.append({"name": site.name, "levels": [level]})
    return dungeons


def _part_in_window(book: BookLines, site: KeyedSite, first_page: int, last_page: int) -> list[dict[str, Any]]:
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
                kind = area_kind(area.name, area.entry.opening(book))
                areas.append({"key": area.label, "name": area.name, "source_pages": area.pages, "kind": kind})
        if areas:
            levels.append({"number": number, "map_pages": level.map_pages, "areas": areas})
    return levels
