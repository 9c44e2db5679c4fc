"""Finds where an entry ends, when that is before the next one begins."""

from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.names import wraps

_LONGEST_ENTRY_PAGES = 4


class Endings:
    def __init__(self, book: BookLines, starts: list[int]) -> None:
        self._book = book

    def end_of(self, start: int, limit: int) -> int:
        """The line of the next heading of the entry's rank or above. Smaller ones, such as "Treasure", are its own."""
        book = self._book
        limit = min(limit, book.lines_on(book.page_of[start] + _LONGEST_ENTRY_PAGES).start)
        size, is_heading = book.lines[start].size, book.is_larger(start)
        first_text = start + 1 + (wraps(book, start) or len(book.lines[start].text) <= 4)
        for at in book.headings_between(first_text, limit):
            is_above = book.is_larger(at) and book.lines[at].size > size + 0.4
            is_equal = is_heading and at > first_text and book.style(at) == book.style(start)
            leads_to_next = at == limit - 1 and at > first_text and limit < len(book.lines)
            if is_above or is_equal or leads_to_next:
                return at
        return limit
