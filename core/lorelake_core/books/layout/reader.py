"""Reads a book's index from its typesetting alone: lines, key candidates, runs, verdicts, entries, sites."""

from typing import Any

from lorelake_core.books.census.reader import read_census
from lorelake_core.books.documents.model import Document
from lorelake_core.books.layout.candidates import find_candidates
from lorelake_core.books.layout.entries import cut_entries
from lorelake_core.books.layout.explain import describe
from lorelake_core.books.layout.lines import Book
from lorelake_core.books.layout.maps import place_maps
from lorelake_core.books.layout.named import find_titles, named_runs
from lorelake_core.books.layout.runs import find_runs
from lorelake_core.books.layout.sites import group_sites
from lorelake_core.books.layout.starts import find_starts
from lorelake_core.books.layout.weighing import weigh_runs
from lorelake_core.books.layout.windows import dungeons_in_window
from lorelake_core.books.lore.front_matter import read_front_matter
from lorelake_core.books.lore.monsters import monster_names
from lorelake_core.books.survey.answers import WindowAnswer
from lorelake_core.books.survey.windows import survey_windows


def read_layout(document: Document, window_pages: int = 50) -> list[WindowAnswer]:
    """A survey answer for each window of the book, then the census answers."""
    front = read_front_matter(document)
    book = Book(document)
    candidates = find_candidates(book)
    titles = find_titles(book, candidates)
    verdicts = weigh_runs(book, find_runs(book, candidates) + named_runs(book, titles), front.town.name)
    starts = find_starts(book, verdicts, titles)
    sites = group_sites(book, cut_entries(book, starts), front.title)
    place_maps(book, sites)

    lists = [describe(book, verdict) for verdict in verdicts if verdict.is_taken or len(verdict.run.members) > 1]
    entries: list[dict[str, Any]] = [
        {"key": area.label, "name": area.name, "page": area.page, "box": list(area.box), "text": area.text}
        for site in sites
        for area in site.areas
    ]
    whole_book: dict[str, Any] = {
        "title": front.title,
        "description": front.description,
        "hooks": list(front.hooks),
        "town": {"name": front.town.name, "description": front.town.description, "services": list(front.town.services)},
        "monster_names": monster_names(document),
    }
    windows = survey_windows(len(document.pages), window_pages)
    answers = []
    for first, last in windows:
        answer = (whole_book if first == 1 else _said_already()) | {"dungeons": dungeons_in_window(sites, first, last)}
        evidence = {
            "entries": [entry for entry in entries if first <= entry["page"] <= last],
            "lists": [weighed for weighed in lists if first <= weighed["first_page"] <= last],
        }
        answers.append(WindowAnswer("layout", "survey", first, last, answer, evidence))
    return answers + read_census(document, windows)


def _said_already() -> dict[str, Any]:
    """What holds for the whole book is given in the first window only."""
    town = {"name": "", "description": "", "services": []}
    return {"title": "", "description": "", "hooks": [], "town": town, "monster_names": []}
