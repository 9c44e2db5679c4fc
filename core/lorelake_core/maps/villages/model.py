"""A village on its grid of tiles, and the kinds of thing in it. x runs right and y down."""

from dataclasses import dataclass
from typing import NamedTuple

TILE_PX = 48  # in the finished picture
GRIDS = ((27, 18), (18, 27), (21, 21))  # columns and rows
SEASONS = ("spring", "summer", "autumn", "winter")

Tile = tuple[int, int]


class Box(NamedTuple):
    """A half-open rectangle of tiles."""

    x0: int
    y0: int
    x1: int
    y1: int

    @property
    def entrance(self) -> Tile:
        """The tile that holds a building's door or a territory's gate. Its lane starts just below."""
        return (self.x0 + self.x1) // 2, self.y1 - 1

    def in_pixels(self, tile_px: int = TILE_PX, inset_px: int = 0) -> tuple[int, int, int, int]:
        x0, y0, x1, y1 = (edge * tile_px for edge in self)
        return x0 + inset_px, y0 + inset_px, x1 - inset_px, y1 - inset_px


@dataclass(frozen=True, slots=True)
class Entity:
    entity_id: str
    kind: str  # a key of KINDS, and its class in the semantic map
    variant: str
    footprint: Box  # overlaps no other
    look: int  # from 0 to 65,535, to choose colours and details that no question asks about


@dataclass(frozen=True, slots=True)
class Territory:
    kind: str  # orchard or cemetery
    bounds: Box  # its outermost tiles hold the fence and nothing else


@dataclass(frozen=True, slots=True)
class River:
    orientation: str  # vertical or horizontal
    tiles: frozenset[Tile]  # from edge to edge, those under the bridge included
    bounds: Box


@dataclass(frozen=True, slots=True)
class Village:
    seed: int
    columns: int
    rows: int
    season: str
    river: River
    paths: frozenset[Tile]  # never on water: the bridge is an entity
    territories: tuple[Territory, ...]
    entities: tuple[Entity, ...]  # in reading order
