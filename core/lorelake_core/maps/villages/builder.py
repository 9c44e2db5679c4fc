"""A village while it is being built: its land, river and road, what stands where, and what room is left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from lorelake_core.maps.villages.model import GRIDS, KINDS, Box, Entity, River, Size, Territory, Village, numbered
from lorelake_core.maps.villages.recipe import SMALL_VILLAGE_CAP, TERRITORY_CONTENTS
from lorelake_core.maps.villages.tiles import (
    ROW,
    TileSet,
    corners_that_fit,
    first_tile,
    random_tile,
    shortest_walk,
    single_tile,
    tiles_in,
    tiles_of_box,
    with_4_neighbours,
    with_8_neighbours,
)

RIVER_WIDTH = 2

# How often a variant is chosen, where that is not 1.
_WEIGHTS = {"cottage": 4, "house": 4, "farmhouse": 2, "shop": 2, "castle": 0.5, "flowers": 5, "crops": 2, "sheep": 2}
_BY_THE_PATH = ("lamp_post", "signpost", "market_stall", "well", "bench", "cart")
_EASILY_MISSED = ("person", "grave_marker")  # so these are kept off the picture's edge
_TWIN_TRIES = 4
_PLOT_PITCH = 2  # tiles from one tree or grave of a territory to the next


@dataclass(frozen=True, slots=True)
class Land:
    columns: int
    rows: int
    is_vertical: bool
    course: tuple[int, ...]  # for each step along the river, the row or column at which its water begins

    @property
    def whole(self) -> TileSet:
        return tiles_of_box(Box(0, 0, self.columns, self.rows))

    @property
    def breadth(self) -> int:
        return self.columns if self.is_vertical else self.rows

    def box(self, across: tuple[int, int], along: tuple[int, int]) -> Box:
        (x0, x1), (y0, y1) = (across, along) if self.is_vertical else (along, across)
        return Box(x0, y0, x1, y1)

    def crossing(self, along: int) -> Box:
        return self.box((self.course[along], self.course[along] + RIVER_WIDTH), (along, along + 1))

    def river(self) -> River:
        crossings = map(self.crossing, range(len(self.course)))
        return River(
            "vertical" if self.is_vertical else "horizontal",
            frozenset((x, y) for box in crossings for x in range(box.x0, box.x1) for y in range(box.y0, box.y1)),
            self.box((min(self.course), max(self.course) + RIVER_WIDTH), (0, len(self.course))),
        )

    def banks(self) -> tuple[TileSet, TileSet]:
        """Return the tiles left of or above the river's bounds, and those beyond them. Bends are in neither."""
        spans = (0, min(self.course)), (max(self.course) + RIVER_WIDTH, self.breadth)
        near, far = (tiles_of_box(self.box(span, (0, len(self.course)))) for span in spans)
        return near, far

    def road(self, rng: Random) -> tuple[TileSet, Box]:
        """Choose a road from edge to edge, and its bridge, which crosses a straight stretch of the river."""
        length = len(self.course)
        middle = range(length // 4, length - length // 4)
        along = rng.choice([at for at in middle if len(set(self.course[at - 1 : at + 2])) == 1])
        bridge = self.crossing(along)
        return tiles_of_box(self.box((0, self.breadth), (along, along + 1))) & ~tiles_of_box(bridge), bridge


def random_land(side: str | None, is_winding: bool, roominess: float, rng: Random) -> Land:
    columns, rows = (math.ceil(tiles * math.sqrt(roominess)) for tiles in rng.choice(GRIDS))
    is_vertical = side in ("left", "right") if side else rng.random() < 0.5
    breadth, length = (columns, rows) if is_vertical else (rows, columns)
    middle = (breadth - RIVER_WIDTH + rng.randrange(2)) // 2
    sways = _meander(length, rng) if is_winding else [rng.randint(-1, 1)] * length
    return Land(columns, rows, is_vertical, tuple(middle + sway for sway in sways))


def _meander(length: int, rng: Random) -> list[int]:
    """Return a winding river's offsets from the middle: a tile to each side in turn, held for a few steps."""
    sways: list[int] = []
    bend = rng.choice((-1, 1))
    skipped = rng.randrange(3)
    while len(sways) < skipped + length:
        sways += [bend] * rng.randint(3, 5) + [0] * rng.randint(1, 3)
        bend = -bend
    return sways[skipped : skipped + length]


class VillageBuilder:
    """Lays out a village. `compactness` is the chance that a building is a small one, in the first free place."""

    def __init__(self, land: Land, rng: Random, compactness: float = 0) -> None:
        self.land, self._rng, self._compactness = land, rng, compactness
        self._river = land.river()
        self._water = sum(single_tile(*tile) for tile in self._river.tiles)
        self.paths, bridge = land.road(rng)
        self._dry = land.whole & ~self._water
        self._taken: TileSet = 0
        self._doorsteps: list[TileSet] = []  # the tile below each door and gate
        self._things: list[tuple[Box, str, str]] = []
        self.territories: list[Territory] = []
        self._put(bridge, "bridge", "across" if land.is_vertical else "down")

    def place(self, kind: str, zone: TileSet, near: TileSet = 0) -> bool:
        """Put one entity of this kind in the zone, a tile clear of all others. Return False if there is no room.

        If it can, it touches `near`, or stands a tile from it.
        """
        variants = KINDS[kind].variants
        variant = self._rng.choices(list(variants), [_WEIGHTS.get(name, 1) for name in variants])[0]
        if kind == "building":
            return self._place_building(variant, zone, near)
        return self._place_variant(kind, variant, zone, near)

    def strew_props(self, count: int) -> None:
        """Put props on free grass, even right beside other things, though not beside a fence."""
        grass = self._dry & ~self.paths & ~with_8_neighbours(sum(tiles_of_box(one.bounds) for one in self.territories))
        sizes = KINDS["prop"].variants
        for variant in self._rng.choices(list(sizes), k=count):
            if corners := corners_that_fit(grass & ~self._taken, sizes[variant]):
                self._put(self._box_at(corners, sizes[variant]), "prop", variant)

    def place_twin(self, kind: str, inside: TileSet, outside: TileSet, near: TileSet) -> tuple[Box, Box] | None:
        """Put a copy of one entity that is inside into the other zone, and return both footprints."""
        for box, _, variant in self._rng.sample(among := self.things_in(kind, inside), min(len(among), _TWIN_TRIES)):
            if self._place_variant(kind, variant, outside, near):
                return box, self._things[-1][0]
        return None

    def things_in(self, kind: str, zone: TileSet) -> list[tuple[Box, str, str]]:
        return [thing for thing in self._things if thing[1] == kind and not tiles_of_box(thing[0]) & ~zone]

    def leave_out_lanes(self, boxes: Sequence[Box]) -> None:
        """These buildings get no lane, which would lead nowhere once they were gone. Nor do half of the others."""
        doorsteps = {_doorstep(box) for box in boxes}
        self._doorsteps = [tile for tile in self._doorsteps if tile not in doorsteps and self._rng.random() < 0.5]

    def _place_variant(self, kind: str, variant: str, zone: TileSet, near: TileSet) -> bool:
        variants = KINDS[kind].variants
        if kind == "building":
            return self._put_building(
                variant, _nearest(self._corners_with_doorstep(zone, variants[variant]), variants[variant], near)
            )
        if kind in _EASILY_MISSED:
            zone &= tiles_of_box(Box(1, 1, self.land.columns - 1, self.land.rows - 1))
        room = self._room(zone)
        if kind == "person":
            # Beside a path, a villager might be thought to be on it.
            room = room & ~with_8_neighbours(self.paths) | zone & self.paths & ~with_8_neighbours(self._taken)
        elif kind == "pond":
            room &= ~with_8_neighbours(self._water)
        corners = corners_that_fit(room, variants[variant])
        if variant in _BY_THE_PATH:
            corners = corners & with_4_neighbours(self.paths) >> ROW * (variants[variant][1] - 1) or corners
        if corners:
            self._put(self._box_at(_nearest(corners, variants[variant], near), variants[variant]), kind, variant)
        return bool(corners)

    def enclose(self, kind: str, zone: TileSet, plots: int, filled: int) -> bool:
        """Fence a territory of at least `plots` plots, so that its size does not hint at how many are `filled`."""
        content = TERRITORY_CONTENTS[kind]
        variants = ["fruit"] if kind == "orchard" else list(KINDS[content].variants)
        width, height = KINDS[content].variants[variants[0]]
        row_counts = (4, 5, 6) if plots > SMALL_VILLAGE_CAP else (2, 3) if plots > 6 else (2,)
        shapes = [(max(2, -(-plots // rows)), rows) for rows in row_counts]
        for columns, rows in self._rng.sample(shapes, len(shapes)):
            size = (columns - 1) * _PLOT_PITCH + width + 2, (rows - 1) * _PLOT_PITCH + height + 2
            if corners := self._corners_with_doorstep(zone, size):
                break
        else:
            return False
        bounds = self._box_at(corners, size)
        self.territories.append(Territory(kind, bounds))
        for plot in self._rng.sample(range(columns * rows), filled):
            x, y = bounds.x0 + 1 + plot % columns * _PLOT_PITCH, bounds.y0 + 1 + plot // columns * _PLOT_PITCH
            self._put(Box(x, y, x + width, y + height), content, self._rng.choice(variants))
        if kind == "cemetery" and self._rng.random() < 0.7:
            inside = tiles_of_box(Box(bounds.x0 + 1, bounds.y0 + 1, bounds.x1 - 1, bounds.y1 - 1))
            size = KINDS["dead_tree"].variants["dead_tree"]
            self._put(self._box_at(corners_that_fit(inside & ~self._taken, size), size), "dead_tree", "dead_tree")
        self._taken |= tiles_of_box(bounds)
        self._doorsteps.append(_doorstep(bounds))
        return True

    def lay_lanes(self) -> None:
        """Joins each door and gate to the road. Villagers come later, since lanes decide where they may stand."""
        for doorstep in self._doorsteps:
            self.paths |= shortest_walk(doorstep, self.paths, self._dry & ~self._taken)

    def village(self, seed: int, season: str) -> Village:
        things = sorted(self._things, key=lambda thing: (thing[0].y0, thing[0].x0))
        entities = numbered(Entity("", kind, variant, box, self._rng.getrandbits(16)) for box, kind, variant in things)
        paths, territories = frozenset(tiles_in(self.paths)), tuple(self.territories)
        return Village(seed, self.land.columns, self.land.rows, season, self._river, paths, territories, entities)

    def _place_building(self, preferred: str, zone: TileSet, near: TileSet) -> bool:
        is_compact = self._rng.random() < self._compactness
        for variant in ("cottage", "tower") if is_compact else (preferred, "house", "cottage"):
            size = KINDS["building"].variants[variant]
            if corners := _nearest(self._corners_with_doorstep(zone, size), size, near):
                return self._put_building(variant, single_tile(*first_tile(corners)) if is_compact else corners)
        return False

    def _put_building(self, variant: str, corners: TileSet) -> bool:
        if corners:
            box = self._box_at(corners, KINDS["building"].variants[variant])
            self._put(box, "building", variant)
            self._doorsteps.append(_doorstep(box))
        return bool(corners)

    def _room(self, zone: TileSet) -> TileSet:
        return zone & self._dry & ~self.paths & ~with_8_neighbours(self._taken)

    def _corners_with_doorstep(self, zone: TileSet, size: Size) -> TileSet:
        width, height = size
        return corners_that_fit(self._room(zone), size) & self._dry >> (ROW * height + width // 2)

    def _box_at(self, corners: TileSet, size: Size) -> Box:
        x, y = random_tile(corners, self._rng)
        return Box(x, y, x + size[0], y + size[1])

    def _put(self, box: Box, kind: str, variant: str) -> None:
        self._things.append((box, kind, variant))
        self._taken |= tiles_of_box(box)


def _doorstep(box: Box) -> TileSet:
    return single_tile(*box.entrance) << ROW


def _nearest(corners: TileSet, size: Size, near: TileSet) -> TileSet:
    """Those corners at which a box touches `near`, else those a tile from it, else all."""
    for _ in range(2 if near else 0):
        near = with_4_neighbours(near)
        if close := corners & ~corners_that_fit(~near, size):
            return close
    return corners
