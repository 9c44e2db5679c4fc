"""Step 1: a book as one sequence of lines, each known as prose, a heading or a map label."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property
from itertools import accumulate
from statistics import median_high
from typing import NamedTuple

from lorelake_core.books.documents.model import Document, Line
from lorelake_core.books.documents.prose import body_lines
from lorelake_core.books.keys.printed import cross_references, is_lone_key
from lorelake_core.books.vocabulary.lists import listed
from lorelake_core.books.vocabulary.meanings import is_known_language, meanings

# The body type is judged from nearby pages only, as an anthology changes it from one adventure to the next.
_BODY_TYPE_REACH_PAGES = 1
_LARGER = 1.12
_LARGER_IN_OCR = 1.35  # OCR guesses sizes from the height of the ink
_TITLE = 1.9
_SAMPLED_CHARS = 1500
_LONGEST_HEADING = 70
_DRAWING = re.compile(r"[\u2500-\u259f].*[\u2500-\u259f]|[#+]-{3}|#{5}")
_DRAWING_SIGN = re.compile(r"[\u2500-\u259f#+]")  # several times as quick to look for
_BARE_LEVEL = re.compile(rf"(?i)(?:{'|'.join(listed('level'))})\.? ?\d+:?")
_STATISTIC = re.compile(r"^\d+ |\b[A-Z]{2,3}:? \d")
_CAPITALS_LEAD = re.compile(r"[A-ZÀ-Þ][A-ZÀ-Þ .'’–—-]{4,}(?::|$)")
_TITLE_CASE = re.compile(r"[A-ZÀ-Þ][a-zà-ÿ'’]+(?: (?:(?:of|the|and|in) )*[A-ZÀ-Þ][a-zà-ÿ'’]+){1,4}")


class Style(NamedTuple):
    font: str
    size: float
    is_bold: bool


_OCR_STYLE = Style("", 0, False)


def _is_grid(labels: list[Line]) -> bool:
    """Whether loose numbers stand in rows or columns, as in a table, rather than scattered, as on a map."""
    columns = Counter(round((line.x0 + line.x1) / 4) for line in labels)
    rows = Counter(round(line.y0) for line in labels)
    lined_up = sum(max(columns[round((line.x0 + line.x1) / 4)], rows[round(line.y0)]) >= 5 for line in labels)
    return 3 * lined_up > 2 * len(labels)


def _plain_pages(bodies: list[list[Line]]) -> set[int]:
    """Pages that are set in one type, as are their neighbours: typescripts, and text layers made by OCR."""
    types = [{(line.font, line.size, line.is_bold) for line in body} for body in bodies]
    return {at + 1 for at in range(len(types)) if len(set().union(*types[max(at - 1, 0) : at + 2])) == 1}


class BookLines:
    """The body lines of a document in reading order. Later steps name a line by its index in `lines`, called `at`."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.lines: list[Line] = []
        self.page_of: list[int] = []
        bodies = list(map(body_lines, document.pages))
        self._plain = _plain_pages(bodies)
        for page, body in enumerate(bodies, 1):
            self.lines += body
            self.page_of += [page] * len(body)
        self._chars_before = [0, *accumulate(len(line.text) for line in self.lines)]
        self._scanned = {page.page for page in document.pages if page.text_origin == "ocr"}
        self._body = self._body_styles()
        self._usual_size = median_high([body.size for body in self._body.values()] or [0])
        self._larger_from = {
            page: body.size * (_LARGER_IN_OCR if page in self._scanned else _LARGER)
            for page, body in self._body.items()
        }
        self.labels: dict[int, set[str]] = defaultdict(set)  # page -> the keys that stand alone on it
        self.map_lines: set[int] = set()  # lines that belong to a map rather than to the text
        self._find_map_lines()
        self.headings = list(filter(self._is_heading, range(len(self.lines))))
        self.heading_set = set(self.headings)
        self.knows_language = is_known_language(" ".join(page.text[:_SAMPLED_CHARS] for page in document.pages[:12]))

    def meanings(self, text: str) -> frozenset[str]:
        """What the text's words mean; nothing, in a language whose words would match the lists only by chance."""
        return meanings(text) if self.knows_language else frozenset()

    @cached_property
    def references(self) -> set[tuple[str, int]]:
        """Each key that a phrase such as "area 4" names, with its page."""
        pages = self.document.pages if self.knows_language else ()
        return {(key.label, page.page) for page in pages for _, key in cross_references(page.text)}

    @cached_property
    def part_openings(self) -> list[int]:
        """The lines that open a page in about the largest type of the book."""
        largest = max((self.lines[at].size for at in self.headings), default=0)
        first_lines = (at for at in self.headings if at and self.page_of[at] != self.page_of[at - 1])
        return [at for at in first_lines if self.lines[at].size > largest - 1]

    def is_marked(self, at: int) -> bool:
        """Whether the line has a rule or a bar, or another colour than the prose after it."""
        return self.lines[at].is_ruled or any(
            line.colour != self.lines[at].colour for line in self.lines[at + 2 : at + 3]
        )

    def outline_depth(self, at: int) -> int:
        """How deep in the PDF's outline the line's bookmark is; 0 if it has none."""
        page, text = self.document.pages[self.page_of[at] - 1], self.lines[at].text[:12].casefold()
        marks = zip(page.bookmarks, page.bookmark_depths, strict=False)
        return next((depth for title, depth in marks if title[:12].casefold() == text), 0)

    def is_scanned(self, at: int) -> bool:
        return self.page_of[at] in self._scanned

    def body_style(self, page: int) -> Style:
        """The type of the prose on and next to a page."""
        return self._body[page]

    def style(self, at: int) -> Style:
        line = self.lines[at]
        return _OCR_STYLE if self.is_scanned(at) else Style(line.font, round(line.size * 2) / 2, line.is_bold)

    def is_larger(self, at: int) -> bool:
        return self.lines[at].size >= self._larger_from[self.page_of[at]]

    def is_small_print(self, at: int) -> bool:
        """Whether the line is clearly smaller than the prose of the book as a whole, as a licence or a note is."""
        return _LARGER**2 * self.lines[at].size < self._usual_size and not self.is_scanned(at)

    def stands_out(self, at: int) -> bool:
        """Whether the line opens in type that is larger or bolder than the prose around it, or in another face."""
        line, body = self.lines[at], self._body[self.page_of[at]]
        if self.is_larger(at) or (line.is_bold and not body.is_bold):
            return True
        return line.font != body.font and not line.is_italic and line.size >= body.size

    def opens_paragraph(self, at: int) -> bool:
        if at == 0 or self.page_of[at] != self.page_of[at - 1]:
            return True
        before, line = self.lines[at - 1], self.lines[at]
        if before.block != line.block or before.text[-1] in '.!?:)”"' or before.size != line.size:
            return True
        # Capitals are the only emphasis that plain type has.
        is_plain = self.page_of[at] in self._plain
        return is_plain and bool(_CAPITALS_LEAD.match(line.text)) and not before.text[-2:].isupper()

    def shares_row(self, left: int, right: int) -> bool:
        """Whether the second line stands beside the first, as the text of a table row stands beside its number."""
        if right >= len(self.lines) or self.page_of[left] != self.page_of[right]:
            return False
        a, b = self.lines[left], self.lines[right]
        reach = (20 if abs(a.y1 - b.y1) < 0.1 else 6) * a.size  # a table's cells are exactly level
        return b.y0 < a.y1 - 0.3 * b.size and a.y0 < b.y1 and -1 <= b.x0 - a.x1 < reach

    def chars_between(self, start: int, end: int) -> int:
        return self._chars_before[end] - self._chars_before[start]

    def headings_between(self, start: int, end: int) -> list[int]:
        return self.headings[bisect_left(self.headings, start) : bisect_left(self.headings, end)]

    def has_title_between(self, start: int, end: int) -> bool:
        """Whether a later page opens a new adventure or chapter, in type about twice the size of the prose."""
        later = self.lines_on(self.page_of[start]).stop
        return any(
            self.lines[at].size >= _TITLE * self._body[self.page_of[at]].size
            for at in self.headings_between(later, end)
        )

    def is_other_design(self, a: int, b: int) -> bool:
        """Whether the pages of two lines share no typeface, as those of two adventures bound together may not."""
        one, other = ({self.lines[at].font for at in self.lines_on(self.page_of[line])} for line in (a, b))
        return one.isdisjoint(other) and not (self.is_scanned(a) or self.is_scanned(b))

    def lines_on(self, page: int) -> range:
        return range(bisect_left(self.page_of, page), bisect_left(self.page_of, page + 1))

    def opening(self, start: int, end: int, most_lines: int = 6) -> str:
        """The first few lines from `start` as one text, which is enough to tell what they are about."""
        return " ".join([line.text for line in self.lines[start : min(end, start + most_lines)]])

    def _body_styles(self) -> dict[int, Style]:
        """The commonest type style on and next to each page."""
        chars: dict[int, dict[tuple[str, float, bool], int]] = defaultdict(lambda: defaultdict(int))
        for page, line in zip(self.page_of, self.lines, strict=True):
            chars[page][line.font, line.size, line.is_bold] += line.lead_chars or len(line.text)
        styles = {}
        for page in chars:
            near: Counter[tuple[str, float, bool]] = Counter()
            for other in range(page - _BODY_TYPE_REACH_PAGES, page + _BODY_TYPE_REACH_PAGES + 1):
                near.update(chars.get(other, ()))
            styles[page] = Style(*max(near, key=near.__getitem__))
        return styles

    def _find_map_lines(self) -> None:
        loose: dict[int, list[Line]] = defaultdict(list)
        for at, line in enumerate(self.lines):
            if len(line.text) <= 7 and is_lone_key(line.text):
                if not self._heads_text(at):
                    loose[self.page_of[at]].append(line)
                    self.map_lines.add(at)
            elif _DRAWING_SIGN.search(line.text) and _DRAWING.search(line.text):
                self.labels[self.page_of[at]].update(re.findall(r"\b(?:\d{1,2}|[A-Z])\b", line.text))
                self.map_lines.add(at)
        for page, lines in loose.items():
            if not _is_grid(lines):
                self.labels[page].update(line.text.strip("([#.)]") for line in lines)

    def _heads_text(self, at: int) -> bool:
        """Whether a key that stands alone has its text beside it or straight below it."""
        if at + 1 == len(self.lines) or is_lone_key(self.lines[at + 1].text):
            return False
        key, text = self.lines[at], self.lines[at + 1]
        if self.page_of[at] != self.page_of[at + 1]:
            return False
        is_below = -3 * key.size < text.y0 - key.y1 < 2 * key.size and -key.size < text.x0 - key.x0 < 6 * key.size
        return is_below or self.shares_row(at, at + 1)

    def _is_heading(self, at: int) -> bool:
        line = self.lines[at]
        text = line.text
        if not 3 <= len(text) <= _LONGEST_HEADING or at in self.map_lines:
            return False
        if self.is_larger(at):
            return text[-1] not in ",;" and any(char.isalpha() for char in text)
        if len(text) < 12 and _BARE_LEVEL.fullmatch(text):
            return self.opens_paragraph(at)
        if text[-1] in ".,;" or text[0].islower():
            return False
        # Capitals with figures among them are game statistics: "AC 14, HD 2".
        if line.bold_chars >= len(text) - 1 or (text.isupper() and not _STATISTIC.search(text)):
            return self.opens_paragraph(at)
        if self.is_scanned(at):
            return len(text) < _LONGEST_HEADING / 2 and text.istitle() and self.opens_paragraph(at)
        if self.page_of[at] in self._plain:
            opens_text = at + 1 < len(self.lines) and not self.lines[at + 1].text[0].islower()
            is_title = len(text) < _LONGEST_HEADING / 2 and bool(_TITLE_CASE.fullmatch(text))
            return is_title and opens_text and self.opens_paragraph(at)
        return line.lead_chars >= len(text) and self.stands_out(at) and self.opens_paragraph(at)
