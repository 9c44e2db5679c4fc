"""A village while it is being built: what stands where, and what room is left."""

from collections import Counter
from random import Random

from lorelake_core.maps.villages.land import Land
from lorelake_core.maps.villages.model import KINDS, Box, Entity, Size, Territory, Village
from lorelake_core.maps.villages.recipe import CONTENTS
from lorelake_core.maps.villages.tiles import (
    ROW,
    Area,
    any_tile,
    area_of,
    corners_that_fit,
    first_tile,
    shortest_walk,
    tile_area,
    tiles_in,
    with_sides,
    with_surroundings,
)

# How often a variant is chosen, where that is not 1.
_WEIGHTS = {"cottage": 4, "house": 4, "farmhouse": 2, "shop": 2, "castle": 0.5, "flowers": 5, "crops": 2, "sheep": 2}
_BY_THE_PATH = ("lamp_post", "signpost", "market_stall", "well", "bench", "cart")
_EASILY_MISSED = ("person", "grave_marker")  # so these are kept off the picture's edge
_PLOT_PITCH = 2  # tiles from one tree or grave of a territory to the next


class Site:
    """A village being laid out. `thrift` is the chance that a building is a smallest one, in the first free place."""

    def __init__(self, land: Land, chance: Random, thrift: float = 0) -> None:
        self.land, self._chance, self._thrift = land, chance, thrift
        self._river = land.river()
        self._water = sum(tile_area(*tile) for tile in self._river.tiles)
        self.paths, bridge = land.road(chance)
        self._dry = land.whole & ~self._water
        self._taken: Area = 0
        self._doorsteps: list[Area] = []
        self._things: list[tuple[Box, str, str]] = []
        self._territories: list[Territory] = []
        self._put(bridge, "bridge", "across" if land.is_vertical else "down")

    def place(self, kind: str, zone: Area) -> bool:
        """Put one entity of this kind in the zone, a tile clear of all others. Return False if there is no room."""
        variants = KINDS[kind].variants
        variant = self._chance.choices(list(variants), [_WEIGHTS.get(name, 1) for name in variants])[0]
        if kind == "building":
            return self._place_building(variant, zone)
        if kind in _EASILY_MISSED:
            zone &= area_of(Box(1, 1, self.land.columns - 1, self.land.rows - 1))
        room = self._room(zone)
        if kind == "person":
            # Beside a path, a villager might be thought to be on it.
            room = room & ~with_surroundings(self.paths) | zone & self.paths & ~with_surroundings(self._taken)
        elif kind == "pond":
            room &= ~with_surroundings(self._water)
        corners = corners_that_fit(room, variants[variant])
        if variant in _BY_THE_PATH:
            corners = corners & with_sides(self.paths) >> ROW * (variants[variant][1] - 1) or corners
        if corners:
            self._put(self._box_at(corners, variants[variant]), kind, variant)
        return bool(corners)

    def enclose(self, kind: str, zone: Area, plots: int, filled: int) -> bool:
        """Fence a territory of at least `plots` plots, so that its size does not hint at how many are `filled`."""
        content = CONTENTS[kind]
        variants = ["fruit"] if kind == "orchard" else list(KINDS[content].variants)
        width, height = KINDS[content].variants[variants[0]]
        shapes = [(max(2, -(-plots // rows)), rows) for rows in (2, 3) if rows == 2 or plots > 6]
        for columns, rows in self._chance.sample(shapes, len(shapes)):
            size = (columns - 1) * _PLOT_PITCH + width + 2, (rows - 1) * _PLOT_PITCH + height + 2
            if corners := self._corners_with_doorstep(zone, size):
                break
        else:
            return False
        bounds = self._box_at(corners, size)
        self._territories.append(Territory(kind, bounds))
        for plot in self._chance.sample(range(columns * rows), filled):
            x, y = bounds.x0 + 1 + plot % columns * _PLOT_PITCH, bounds.y0 + 1 + plot // columns * _PLOT_PITCH
            self._put(Box(x, y, x + width, y + height), content, self._chance.choice(variants))
        if kind == "cemetery" and self._chance.random() < 0.7:
            inside = area_of(Box(bounds.x0 + 1, bounds.y0 + 1, bounds.x1 - 1, bounds.y1 - 1))
            size = KINDS["dead_tree"].variants["dead_tree"]
            self._put(self._box_at(corners_that_fit(inside & ~self._taken, size), size), "dead_tree", "dead_tree")
        self._taken |= area_of(bounds)
        self._add_doorstep(bounds)
        return True

    def lay_lanes(self) -> None:
        """Joins each door and gate to the road. Villagers come later, since lanes decide where they may stand."""
        for doorstep in self._doorsteps:
            self.paths |= shortest_walk(doorstep, self.paths, self._dry & ~self._taken)

    def village(self, seed: int, season: str) -> Village:
        numbers: Counter[str] = Counter()
        entities = []
        for box, kind, variant in sorted(self._things, key=lambda thing: (thing[0].y0, thing[0].x0)):
            numbers[kind] += 1
            entities.append(Entity(f"{kind}_{numbers[kind]:03d}", kind, variant, box, self._chance.getrandbits(16)))
        paths, territories = frozenset(tiles_in(self.paths)), tuple(self._territories)
        return Village(
            seed, self.land.columns, self.land.rows, season, self._river, paths, territories, tuple(entities)
        )

    def _place_building(self, wished_for: str, zone: Area) -> bool:
        is_thrifty = self._chance.random() < self._thrift
        for variant in ("cottage", "tower") if is_thrifty else (wished_for, "house", "cottage"):
            size = KINDS["building"].variants[variant]
            if corners := self._corners_with_doorstep(zone, size):
                box = self._box_at(tile_area(*first_tile(corners)) if is_thrifty else corners, size)
                self._put(box, "building", variant)
                self._add_doorstep(box)
                return True
        return False

    def _room(self, zone: Area) -> Area:
        return zone & self._dry & ~self.paths & ~with_surroundings(self._taken)

    def _corners_with_doorstep(self, zone: Area, size: Size) -> Area:
        width, height = size
        return corners_that_fit(self._room(zone), size) & self._dry >> (ROW * height + width // 2)

    def _add_doorstep(self, box: Box) -> None:
        x, y = box.entrance
        self._doorsteps.append(tile_area(x, y + 1))

    def _box_at(self, corners: Area, size: Size) -> Box:
        x, y = any_tile(corners, self._chance)
        return Box(x, y, x + size[0], y + size[1])

    def _put(self, box: Box, kind: str, variant: str) -> None:
        self._things.append((box, kind, variant))
        self._taken |= area_of(box)
