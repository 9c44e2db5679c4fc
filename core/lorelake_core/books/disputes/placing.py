"""Finds each area of an index on the printed pages. Every other check builds on this."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Literal

from lorelake_core.books.census.marks import Opening, Position, find_marks
from lorelake_core.books.disputes.names import holds_name
from lorelake_core.books.documents.model import Document
from lorelake_core.books.keys.key import Key, parse_keys
from lorelake_core.books.keys.printed import prints_key
from lorelake_core.books.survey.index import SurveyArea, SurveyDungeon, SurveyIndex, SurveyLevel
from lorelake_core.dispute import CheckedAgainst, Dispute, Verdict
from lorelake_core.text.folding import fold_phrase

# A long name wraps, and a short one may follow its key on the next line.
HEADING_LINES = 2
# A page with less text than this is a picture with a caption, which can prove nothing absent.
MIN_LEGIBLE_CHARS = 40

Finding = Literal["printed", "elsewhere", "absent", "illegible"]
_Pair = tuple[str, str]  # what the index says, and what it was checked against
_Claims = set[tuple[Position, str]]  # by spelling, so that claiming the numeral I also claims the letter


class PrintedBook:
    """A document, with its printed keys ready to be looked up."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.all_pages = range(1, len(document.pages) + 1)
        self.marks = find_marks(document)
        self._openings: defaultdict[tuple[Key, int], list[Opening]] = defaultdict(list)
        for opening in self.marks.openings:
            self._openings[opening.key, opening.position.page].append(opening)
        self._folded = cache(lambda page: fold_phrase(document.pages[page - 1].text))

    def openings(self, key: Key | None, pages: Iterable[int]) -> list[Opening]:
        """The lines on these pages that open with the key."""
        return [opening for page in pages for opening in self._openings.get((key, page), ())] if key else []

    def is_legible(self, page: int) -> bool:
        return len(self.document.pages[page - 1].text) >= MIN_LEGIBLE_CHARS

    def is_ocr(self, page: int) -> bool:
        return self.document.pages[page - 1].text_origin == "ocr"

    def mentions(self, name: str, pages: Iterable[int]) -> bool:
        return any(holds_name(self._folded(page), name) for page in pages)

    def heads(self, position: Position, name: str) -> bool:
        """Whether the name stands at the head of the entry that starts here."""
        lines = self.document.pages[position.page - 1].lines[position.line : position.line + HEADING_LINES]
        return holds_name(fold_phrase(" ".join(line.text for line in lines)), name)


@dataclass(slots=True, eq=False)
class PlacedArea:
    """An area of the index, and what the pages show of it."""

    dungeon: SurveyDungeon
    level: SurveyLevel
    area: SurveyArea
    key: Key | None
    finding: Finding = "absent"
    heading: Opening | None = None
    found_page: int | None = None
    named_openings: list[Opening] = field(default_factory=list)  # on its pages, with both its key and its name

    @property
    def label(self) -> str:
        return self.area.label

    @property
    def page(self) -> int | None:
        """Where the entry starts: as found, else as the index says."""
        return self.found_page or min(self.area.source_pages, default=None)

    @property
    def dungeon_name(self) -> str:
        return self.dungeon.name or self.dungeon.id

    @property
    def site(self) -> str:
        """The dungeon and, if it has several, the level, for a message."""
        return self.dungeon_name + (f", level {self.level.number}" if len(self.dungeon.levels) > 1 else "")

    def dispute(
        self,
        kind: str,
        against: CheckedAgainst,
        readings: _Pair,
        message: str,
        verdict: Verdict = "undecided",
        **place: Any,
    ) -> Dispute:
        """A dispute about this area. `place` overrides its `level`, `key` or `page`."""
        own: dict[str, Any] = {"dungeon_id": self.dungeon.id, "level": self.level.number, "key": self.area.key}
        if self.heading and self.heading.position.page == self.page and "page" not in place and not place.get("key"):
            own["line"] = self.heading.position.line + 1
        return replace(page_dispute(self.page, kind, against, readings, message, verdict), **own | place)


@dataclass(frozen=True)
class PlacedIndex:
    """An index whose areas have been looked for on the pages."""

    book: PrintedBook
    levels: list[list[PlacedArea]]  # in the index's order, without levels that have no area
    town_name: str
    claimed: _Claims

    @cached_property
    def areas(self) -> list[PlacedArea]:
        return [area for level in self.levels for area in level]

    def is_unclaimed(self, opening: Opening) -> bool:
        return (opening.position, str(opening.key)) not in self.claimed


def place_index(book: PrintedBook, index: SurveyIndex | None) -> PlacedIndex:
    """Give each area its printed heading, the surest matches first. No heading serves two areas."""
    levels = [
        [PlacedArea(dungeon, level, area, key) for area, key in zip(level.areas, keys, strict=True)]
        for dungeon in (index.dungeons if index else ())
        for level in dungeon.levels
        if (keys := parse_keys(area.label for area in level.areas))
    ]
    placed = PlacedIndex(book, levels, index.town.name if index else "", set())
    for area in placed.areas:
        options = book.openings(area.key, area.area.source_pages)
        area.named_openings = [option for option in options if book.heads(option.position, area.area.name)]
    typicals = [_typical_heading(book, level) for level in levels]
    for match in (_by_key_and_name, _by_key_and_style, _on_another_page, _by_key_alone):
        for level, typical in zip(levels, typicals, strict=True):
            for number, area in enumerate(level):
                options = [] if area.heading else match(book, level, number, typical)
                if options := list(filter(placed.is_unclaimed, options)):
                    area.heading = heading = _likeliest(options, level[:number], typical)
                    area.found_page = heading.position.page
                    area.finding = "printed" if area.found_page in area.area.source_pages else "elsewhere"
                    placed.claimed.add((heading.position, str(heading.key)))
    for level in levels:
        for number, area in enumerate(level):
            if not area.heading:
                _place_without_heading(book, level, number)
    return placed


def _typical_heading(book: PrintedBook, level: list[PlacedArea]) -> Opening | None:
    """A heading in the style that most of the level's keys are printed in."""
    votes: Counter[object] = Counter()
    examples: dict[object, Opening] = {}
    for area in level:
        options = area.named_openings or book.openings(area.key, area.area.source_pages)
        styles = {(option.form, option.line.is_bold, round(option.line.size)): option for option in options}
        votes.update(styles.keys())
        examples = styles | examples
    return examples[votes.most_common(1)[0][0]] if votes else None


def _by_key_and_name(book: PrintedBook, level: list[PlacedArea], number: int, _: Opening | None) -> list[Opening]:
    return level[number].named_openings


def _by_key_and_style(
    book: PrintedBook, level: list[PlacedArea], number: int, typical: Opening | None
) -> list[Opening]:
    area = level[number]
    if typical is None or _named_on_another_page(book, level, number, typical):
        return []
    return [option for option in book.openings(area.key, area.area.source_pages) if option.is_written_like(typical)]


def _on_another_page(book: PrintedBook, level: list[PlacedArea], number: int, typical: Opening | None) -> list[Opening]:
    if typical is None or not any(map(book.is_legible, level[number].area.source_pages or book.all_pages)):
        return []
    between = book.openings(level[number].key, _pages_between_neighbours(book, level, number))
    alike = [option for option in between if option.is_written_like(typical)]
    return _named_on_another_page(book, level, number, typical) or alike


def _by_key_alone(book: PrintedBook, level: list[PlacedArea], number: int, _: Opening | None) -> list[Opening]:
    options = book.openings(level[number].key, level[number].area.source_pages)
    # With no punctuation and no typeface of its own, it is a count in the prose: `6 goblins`.
    return [option for option in options if option.form != ("", "") or option.line.lead_chars < len(option.line.text)]


def _named_on_another_page(book: PrintedBook, level: list[PlacedArea], number: int, typical: Opening) -> list[Opening]:
    area = level[number]
    options = book.openings(area.key, _pages_between_neighbours(book, level, number)) if area.area.name else []
    return [option for option in options if option.is_set_like(typical) and book.heads(option.position, area.area.name)]


def _pages_between_neighbours(book: PrintedBook, level: list[PlacedArea], number: int) -> range:
    """The pages on which the order of the key puts an entry. At either end of a level there is a page of slack."""
    before = next((area.found_page for area in reversed(level[:number]) if area.found_page), None)
    after = next((area.found_page for area in level[number + 1 :] if area.found_page), None)
    if before is None and after is None:
        return book.all_pages
    first = before or max(1, (after or 1) - 1)
    last = after or min(len(book.all_pages), first + 1)
    return range(min(first, last), max(first, last) + 1)


def _likeliest(options: list[Opening], earlier: list[PlacedArea], typical: Opening | None) -> Opening:
    """The best of several openings: in the level's own style, and after its last heading."""
    last = next((area.heading.position for area in reversed(earlier) if area.heading), Position(0, 0))
    return min(
        options, key=lambda one: (not (typical and one.is_written_like(typical)), one.position < last, one.position)
    )


def _place_without_heading(book: PrintedBook, level: list[PlacedArea], number: int) -> None:
    """Look in the page's text for an area that opens no line: unkeyed, keyed by a picture, or keyed in mid-line."""
    area = level[number]
    pages = area.area.source_pages
    name = area.area.name if area.key else area.label
    if book.mentions(name, pages) or any(prints_key(book.document.pages[page - 1].text, area.label) for page in pages):
        area.finding = "printed"
    elif not all(map(book.is_legible, pages)):
        area.finding = "illegible"
    elif found := [page for page in _pages_between_neighbours(book, level, number) if book.mentions(name, [page])]:
        area.finding, area.found_page = "elsewhere", found[0]


def page_span(first: int, last: int) -> str:
    return f"page {first}" if first == last else f"pages {first} to {last}"


def page_dispute(
    page: int | None, kind: str, against: CheckedAgainst, readings: _Pair, message: str, verdict: Verdict = "undecided"
) -> Dispute:
    """A dispute that is about no area of the index."""
    ours, theirs = readings
    return Dispute(
        kind=kind,
        checked_against=against,
        reading=ours,
        second_reading=theirs,
        message=message,
        verdict=verdict,
        page=page,
    )
