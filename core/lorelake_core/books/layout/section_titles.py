"""Tells the headings that title a section from lines that are only set like them, and credits from the text."""

import re

from lorelake_core.books.documents.model import SENTENCE_ENDS
from lorelake_core.books.layout.lines import BookLines

_LONGEST_TITLE_CHARS = 110
_MOST_WORDS_WITH_A_FULL_STOP = 6
_LINE_OF_PROSE_CHARS = 45
_LONGEST_CREDIT_LINES = 6
_CREDIT = re.compile(
    r"https?:|www\.|©|[Cc]reative ?[Cc]ommons|\bCC[- ]BY|[Cc]opyright|[Aa]ll rights reserved|Open Game [LC]"
    r"|^(?:(?:Maps?|Art\w*|Cartography|Written|Created|Designed|Illustrat\w+)(?: (?:and|&) \w+)? by "
    r"|\((?:by|von|par|por|di) )[A-Z]"
)


def is_title(book: BookLines, at: int) -> bool:
    """Whether a heading is no part of a sentence, as the lines of a paragraph in large or bold type are."""
    if at not in book.heading_set or interrupts_sentence(book, at):
        return False
    line, paragraph = book.lines[at], _alike_in_paragraph(book, at)
    text = " ".join([book.lines[place].text for place in paragraph])
    is_sentence = text.endswith((".", '"', "”")) and text.count(" ") >= _MOST_WORDS_WITH_A_FULL_STOP
    after = paragraph[-1] + 1
    following = book.opening(after, after + 1)
    is_alike = bool(following) and book.style(after) == book.style(at)
    is_carried_on = following[:1].islower() and (is_alike or _is_in_paragraph(book, after, at))
    is_carried_on |= is_alike and book.is_larger(at) and min(len(text), len(following)) > _LINE_OF_PROSE_CHARS
    is_reference = line.lead_chars < len(line.text) and line.text[line.lead_chars :].lstrip()[:1].islower()
    return not (len(text) > _LONGEST_TITLE_CHARS or is_sentence or is_carried_on or is_reference or is_credit([text]))


def interrupts_sentence(book: BookLines, at: int) -> bool:
    """Whether the line is read between two halves of a sentence, as a label on a map beside the text can be."""
    if not 0 < at < len(book.lines) - 1 or _is_in_paragraph(book, at + 1, at) or _is_in_paragraph(book, at - 1, at):
        return False
    before, after = book.lines[at - 1], book.lines[at + 1]
    is_broken = after.text[0].islower() and not before.text.endswith(SENTENCE_ENDS)
    return is_broken and abs(before.size - after.size) < 0.5 < abs(book.lines[at].size - after.size)


def is_credit(texts: list[str]) -> bool:
    """Whether a paragraph, given as its lines, names a maker, a licence or a web address."""
    return len(texts) <= _LONGEST_CREDIT_LINES and bool(_CREDIT.search(" ".join(texts)))


def _is_in_paragraph(book: BookLines, at: int, other: int) -> bool:
    """Whether a line is in the other's paragraph."""
    is_on_page = 0 <= at < len(book.lines) and book.page_of[at] == book.page_of[other]
    return is_on_page and book.lines[at].block == book.lines[other].block


def _alike_in_paragraph(book: BookLines, at: int) -> range:
    """The lines round this one that are in its paragraph and its type."""

    def is_alike(other: int) -> bool:
        is_same_type = _is_in_paragraph(book, other, at) and book.style(other) == book.style(at)
        return is_same_type and (other in book.heading_set or book.stands_out(other))

    start, end = at, at + 1
    while is_alike(start - 1):
        start -= 1
    while is_alike(end):
        end += 1
    return range(start, end)
