"""Finds where an entry ends, when that is before the next one begins."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from lorelake_core.books.documents.model import SENTENCE_ENDS
from lorelake_core.books.keys.printed import parse_line
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.names import wraps
from lorelake_core.books.layout.section_titles import is_credit, is_title
from lorelake_core.text.folding import fold_phrase

_LONGEST_ENTRY_PAGES = 4
_LEAD_WORDS = 2
_LOWEST_PICTURE_EM = 6  # a taller space may hold one, with the entry going on below


def section_end(book: BookLines, start: int, limit: int) -> int:
    """The line of the next heading of the entry's rank or above. Smaller ones, such as "Treasure", are its own."""
    limit = min(limit, book.lines_on(book.page_of[start] + _LONGEST_ENTRY_PAGES).start)
    size, is_heading, first_text = book.lines[start].size, book.is_larger(start), _first_text(book, start)
    for at in book.headings_between(first_text, limit):
        is_above = book.is_larger(at) and book.lines[at].size > size + 0.4
        is_equal = is_heading and at > first_text and book.style(at) == book.style(start)
        leads_to_next = at == limit - 1 and at > first_text and limit < len(book.lines)
        if (is_above or is_equal or leads_to_next) and is_title(book, at):
            return at
    return limit


def key_end(book: BookLines, last: range, others: list[range]) -> int:
    """The line at which the last entry of a list ends. No next key stops it, so the other entries are its pattern."""
    subheadings = [at for entry in others for at in book.headings_between(_first_text(book, entry.start), entry.stop)]
    usual_settings = {_setting(book, at) for at in subheadings}
    usual_leads = {_lead(book, at) for entry in others for at in _paragraph_starts(book, entry)}
    spaces = [_space_above(book, at) for entry in others for at in (entry.start, *_paragraph_starts(book, entry))]
    widest_space = 2 * median([space for space in spaces if space > -1] or [_LOWEST_PICTURE_EM]) + 1.2
    first_text = _first_text(book, last.start)
    for at, end in pairwise([*_paragraph_starts(book, last), last.stop]):
        is_new_subject = "after_key" in book.meanings(_lead(book, at)) and _lead(book, at) not in usual_leads
        is_new_section = (
            is_title(book, at) and _outranks(book, at, last.start) and _setting(book, at) not in usual_settings
        )
        is_set_apart = widest_space < _space_above(book, at) < _LOWEST_PICTURE_EM and at not in book.heading_set
        is_after_text = at > first_text or last.start not in book.heading_set
        if _resumes_outer_list(book, at, last.start):
            return at
        if is_credit([line.text for line in book.lines[at:end]]) and end == last.stop:
            return at
        if is_after_text and (
            is_new_subject or is_new_section or (is_set_apart and book.lines[at - 1].text.endswith(SENTENCE_ENDS))
        ):
            return at
    return last.stop


def _resumes_outer_list(book: BookLines, at: int, start: int) -> bool:
    """Whether a line is a later key, set like the entry's own, of a list that the entry's list stands inside."""
    line, own = parse_line(book.lines[at].text), parse_line(book.lines[start].text)
    if not (line and own and line.first.isdigit() and line.mark == own.mark and book.style(at) == book.style(start)):
        return False
    is_titled = book.stands_out(at) or (line.rest[:4].isupper() and own.rest[:4].isupper())
    earlier = (parse_line(other.text) for other in book.lines[start + 1 : at])
    return is_titled and int(line.first) > 1 and not any(other and other.mark == line.mark for other in earlier)


def _first_text(book: BookLines, start: int) -> int:
    return start + 1 + (wraps(book, start) or len(book.lines[start].text) <= 4)


def _paragraph_starts(book: BookLines, entry: range) -> Iterator[int]:
    """Those after the entry's first."""
    for at in range(_first_text(book, entry.start), entry.stop):
        is_new = book.lines[at].block != book.lines[at - 1].block or book.page_of[at] != book.page_of[at - 1]
        if is_new and at not in book.map_lines and not book.lines[at].text[0].islower():
            yield at


def _lead(book: BookLines, at: int) -> str:
    """The words that say what a paragraph is about: a heading's, or the first of a line that is set off by a mark."""
    text = book.lines[at].text
    if at in book.heading_set:
        return fold_phrase(text)
    words = text.split()[: _LEAD_WORDS + 1]
    is_set_off = book.lines[at].is_bold or any(word.endswith(":") or word.startswith("(") for word in words)
    return fold_phrase(" ".join(words[:_LEAD_WORDS])) if is_set_off else ""


def _setting(book: BookLines, at: int) -> object:
    return book.style(at), book.lines[at].text.isupper()


def _outranks(book: BookLines, heading: int, start: int) -> bool:
    """Whether a heading in the size of an entry's own is at least as striking."""
    if book.lines[heading].size < book.lines[start].size - 0.4 or book.is_scanned(heading):
        return False
    is_louder = book.lines[heading].text.isupper() and not book.lines[start].text[:12].isupper()
    return is_louder or (start in book.heading_set and _setting(book, heading) == _setting(book, start))


def _space_above(book: BookLines, at: int) -> float:
    """In ems; negative at the top of a column."""
    return (book.lines[at].y0 - book.lines[at - 1].y1) / book.lines[at].size
