"""A page's body as paragraphs, and the sections that headings open."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from lorelake_core.books.documents.model import Line, Page

_LONGEST_HEADING = 60
_LARGER = 1.1  # sizes closer than this look alike


class Paragraph(NamedTuple):
    text: str
    first_line: Line

    def is_heading(self, body_size: float) -> bool:
        line = self.first_line
        stands_out = line.size > _LARGER * body_size or line.bold_chars >= len(line.text) or self.text.isupper()
        return stands_out and len(self.text) <= _LONGEST_HEADING and self.text[:1].isalpha()


def body_lines(page: Page) -> list[Line]:
    return [line for line in page.lines if line.role == "body"]


def body_size(pages: Sequence[Page]) -> float:
    """The size in which most of the text is set."""
    sizes: defaultdict[float, int] = defaultdict(int)
    for page in pages:
        for line in page.lines:
            sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0) or 1.0


def join_lines(lines: Sequence[Line]) -> str:
    text = lines[0].text
    for line in lines[1:]:
        is_split_word = text.endswith("-") and line.text[:1].islower()
        text = text[:-1] + line.text if is_split_word else f"{text} {line.text}"
    return text


def paragraphs(pages: Sequence[Page]) -> Iterator[Paragraph]:
    for page in pages:
        for _, block in groupby(body_lines(page), attrgetter("block")):
            lines = list(block)
            yield Paragraph(join_lines(lines), lines[0])


def section(found: Sequence[Paragraph], heading_at: int, size: float) -> Iterator[Paragraph]:
    """What stands under a heading, up to the next one that is as large."""
    for paragraph in found[heading_at + 1 :]:
        if paragraph.is_heading(size) and paragraph.first_line.size * _LARGER > found[heading_at].first_line.size:
            return
        yield paragraph


def shorten(text: str, limit: int) -> str:
    """Whole sentences if possible, else whole words."""
    if len(text) <= limit:
        return text
    end = max(text.rfind(stop, 0, limit) for stop in (". ", "! ", "? "))
    return text[: end + 1] if end > 0 else text[:limit].rpartition(" ")[0] + "…"
