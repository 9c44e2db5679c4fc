"""Finds a whole list of entries from one of its lines, for a correction that takes it as areas."""

from itertools import takewhile

from lorelake_core.books.corrections.draft import Draft
from lorelake_core.books.corrections.finding import check_page, line_ref, line_with
from lorelake_core.books.keys.key import is_same_key
from lorelake_core.books.layout.candidates import Candidate, find_candidates
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.model import fitted_weights
from lorelake_core.books.layout.names import heading_text, tidy
from lorelake_core.books.layout.reader import keyed_runs
from lorelake_core.books.layout.runs import find_links, find_runs
from lorelake_core.books.layout.section_titles import is_title
from lorelake_core.books.layout.unkeyed import find_titles
from lorelake_core.corrections.model import AreaRef
from lorelake_core.errors import InputError
from lorelake_core.text.folding import fold_phrase


def printed_list(
    draft: Draft, page: int, heading: str | None = None, occurrence: int = 1, key: str | None = None
) -> list[AreaRef]:
    """The entries of the list that has this heading; else of the page's longest, if that starts with `key`."""
    book = draft.book
    check_page(draft, page)
    at = line_with(book, page, heading, occurrence) if heading else None
    if heading and at is None:
        raise InputError(f'"{heading}" is not on exactly one line of page {page}. Give more or other words of it.')
    candidates, taken = find_candidates(book), {area.at for area in draft.areas}
    chained = find_runs(candidates, find_links(book, candidates), fitted_weights(book.knows_language)["link"])
    runs = [run for run in keyed_runs(book, chained) if len(run.members) > 1 and not taken.issuperset(run.lines)]
    if at is None:
        runs = [
            run
            for run in runs
            if book.page_of[run.start] == page and is_same_key(key or run.first.label, run.first.label)
        ]
    else:
        runs = [run for run in runs if at in run.lines]
    members = max(runs, key=lambda run: len(run.members)).members if runs else _titles_like(book, candidates, at)
    if not members:
        raise InputError(f"No list of entries was found on page {page}. Give --heading, some words of its first.")
    return [
        line_ref(book, member.at, own.label, own.label if own.alphabet == "name" else None)
        for member in members
        for own in member.keys
        if member.at not in taken
    ]


def _titles_like(book: BookLines, keyed: list[Candidate], at: int | None) -> list[Candidate]:
    """The heading at this line, and those after it that are set alike, up to a larger one."""
    titles = [title for title in find_titles(book, keyed) if at is not None and title.at >= at]
    if not titles or titles[0].at != at:
        return []
    first = titles[0]
    section = takewhile(lambda title: title.style.size <= first.style.size, titles)
    return [title for title in section if (title.style, title.form) == (first.style, first.form)]


def new_site_name(draft: Draft, first: AreaRef) -> str:
    """The larger heading over a list, made unlike the name of any dungeon that the book has."""
    book, page = draft.book, first.page or 1
    at = line_with(book, page, first.heading or "", first.occurrence) or 0
    above = book.headings_between(book.lines_on(max(page - 1, 1)).start, at)
    larger = [one for one in above if book.lines[one].size > book.lines[at].size + 0.4 and is_title(book, one)]
    name = tidy(heading_text(book, larger[-1])) if larger else ""
    is_taken = any(fold_phrase(name) == fold_phrase(dungeon.name) for dungeon in draft.dungeons)
    return f"{name or 'Site'} (page {page})" if is_taken or not name else name
