"""A village on its grid of tiles, and the kinds of thing in it. x runs right and y down."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

TILE_PX = 48  # in the finished picture
GRIDS = ((27, 18), (18, 27), (21, 21))  # columns and rows of a small village
SEASONS = ("spring", "summer", "autumn", "winter")

Tile = tuple[int, int]

Size = tuple[int, int]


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


def numbered(entities: Iterable[Entity]) -> tuple[Entity, ...]:
    """The entities with ids that count each kind from 1."""
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))
    return tuple(
        Entity(f"{one.kind}_{next(numbers[one.kind]):03d}", one.kind, one.variant, one.footprint, one.look)
        for one in entities
    )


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


class Kind(NamedTuple):
    hex: str  # in the semantic map
    variants: dict[str, Size]  # each variant's width and height, in tiles


GROUNDS = {"grass": "#a0d870", "path": "#d8c090", "river": "#2060d0", "orchard": "#70b030", "cemetery": "#609078"}

KINDS = {
    "building": Kind(
        "#c03020",
        {
            "cottage": (3, 2),
            "house": (3, 3),
            "farmhouse": (4, 3),
            "shop": (3, 3),
            "inn": (4, 3),
            "tower": (2, 4),
            "church": (3, 4),
            "castle": (5, 4),
        },
    ),
    "tree": Kind("#106020", dict.fromkeys(("oak", "pine", "birch", "poplar", "fruit"), (1, 2))),
    "person": Kind("#f040e0", dict.fromkeys(("farmer", "merchant", "guard", "elder"), (1, 1))),
    "lamp_post": Kind("#ffe020", {"lamp_post": (1, 2)}),
    "well": Kind("#202880", {"well": (2, 2)}),
    "pond": Kind("#40d0e0", {"pond": (3, 2)}),
    "grave_marker": Kind("#f0f0f0", dict.fromkeys(("headstone", "cross"), (1, 1))),
    "windmill": Kind("#f08020", {"windmill": (3, 4)}),
    "gazebo": Kind("#f0a0b0", {"gazebo": (2, 2)}),
    "market_stall": Kind("#a02070", {"market_stall": (2, 2)}),
    "dead_tree": Kind("#282018", {"dead_tree": (1, 2)}),
    "bush": Kind("#20a060", {"bush": (1, 1)}),
    "scarecrow": Kind("#b09010", {"scarecrow": (1, 2)}),
    "statue": Kind("#9070d0", {"statue": (1, 2)}),
    "signpost": Kind("#a06848", {"signpost": (1, 1)}),
    "fountain": Kind("#a0c0ff", {"fountain": (2, 2)}),
    "bridge": Kind("#603810", {"across": (2, 1), "down": (1, 2)}),
    "prop": Kind(
        "#686068",
        dict.fromkeys(("flowers", "rock", "barrel", "crate", "sheep", "haystack", "stump"), (1, 1))
        | dict.fromkeys(("bench", "cart", "woodpile"), (2, 1))
        | {"crops": (3, 2)},
    ),
}

# The kinds that could be mistaken for each target.
LOOK_ALIKES = {
    "building": ("windmill", "gazebo", "market_stall"),
    "tree": ("bush",),
    "person": ("scarecrow", "statue"),
    "lamp_post": ("signpost",),
    "well": ("fountain",),
    "pond": ("fountain",),
    "grave_marker": ("statue",),
}
