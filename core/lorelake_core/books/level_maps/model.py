"""What is found on a book's pages, and the maps that are made of it. All is in points on the page as displayed."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from lorelake_core.books.documents.model import Box

if TYPE_CHECKING:
    from lorelake_core.books.level_maps.pixel_keys import Mark

Point = tuple[float, float]
# `labels` is a scatter of keys with no art found under it, such as a diagram of arrows.
DrawingKind = Literal["picture", "vector", "characters", "labels"]
Origin = Literal["text", "pixels", "correction"]
LevelId = tuple[str, int]  # the dungeon's id and the level's number


class Label(NamedTuple):
    """Something that stands alone on a drawing and reads as a key."""

    text: str
    box: Box
    origin: Origin = "text"


class Grid(NamedTuple):
    side: float
    origin: Point  # a corner of any square


class Drawing(NamedTuple):
    """A map or an illustration. Only the book's keys can tell which."""

    page: int
    kind: DrawingKind
    box: Box
    pixels_per_pt: float | None = None
    grid: Grid | None = None
    labels: tuple[Label, ...] = ()  # from the text layer
    marks: tuple["Mark", ...] = ()  # from its pixels


class Area(NamedTuple):
    area_id: str
    label: str  # its key as printed
    pages: tuple[int, ...]
    heading: Box | None = None  # on its first page


class Level(NamedTuple):
    id: LevelId
    areas: tuple[Area, ...]
    map_pages: tuple[int, ...] = ()  # those that the book's reader named


class Pin(NamedTuple):
    area_id: str
    point: Point
    origin: Origin
    box: Box | None


class LevelMap(NamedTuple):
    map_id: str
    level: LevelId
    drawing: Drawing
    pins: tuple[Pin, ...] = ()
    labels: tuple[Label, ...] = ()  # the pinned ones, and others in their style
