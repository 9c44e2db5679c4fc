"""An entry of corrections.toml. It names things by what is printed or painted, never by a reader's ids."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from lorelake_core.errors import InputError


class Action(NamedTuple):
    changes: str  # "index", "pixels" or "disputes"
    needs: tuple[str, ...] = ()
    needs_any: tuple[str, ...] = ()
    allows: tuple[str, ...] = ()


TEXT_FIELDS = ("title", "description", "system", "town_name", "town_description")
LIST_FIELDS = ("hooks", "town_services")
DESTINATIONS = ("after", "before", "dungeon", "new_dungeon", "level")
PassageKind = Literal["heading", "prose", "read_aloud", "list_item", "table", "stat_block", "label"]
ACTIONS = {
    "accept": Action("disputes", ("dispute",)),
    "add-area": Action("index", ("area",), allows=DESTINATIONS),
    "rename-area": Action("index", ("area",), ("name", "key")),
    "move-area": Action("index", ("area",), (*DESTINATIONS, "page")),
    "drop-area": Action("index", ("area",)),
    "add-list": Action("index", ("areas",), ("dungeon", "new_dungeon"), allows=("level",)),
    "drop-list": Action("index", ("areas",)),
    "split-dungeon": Action("index", ("area", "name")),
    "merge-dungeon": Action("index", ("dungeon", "into"), allows=("level",)),
    "rename-dungeon": Action("index", ("dungeon", "name")),
    "drop-dungeon": Action("index", ("dungeon",)),
    "set": Action("index", needs_any=(*TEXT_FIELDS, *LIST_FIELDS)),
    "move-passage": Action("index", ("passage",), allows=("area",)),
    "set-passage": Action("index", ("passage", "kind")),
    "set-text": Action("index", ("area", "text")),
    "set-monsters": Action("index", ("area", "monsters")),
    "set-party-levels": Action("index", ("dungeon", "party_levels")),
    "place-pin": Action("index", ("area", "page", "point")),
    "drop-pin": Action("index", ("area",), allows=("page",)),
    "set-map": Action("index", ("page",), ("box", "grid_pt", "grid_origin", "area"), allows=("point",)),
    "drop-object": Action("pixels", ("object",)),
    "reclassify-object": Action("pixels", ("object", "class_name")),
}


def _as_text(value: Any) -> Any:
    """Accept a whole number as text, as in `key = 4`. Floats are refused, since TOML reads 1.10 as 1.1."""
    return str(value) if type(value) is int else value


def _not_a_flag(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


Text = Annotated[str, BeforeValidator(_as_text)]
Word = Annotated[str, Field(pattern=r"\S"), BeforeValidator(_as_text)]
Number = Annotated[int, Field(ge=1, le=10**6), BeforeValidator(_not_a_flag)]
PartyLevel = Annotated[int, Field(ge=0, le=100), BeforeValidator(_not_a_flag)]
Points = Annotated[float, Field(ge=0, le=10**5), BeforeValidator(_not_a_flag)]
Coordinate = Annotated[int, Field(ge=0, le=10**9), BeforeValidator(_not_a_flag)]


class _Written(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)  # most lakes have no corrections


class AreaRef(_Written):
    key: Word
    page: Number | None = None
    name: Text | None = None
    heading: Text | None = None  # the printed line that opens its entry; empty if none was found
    occurrence: Number = 1  # which of the page's lines with exactly that text

    @model_validator(mode="before")
    @classmethod
    def _key_alone(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"key": value}

    def __str__(self) -> str:
        name = f" ({self.name})" if self.name and self.name != self.key else ""
        return f"area {self.key}{name}" + (f" on page {self.page}" if self.page else "")


class DungeonRef(_Written):
    """Names a dungeon. If `first` and `last` are given they identify it, and `name` is only a note for people."""

    name: Text = ""
    areas: Number | None = None
    first: AreaRef | None = None
    last: AreaRef | None = None

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"name": value}

    def __str__(self) -> str:
        return self.name or f"the dungeon of {self.first}"


class PassageRef(_Written):
    words: Word  # some that stand together in it, and nowhere else on its page
    page: Number | None = None

    def __str__(self) -> str:
        return f'the passage with "{self.words}"' + (f" on page {self.page}" if self.page else "")


class ObjectRef(_Written):
    pixel: tuple[Coordinate, Coordinate]
    class_name: Word | None = None
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None

    def __str__(self) -> str:
        return f"the {self.class_name or 'object'} at {self.pixel[0]},{self.pixel[1]}"


class DisputeRef(_Written):
    """Names a dispute by columns of `disputes`. Those that are given must match exactly one row."""

    kind: Word
    page: Number | None = None
    key: Text | None = None
    class_name: Text | None = None
    reading: Text | None = None
    second_reading: Text | None = None
    dungeon_id: Text | None = None
    level: Number | None = None
    instance_id: Text | None = None

    def __str__(self) -> str:
        return f"the {self.kind} dispute" + (f" on page {self.page}" if self.page else f" of {self.class_name}")


class Correction(_Written):
    action: str
    file: Word | None = None
    fingerprint: Word | None = None
    dispute: DisputeRef | None = None
    area: AreaRef | None = None
    areas: Annotated[tuple[AreaRef, ...], Field(min_length=1)] | None = None
    passage: PassageRef | None = None
    object: ObjectRef | None = None
    dungeon: DungeonRef | None = None
    into: DungeonRef | None = None
    new_dungeon: Word | None = None
    level: Number | None = None
    after: AreaRef | None = None
    before: AreaRef | None = None
    page: Number | None = None
    key: Word | None = None
    name: Text | None = None
    class_name: Word | None = None
    title: Text | None = None
    description: Text | None = None
    system: Text | None = None
    town_name: Text | None = None
    town_description: Text | None = None
    hooks: tuple[Text, ...] | None = None
    town_services: tuple[Text, ...] | None = None
    kind: PassageKind | None = None
    text: Text | None = None
    monsters: tuple[Word, ...] | None = None
    party_levels: Annotated[tuple[PartyLevel, ...], Field(max_length=2)] | None = None
    point: tuple[Points, Points] | None = None
    box: tuple[Points, Points, Points, Points] | None = None
    grid_pt: Points | None = None
    grid_origin: tuple[Points, Points] | None = None
    reason: Word

    @property
    def changes(self) -> str:
        return ACTIONS[self.action].changes

    def given(self, *names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    @property
    def summary(self) -> str:
        """A one-line description of what the correction does."""
        verb = self.action.partition("-")[0]
        listed = self.areas and f"{len(self.areas)} areas, from {self.areas[0]} to {self.areas[-1]}"
        subject = listed or self.dispute or self.passage or self.area or self.object or self.dungeon
        rest = self.given(*_OUTCOME_WORDS, *TEXT_FIELDS, *LIST_FIELDS)
        if subject is self.dungeon:
            rest.pop("dungeon", None)
        if "after" in rest:
            rest.pop("before", None)
        clauses = [f"{_OUTCOME_WORDS.get(name, f'{name} to')} {_shown(value)}" for name, value in rest.items()]
        if self.action.endswith(("-pin", "-map")):
            verb += " the pin of" if self.action.endswith("-pin") else " the map" + " of" * bool(self.area)
            clauses = [clause.replace("to page", "on page") for clause in clauses]
        if self.action == "move-passage":
            clauses = [f"to {self.area or 'no area'}"]
        if self.action == "split-dungeon":
            verb = "start a dungeon at"
        return " ".join(filter(None, [verb, str(subject or ""), ", ".join(clauses)]))


_OUTCOME_WORDS = {
    "into": "into",
    "dungeon": "to",
    "new_dungeon": "to the new dungeon",
    "level": "at level",
    "after": "after",
    "before": "before",
    "page": "to page",
    "key": "as key",
    "name": "as",
    "class_name": "as",
    "point": "at",
    "box": "to the box",
    "grid_pt": "with squares of",
    "grid_origin": "from",
    "kind": "as",
    "text": "to read",
    "monsters": "to hold",
    "party_levels": "for party levels",
}


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return f'"{value}"' if isinstance(value, str) else str(value)


Corrections = dict[str, Correction]  # by id, in the file's order


class StaleError(InputError):
    """The thing that a correction names is missing or ambiguous. Nothing has been changed."""


class Outcomes(dict[str, str | None]):
    """Why each correction is stale, by id; None for one that was applied."""

    @contextmanager
    def trying(self, correction_id: str) -> Iterator[None]:
        self[correction_id] = None
        try:
            yield
        except StaleError as error:
            self[correction_id] = str(error)
