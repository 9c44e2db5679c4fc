"""A village's land: its size, its river, and the road that crosses it."""

from dataclasses import dataclass
from random import Random

from lorelake_core.maps.villages.model import GRIDS, Box, River
from lorelake_core.maps.villages.tiles import TileSet, tiles_of_box

RIVER_WIDTH = 2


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


def random_land(side: str | None, is_winding: bool, rng: Random) -> Land:
    columns, rows = rng.choice(GRIDS)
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
