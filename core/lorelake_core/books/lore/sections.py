"""Tells headings from prose among a book's paragraphs, and finds the section under a heading."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lorelake_core.books.documents.model import Page
from lorelake_core.books.documents.prose import Paragraph

_LONGEST_HEADING = 60
_LARGER = 1.1  # sizes closer than this look alike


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
