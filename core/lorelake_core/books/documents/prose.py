"""Joins a book's printed lines back into paragraphs, rejoining words that were broken at a hyphen."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from lorelake_core.books.documents.model import Document, Line, Page

_BROKEN_WORD = re.compile(r"([\w'’-]*\w)-$")
_FIRST_LETTERS = re.compile(r"[^\W\d_]*")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’«»*"
# "two- or three-headed", "Ein- und Ausgang": the hyphen waits for a later word.
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw"})
_SHORTEST_COMPOUND_PART = 3


class Paragraph(NamedTuple):
    text: str
    first_line: Line


def body_lines(page: Page) -> list[Line]:
    """The page's lines without running heads and watermarks."""
    return [line for line in page.lines if line.role == "body" and line.text]


class Prose:
    """Builds paragraphs from any of one book's lines. Its own spelling tells "cel-/lar" from "snake-/man"."""

    def __init__(self, document: Document) -> None:
        self._texts = tuple(page.text for page in document.pages)

    def paragraphs(self, lines: Iterable[tuple[int, Line]], *, runs_on: bool = False) -> list[Paragraph]:
        """A paragraph for each block of these (page, line) pairs.

        With `runs_on`, a block that opens in lower case continues the one before, as at the top of a column.
        """
        groups: list[list[Line]] = []
        previous = None
        for page, line in lines:
            if not groups or ((page, line.block) != previous and not (runs_on and line.text[0].islower())):
                groups.append([])
            groups[-1].append(line)
            previous = page, line.block
        return [Paragraph(self.join([line.text for line in group]), group[0]) for group in groups]

    def paragraphs_on(self, pages: Iterable[Page]) -> list[Paragraph]:
        return self.paragraphs((page.page, line) for page in pages for line in body_lines(page))

    def join(self, lines: Sequence[str]) -> str:
        """One paragraph's lines as one line."""
        ended = [self._with_ending(text, after) if text[-1:] == "-" else text + " " for text, after in pairwise(lines)]
        return "".join([*ended, *lines[-1:]])

    def _with_ending(self, text: str, following: str) -> str:
        """A line that ends in a hyphen, as it joins the next: with a space added, as it is, or without the hyphen."""
        broken = _BROKEN_WORD.match(text.rpartition(" ")[2].lstrip(_PUNCTUATION))
        if broken is None or following.partition(" ")[0].rstrip(".") in _CONJUNCTIONS:
            return text + " "
        rest = _FIRST_LETTERS.findall(following)[0]
        return text if self._is_compound(broken[1], rest) else text[:-1]

    def _is_compound(self, start: str, rest: str) -> bool:
        if not rest or start[-1].isdigit() or (rest[0].isupper() and not start.isupper()):
            return True
        words = _words_of(self._texts)
        if (start + rest).lower() in words:
            return False
        if f"{start}-{rest}".lower() in words:
            return True
        # German nouns are capitalised, and their compounds take no hyphen.
        return start.islower() and all(len(part) >= _SHORTEST_COMPOUND_PART and part in words for part in (start, rest))


@lru_cache(maxsize=1)  # several readers join the lines of one book in turn
def _words_of(texts: tuple[str, ...]) -> set[str]:
    """Every word of the texts, except those broken over two lines."""
    tokens: set[str] = set()
    for text in texts:
        tokens.update(text.lower().replace("-\n", "\0").split())
    return {token.strip(_PUNCTUATION) for token in tokens}
