"""Reads a book's index from its typesetting alone: lines, key candidates, runs, verdicts, entries, sites."""

from lorelake_core.documents.model import Document
from lorelake_core.readers.answers import WindowAnswer
from lorelake_core.readers.layout.census import read_census
from lorelake_core.readers.layout.entries import Start, cut_entries
from lorelake_core.readers.layout.explain import describe
from lorelake_core.readers.layout.keys import find_candidates
from lorelake_core.readers.layout.lines import Book
from lorelake_core.readers.layout.maps import place_maps
from lorelake_core.readers.layout.names import area_name
from lorelake_core.readers.layout.runs import find_runs
from lorelake_core.readers.layout.sites import Site, group_sites
from lorelake_core.readers.layout.weighing import Verdict, weigh_runs
from lorelake_core.readers.layout.windows import dungeons_in_window
from lorelake_core.survey.windows import survey_windows


def read_layout(document: Document, window_pages: int = 50) -> list[WindowAnswer]:
    """A survey answer for each window of the book, then the census answers."""
    book = Book(document)
    verdicts = weigh_runs(book, find_runs(book, find_candidates(book)))
    sites = _read_sites(book, verdicts)
    title = document.metadata_title
    for site in sites:
        site.name = site.name or title
    lists = [describe(book, verdict) for verdict in verdicts if verdict.is_taken or len(verdict.run.members) > 1]
    entries = [
        {"key": area.label, "name": area.name, "page": area.page, "box": list(area.box), "text": area.text}
        for site in sites
        for area in site.areas
    ]
    windows = survey_windows(len(document.pages), window_pages)
    answers = []
    for first, last in windows:
        answer = {
            "title": title,
            "description": "",
            "hooks": [],
            "town": {"name": "", "description": "", "services": []},
            "dungeons": dungeons_in_window(sites, first, last),
            "monster_names": [],
        }
        evidence = {
            "entries": [entry for entry in entries if first <= entry["page"] <= last],
            "lists": [weighed for weighed in lists if first <= weighed["first_page"] <= last],
        }
        answers.append(WindowAnswer("layout", "survey", first, last, answer, evidence))
    return answers + read_census(document, windows)


def _read_sites(book: Book, verdicts: list[Verdict]) -> list[Site]:
    starts = [
        Start(member.at, member.column, area_name(book, member), key, number)
        for number, verdict in enumerate(verdicts)
        if verdict.is_taken
        for member in verdict.run.members
        for key in member.keys
    ]
    sites = group_sites(book, cut_entries(book, starts))
    place_maps(book, sites)
    return sites
