"""The book's pages as the arbiter between two readings."""

from collections import defaultdict
from collections.abc import Iterable

from lorelake_core.books.census.marks import Opening, Position, find_marks
from lorelake_core.books.disputes.names import holds_name
from lorelake_core.books.documents.model import Document
from lorelake_core.books.keys.key import Key
from lorelake_core.text.folding import fold_phrase

# A long name wraps, and a short one may follow its key on the next line.
HEADING_LINES = 2
# A page with less text than this is a picture with a caption, which can prove nothing absent.
MIN_LEGIBLE_CHARS = 40


class PrintedBook:
    """A document, with its printed keys ready to be looked up."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.marks = find_marks(document)
        self._openings: defaultdict[tuple[Key, int], list[Opening]] = defaultdict(list)
        for opening in self.marks.openings:
            self._openings[opening.key, opening.position.page].append(opening)
        self._folded_pages: dict[int, str] = {}

    @property
    def all_pages(self) -> range:
        return range(1, len(self.document.pages) + 1)

    def openings(self, key: Key | None, pages: Iterable[int]) -> list[Opening]:
        """The lines on these pages that open with the key."""
        return [opening for page in pages for opening in self._openings.get((key, page), ())] if key else []

    def is_legible(self, page: int) -> bool:
        return len(self.document.pages[page - 1].text) >= MIN_LEGIBLE_CHARS

    def is_ocr(self, page: int) -> bool:
        return self.document.pages[page - 1].text_origin == "ocr"

    def folded(self, page: int) -> str:
        if page not in self._folded_pages:
            self._folded_pages[page] = fold_phrase(self.document.pages[page - 1].text)
        return self._folded_pages[page]

    def mentions(self, name: str, pages: Iterable[int]) -> bool:
        return any(holds_name(self.folded(page), name) for page in pages)

    def heads(self, position: Position, name: str) -> bool:
        """Whether the name stands at the head of the entry that starts here."""
        lines = self.document.pages[position.page - 1].lines[position.line : position.line + HEADING_LINES]
        return holds_name(fold_phrase(" ".join(line.text for line in lines)), name)


def page_span(first: int, last: int) -> str:
    return f"page {first}" if first == last else f"pages {first} to {last}"
