"""Finds the printed entry of an area that its reader missed, or put on the wrong page."""

import re
from collections.abc import Iterable, Sequence

from lorelake_core.books.corrections.draft import Area, Draft
from lorelake_core.books.keys.key import key_readings, parse_key
from lorelake_core.books.keys.printed import key_marks
from lorelake_core.books.layout.candidates import Candidate
from lorelake_core.books.layout.entries import Start, cut_entries
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.locating import Entry
from lorelake_core.books.layout.names import area_name
from lorelake_core.corrections.model import StaleError
from lorelake_core.text.folding import fold_phrase

_OPENING_CHARS = 20  # enough to find an entry's start in other text
_MAX_LINES_QUOTED = 3


def lines_reading(book: BookLines, page: int, text: str) -> list[int]:
    """The lines of a page that have exactly this text."""
    return [at for at in book.lines_on(page) if book.lines[at].text.split() == text.split()]


def line_with(book: BookLines, page: int, heading: str, occurrence: int = 1) -> int | None:
    """The line that is this heading, else the only one that holds it."""
    if same := lines_reading(book, page, heading):
        return same[occurrence - 1] if occurrence <= len(same) else None
    words = fold_phrase(heading)
    holders = [at for at in book.lines_on(page) if words and f" {words} " in f" {fold_phrase(book.lines[at].text)} "]
    return holders[0] if len(holders) == 1 and occurrence == 1 else None


def _form(mark: re.Match[str]) -> tuple[str, str]:
    return mark["open"], re.sub("[–—]", "-", mark["close"].strip())


def search_heading(
    draft: Draft, area: Area, pages: Iterable[int], after: Area | None, before: Area | None
) -> int | None:
    """The line with the area's name, or with its key written as its neighbours' are. Rows of tables have keys too."""
    book, name = draft.book, fold_phrase(area.name or ("" if parse_key(area.label) else area.label))
    models = [(one.at, one.first_label) for one in (after, before) if one and one.at is not None]
    forms = {_form(mark) for at, label in models for mark in key_marks(book.lines[at].text, label)[:1]}
    low = after.at if after and after.at is not None else None
    high = before.at if before and before.at is not None else None
    claimed = {other.at for other in draft.areas if other is not area and not _column(book, other)}

    def fit(at: int) -> tuple[bool, ...] | None:
        text = book.lines[at].text
        marks, words = key_marks(text, area.label), fold_phrase(text)
        is_named = bool(name) and f" {name} " in f" {words} "
        opens = any(not mark.start() for mark in marks)
        is_written_alike = any(_form(mark) in forms and (not mark.start() or any(_form(mark))) for mark in marks) and (
            opens or book.stands_out(at)
        )
        is_set_alike = any(book.style(at) == book.style(model) for model, _ in models)
        is_between = low is not None and high is not None and low < at < high
        if not (
            (is_named and (marks or book.stands_out(at) or words.startswith(name)))
            or (is_written_alike and (is_set_alike or is_between or book.is_larger(at)))
            or (opens and book.stands_out(at) and (not models or (is_set_alike and is_between)))
        ):
            return None
        return is_named, is_written_alike, is_set_alike, opens, is_between, book.stands_out(at)

    lines = (at for page in pages for at in book.lines_on(page) if at not in book.map_lines)
    fits = {at: score for at in lines if at not in claimed and (score := fit(at))}
    best = [at for at, score in fits.items() if score == max(fits.values())]
    if len(best) > 1:
        quoted = ", ".join(f'"{book.lines[at].text}" (page {book.page_of[at]})' for at in best[:_MAX_LINES_QUOTED])
        raise StaleError(f"{len(best)} lines could open area {area.label}: {quoted}. Give its page and heading.")
    return best[0] if best else None


def printed_name(book: BookLines, at: int, label: str) -> str:
    text = book.lines[at].text
    marks, keys = key_marks(text, label), key_readings(label)
    if not (marks and keys):
        return "" if parse_key(label) else label
    return area_name(book, Candidate(at, 0, (keys[0],), "_", text[marks[0].end() :].strip(), book.style(at)))


def cut_entry(draft: Draft, area: Area, at: int) -> None:
    """Give the area the entry that opens at this line, and take that text from the entry that ran on into it."""
    book = draft.book
    marks = key_marks(book.lines[at].text, area.label)
    column = marks[0].start() if marks and any(_form(marks[0])) and book.lines[at].text[marks[0].end() :] else 0
    others = {other: (other.at, _column(book, other)) for other in (*draft.areas, *draft.as_read.values())}
    starts = {other: (line, start) for other, (line, start) in others.items() if other is not area and line is not None}
    found, *_ = cut_entries(book, [Start(*start, "", None, 0) for start in [(at, column), *starts.values()]])
    area.at, area.pages, area.entry = at, tuple(found.pages), Entry(found.box, found.text)
    earlier = max((start for start in starts.values() if start < (at, column)), default=None)
    openings = [book.lines[at].text] if book.is_larger(at) else []
    for other in (other for other, start in starts.items() if start == earlier):
        _end_before(book, other, at, [*openings, found.text])


def _end_before(book: BookLines, area: Area, at: int, openings: Sequence[str]) -> None:
    ends = (area.entry.text.find(opening[:_OPENING_CHARS], 1) for opening in openings)
    if end := next((end for end in ends if end > 0), None):
        area.entry = area.entry._replace(text=area.entry.text[:end].rstrip())
        area.pages = tuple(page for page in area.pages if page <= book.page_of[max(at - 1, area.at or 0)])


def _column(book: BookLines, area: Area) -> int:
    """Where in its line the entry starts."""
    return 0 if area.at is None else max(book.lines[area.at].text.find(area.entry.text[:_OPENING_CHARS]), 0)
