"""A book's index in a form that can be edited, with each area tied to the printed line that opens it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lorelake_core.books.layout.entries import Entry
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.survey.index import SurveyArea, SurveyDungeon, SurveyIndex, SurveyLevel
from lorelake_core.books.survey.slugs import unique_slugs
from lorelake_core.corrections.model import Correction, PassageKind


@dataclass(eq=False)
class Area:
    label: str
    name: str
    kind: Any
    pages: tuple[int, ...]
    entry: Entry | None = None  # None if it was not found on its page
    is_added: bool = False
    is_relocated: bool = False
    text: str | None = None  # the user's, in place of what is printed
    monsters: tuple[str, ...] | None = None  # the user's, such as "4 goblins"
    # As they were before any renaming, so that undoing one correction does not make the next one stale.
    first_label: str = field(init=False)
    first_name: str = field(init=False)

    def __post_init__(self) -> None:
        self.first_label, self.first_name = self.label, self.name

    @property
    def at(self) -> int | None:
        """Its heading, as a line of the book."""
        return self.entry.start[0] if self.entry and self.entry.box else None

    @property
    def page(self) -> int | None:
        return min(self.pages, default=None)


@dataclass(eq=False)
class Level:
    number: int
    areas: list[Area] = field(default_factory=list)
    map_pages: tuple[int, ...] = ()


@dataclass(eq=False)
class Dungeon:
    name: str
    levels: list[Level] = field(default_factory=list)
    confidence: float | None = None  # the reader's
    party_levels: tuple[int, ...] | None = None  # the user's

    @property
    def areas(self) -> list[Area]:
        return [area for level in self.levels for area in level.areas]


class Place(NamedTuple):
    """The three parts of an `area_id`."""

    dungeon_id: str
    level: int
    key: str

    def __str__(self) -> str:
        return "/".join(map(str, self))


class PassageEdit(NamedTuple):
    """A new kind for the passage with these words; without one, a new area or none."""

    at: int  # a line of the book that it holds
    words: str
    kind: PassageKind | None
    area: Area | None


class Draft:
    """A book's index while corrections are applied to it."""

    def __init__(self, book: BookLines, index: SurveyIndex | None, entries: Mapping[str, Entry]) -> None:
        self.book = book
        self.fields: dict[str, Any] = {}  # columns of `modules` that were set
        self.passage_edits: list[PassageEdit] = []
        self.letters: dict[int | None, list[str]] = {}  # the lines of each page searched so far; None for all pages
        self.map_edits: list[tuple[Correction, Area | None]] = []
        self.as_read: dict[Place, Area] = {}  # also those since dropped
        self.names_as_read = {dungeon.id: dungeon.name for dungeon in index.dungeons} if index else {}
        self.dungeons = [
            Dungeon(dungeon.name, [self._level(dungeon.id, level, entries) for level in dungeon.levels])
            for dungeon in (index.dungeons if index else ())
        ]

    def _level(self, dungeon_id: str, level: SurveyLevel, entries: Mapping[str, Entry]) -> Level:
        areas = []
        for read in level.areas:
            place = Place(dungeon_id, level.number, read.key)
            area = Area(read.label, read.name, read.kind, read.source_pages, entries.get(str(place)))
            self.as_read[place] = area
            areas.append(area)
        return Level(level.number, areas, level.map_pages)

    @property
    def areas(self) -> list[Area]:
        return [area for dungeon in self.dungeons for area in dungeon.areas]

    def home_of(self, area: Area) -> tuple[Dungeon, Level]:
        return next((dungeon, level) for dungeon in self.dungeons for level in dungeon.levels if area in level.areas)

    def prune(self, dungeon: Dungeon) -> None:
        """Remove the dungeon's empty levels, and the dungeon if none is left."""
        dungeon.levels = [level for level in dungeon.levels if level.areas]
        if not dungeon.levels:
            self.dungeons.remove(dungeon)

    def dungeon_ids(self) -> dict[Dungeon, str]:
        ids = unique_slugs([dungeon.name for dungeon in self.dungeons], fallback="dungeon")
        return dict(zip(self.dungeons, ids, strict=True))

    def places(self) -> dict[Area, Place]:
        """Where each area stands now, by the ids that the tables will give it."""
        return {
            area: Place(dungeon_id, level.number, key)
            for dungeon, dungeon_id in self.dungeon_ids().items()
            for level in dungeon.levels
            for area, key in zip(level.areas, unique_slugs([area.label for area in level.areas], "area"), strict=True)
        }

    def entries(self) -> dict[str, Entry]:
        return {str(place): area.entry for area, place in self.places().items() if area.entry}

    def finished_dungeons(self) -> Iterator[SurveyDungeon]:
        places = self.places()

        def finished(area: Area) -> SurveyArea:
            key = places[area].key
            label = None if area.label == key else area.label
            return SurveyArea(key=key, name=area.name, source_label=label, kind=area.kind, source_pages=area.pages)

        for dungeon, dungeon_id in self.dungeon_ids().items():
            levels = (
                SurveyLevel(number=level.number, map_pages=level.map_pages, areas=tuple(map(finished, level.areas)))
                for level in dungeon.levels
            )
            yield SurveyDungeon(id=dungeon_id, name=dungeon.name, levels=tuple(levels))
