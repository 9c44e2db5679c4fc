"""A book's printed lines as paragraphs with broken words rejoined, and the headings and sections among them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from lorelake_core.books.documents.model import Document, Line, Page

_BROKEN_WORD = re.compile(r"([\w'’-]*\w)-$")
_FIRST_LETTERS = re.compile(r"[^\W\d_]*")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’«»*"
# "two- or three-headed", "Ein- und Ausgang": the hyphen waits for a later word.
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw"})
_COMPOUND_STARTS = frozenset({"half", "self", "well", "ill", "much", "demi", "semi"})
_SHORTEST_COMPOUND_PART = 3

_LONGEST_HEADING = 60
_LARGER = 1.1  # sizes closer than this look alike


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

    def paragraphs_on(self, pages: Iterable[Page]) -> list[Paragraph]:
        blocks = (list(block) for page in pages for _, block in groupby(body_lines(page), attrgetter("block")))
        return [Paragraph(self.join([line.text for line in block]), block[0]) for block in blocks]

    def join(self, lines: Sequence[str]) -> str:
        """One paragraph's lines as one line."""
        if "- " not in (joined := " ".join(lines)):  # most paragraphs break no word
            return joined
        return "".join(self.joinable(lines))

    def joinable(self, lines: Sequence[str]) -> list[str]:
        """Each line as it stands in its paragraph: with a space added, or its hyphen kept or dropped."""
        ended = [self._with_ending(text, after) if text[-1:] == "-" else text + " " for text, after in pairwise(lines)]
        return [*ended, *lines[-1:]]

    def _with_ending(self, text: str, following: str) -> str:
        """A line that ends in a hyphen, as it joins the next: with a space added, as it is, or without the hyphen."""
        broken = _BROKEN_WORD.match(text.rpartition(" ")[2].lstrip(_PUNCTUATION))
        if broken is None or following.partition(" ")[0].rstrip(".") in _CONJUNCTIONS:
            return text + " "
        rest = _FIRST_LETTERS.findall(following)[0]
        is_longer_compound = following[len(rest) :][:1] == "-" and broken[1].lower() in _words_of(self._texts)
        return text if is_longer_compound or self._is_compound(broken[1], rest) else text[:-1]

    def _is_compound(self, start: str, rest: str) -> bool:
        if not rest or start[-1].isdigit() or (rest[0].isupper() and not start.isupper()):
            return True
        words = _words_of(self._texts)
        if (start + rest).lower() in words:
            return False
        if f"{start}-{rest}".lower() in words or start.lower() in _COMPOUND_STARTS:
            return True
        # German nouns are capitalised, and their compounds take no hyphen.
        known = sum(len(part) >= _SHORTEST_COMPOUND_PART and part in words for part in (start, rest))
        return start.islower() and (known == 2 or (known == 1 and not _breaks_words(self._texts)))


@lru_cache(maxsize=1)  # several readers join the lines of one book in turn
def _words_of(texts: tuple[str, ...]) -> set[str]:
    """Every word of the texts. One that is broken over two lines has a null character at the break."""
    tokens = set("\n".join(texts).lower().replace("-\n", "\0").split())
    return {token.strip(_PUNCTUATION) for token in tokens}


@lru_cache(maxsize=1)
def _breaks_words(texts: tuple[str, ...]) -> bool:
    """Whether a word that the book also spells whole is ever broken. Many books end a line only at a real hyphen."""
    words = _words_of(texts)
    return any(word.replace("\0", "") in words for word in words if "\0" in word)


def is_heading(paragraph: Paragraph, body_size: float) -> bool:
    text, line = paragraph
    stands_out = line.size > _LARGER * body_size or line.bold_chars >= len(line.text) or text.isupper()
    return stands_out and len(text) <= _LONGEST_HEADING and text[:1].isalpha()


def body_size(pages: Sequence[Page]) -> float:
    """The size in which most of the text is set."""
    sizes: defaultdict[float, int] = defaultdict(int)
    for page in pages:
        for line in page.lines:
            sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0) or 1.0


def section(found: Sequence[Paragraph], heading_at: int, size: float) -> Iterator[Paragraph]:
    """What stands under a heading, up to the next one that is as large."""
    for paragraph in found[heading_at + 1 :]:
        if is_heading(paragraph, size) and paragraph.first_line.size * _LARGER > found[heading_at].first_line.size:
            return
        yield paragraph


def shorten(text: str, limit: int) -> str:
    """Cut a text to the limit, at the end of a sentence if possible, else of a word."""
    if len(text) <= limit:
        return text
    end = max(text.rfind(stop, 0, limit) for stop in (". ", "! ", "? "))
    return text[: end + 1] if end > 0 else text[:limit].rpartition(" ")[0] + "…"
