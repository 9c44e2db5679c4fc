"""A village's land: its size, its river, and the road that crosses it."""

from dataclasses import dataclass
from random import Random

from lorelake_core.maps.villages.model import GRIDS, Box, River
from lorelake_core.maps.villages.tiles import Area, area_of

RIVER_WIDTH = 2


@dataclass(frozen=True, slots=True)
class Land:
    columns: int
    rows: int
    is_vertical: bool
    course: tuple[int, ...]  # for each step along the river, the row or column at which its water begins

    @property
    def whole(self) -> Area:
        return area_of(Box(0, 0, self.columns, self.rows))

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

    def banks(self) -> tuple[Area, Area]:
        """Return the tiles left of or above the river's bounds, and those beyond them. Bends are in neither."""
        spans = (0, min(self.course)), (max(self.course) + RIVER_WIDTH, self.breadth)
        near, far = (area_of(self.box(span, (0, len(self.course)))) for span in spans)
        return near, far

    def road(self, chance: Random) -> tuple[Area, Box]:
        """Choose a road from edge to edge, and its bridge, which crosses a straight stretch of the river."""
        length = len(self.course)
        middle = range(length // 4, length - length // 4)
        along = chance.choice([at for at in middle if len(set(self.course[at - 1 : at + 2])) == 1])
        bridge = self.crossing(along)
        return area_of(self.box((0, self.breadth), (along, along + 1))) & ~area_of(bridge), bridge


def survey_land(side: str | None, is_winding: bool, chance: Random) -> Land:
    columns, rows = chance.choice(GRIDS)
    is_vertical = side in ("left", "right") if side else chance.random() < 0.5
    breadth, length = (columns, rows) if is_vertical else (rows, columns)
    middle = (breadth - RIVER_WIDTH + chance.randrange(2)) // 2
    sways = _meander(length, chance) if is_winding else [chance.randint(-1, 1)] * length
    return Land(columns, rows, is_vertical, tuple(middle + sway for sway in sways))


def _meander(length: int, chance: Random) -> list[int]:
    """Return a winding river's offsets from the middle: a tile to each side in turn, held for a few steps."""
    sways: list[int] = []
    bend = chance.choice((-1, 1))
    skipped = chance.randrange(3)
    while len(sways) < skipped + length:
        sways += [bend] * chance.randint(3, 5) + [0] * chance.randint(1, 3)
        bend = -bend
    return sways[skipped : skipped + length]
