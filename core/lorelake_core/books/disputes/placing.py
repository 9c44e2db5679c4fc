"""Finding each area of an index on the pages, which every other check builds on."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from lorelake_core.books.census.marks import Opening, Position
from lorelake_core.books.disputes.printed import PrintedBook
from lorelake_core.books.keys.key import Key, parse_keys
from lorelake_core.books.survey.index import SurveyArea, SurveyDungeon, SurveyIndex, SurveyLevel

Finding = Literal["printed", "elsewhere", "absent", "illegible"]
_Claims = set[tuple[Position, str]]  # by spelling, so that claiming the numeral I also claims the letter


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
        return self.area.source_label or self.area.key

    @property
    def page(self) -> int | None:
        """Where the entry starts: as found, else as the index says."""
        return self.found_page or min(self.area.source_pages, default=None)

    @property
    def site(self) -> str:
        """The dungeon and, if it has several, the level, for a message."""
        name = self.dungeon.name or self.dungeon.id
        return f"{name}, level {self.level.number}" if len(self.dungeon.levels) > 1 else name

    def place(self, **changes: Any) -> dict[str, Any]:
        """The place columns of a dispute about this area."""
        columns = {"dungeon_id": self.dungeon.id, "level": self.level.number, "key": self.area.key, "page": self.page}
        return columns | changes


@dataclass(frozen=True, slots=True)
class PlacedIndex:
    book: PrintedBook
    levels: list[list[PlacedArea]]  # in the index's order, without levels that have no area
    claimed: _Claims

    @property
    def areas(self) -> list[PlacedArea]:
        return [area for level in self.levels for area in level]

    def is_unclaimed(self, opening: Opening) -> bool:
        return (opening.position, str(opening.key)) not in self.claimed


def place_index(book: PrintedBook, index: SurveyIndex | None) -> PlacedIndex:
    """Give each area its printed heading, the surest matches first. No heading serves two areas."""
    levels = [
        [PlacedArea(dungeon, level, area, key) for area, key in zip(level.areas, _keys_of(level), strict=True)]
        for dungeon in (index.dungeons if index else ())
        for level in dungeon.levels
        if level.areas
    ]
    placed = PlacedIndex(book, levels, set())
    for area in placed.areas:
        options = book.openings(area.key, area.area.source_pages)
        area.named_openings = [option for option in options if book.heads(option.position, area.area.name)]
    models = [_model_heading(book, level) for level in levels]
    for match in (_by_key_and_name, _by_key_and_style, _on_another_page, _by_key_alone):
        for level, model in zip(levels, models, strict=True):
            for number, area in enumerate(level):
                if area.heading or not (
                    options := list(filter(placed.is_unclaimed, match(book, level, number, model)))
                ):
                    continue
                _claim(placed, area, _likeliest(options, level[:number], model))
    for level in levels:
        for number, area in enumerate(level):
            if not area.heading:
                _place_without_heading(book, level, number)
    return placed


def _keys_of(level: SurveyLevel) -> list[Key | None]:
    return parse_keys(area.source_label or area.key for area in level.areas)


def _model_heading(book: PrintedBook, level: list[PlacedArea]) -> Opening | None:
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


def _by_key_and_style(book: PrintedBook, level: list[PlacedArea], number: int, model: Opening | None) -> list[Opening]:
    area = level[number]
    if model is None or _named_on_another_page(book, level, number, model):
        return []
    return [option for option in book.openings(area.key, area.area.source_pages) if option.is_written_like(model)]


def _on_another_page(book: PrintedBook, level: list[PlacedArea], number: int, model: Opening | None) -> list[Opening]:
    if model is None or not any(map(book.is_legible, level[number].area.source_pages or book.all_pages)):
        return []
    between = book.openings(level[number].key, _pages_between_neighbours(book, level, number))
    alike = [option for option in between if option.is_written_like(model)]
    return _named_on_another_page(book, level, number, model) or alike


def _by_key_alone(book: PrintedBook, level: list[PlacedArea], number: int, _: Opening | None) -> list[Opening]:
    options = book.openings(level[number].key, level[number].area.source_pages)
    # With no punctuation and no typeface of its own, it is a count in the prose: `6 goblins`.
    return [option for option in options if option.form != ("", "") or option.line.lead_chars < len(option.line.text)]


def _named_on_another_page(book: PrintedBook, level: list[PlacedArea], number: int, model: Opening) -> list[Opening]:
    area = level[number]
    options = book.openings(area.key, _pages_between_neighbours(book, level, number)) if area.area.name else []
    return [option for option in options if option.is_set_like(model) and book.heads(option.position, area.area.name)]


def _pages_between_neighbours(book: PrintedBook, level: list[PlacedArea], number: int) -> range:
    """The pages on which the order of the key puts an entry. At either end of a level there is a page of slack."""
    before = next((area.found_page for area in reversed(level[:number]) if area.found_page), None)
    after = next((area.found_page for area in level[number + 1 :] if area.found_page), None)
    if before is None and after is None:
        return book.all_pages
    first = before or max(1, (after or 1) - 1)
    last = after or min(len(book.all_pages), first + 1)
    return range(min(first, last), max(first, last) + 1)


def _likeliest(options: list[Opening], earlier: list[PlacedArea], model: Opening | None) -> Opening:
    """The first option after the level's last heading, preferring the level's own style."""
    if len(options) == 1:
        return options[0]
    last = next((area.heading.position for area in reversed(earlier) if area.heading), Position(0, 0))
    return min(options, key=lambda one: (not (model and one.is_written_like(model)), one.position < last, one.position))


def _claim(placed: PlacedIndex, area: PlacedArea, heading: Opening) -> None:
    placed.claimed.add((heading.position, str(heading.key)))
    area.heading, area.found_page = heading, heading.position.page
    area.finding = "printed" if area.found_page in area.area.source_pages else "elsewhere"


def _place_without_heading(book: PrintedBook, level: list[PlacedArea], number: int) -> None:
    """An unkeyed area, a key drawn as a picture and a key in mid-line have no opening, but are printed all the same."""
    area = level[number]
    pages = area.area.source_pages
    name = area.area.name if area.key else area.label
    if book.mentions(name, pages) or any(_prints_key(book.document.pages[page - 1].text, area.label) for page in pages):
        area.finding = "printed"
    elif not all(map(book.is_legible, pages)):
        area.finding = "illegible"
    elif found := [page for page in _pages_between_neighbours(book, level, number) if book.mentions(name, [page])]:
        area.finding, area.found_page = "elsewhere", found[0]


def _prints_key(text: str, label: str) -> bool:
    key = re.escape(label)
    forms = [
        rf"[(#]{key}\b",  # the cellar (4)
        rf"(?<![\w.]){key}\s?[.:)–-]\s?[^\W\d]",  # ... 4. Cellar
        rf"^[^\W\d]+ {key}\s?(?:$|[.:(–-])",  # Tower A
    ]
    return bool(re.search("|".join(forms), text, re.MULTILINE))
