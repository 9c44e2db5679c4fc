"""Joins a book's printed lines back into paragraphs."""

from collections.abc import Iterable
from typing import NamedTuple

from lorelake_core.books.documents.model import Document, Line, Page
from lorelake_core.text.line_joining import LineJoiner


class Paragraph(NamedTuple):
    text: str
    first_line: Line


def body_lines(page: Page) -> list[Line]:
    """The page's lines without running heads and watermarks."""
    return [line for line in page.lines if line.role == "body" and line.text]


class Prose(LineJoiner):
    """Builds paragraphs from any of one book's lines."""

    def __init__(self, document: Document) -> None:
        super().__init__([page.text for page in document.pages])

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
