"""Sets of tiles as the bits of one integer, so that a search of the whole grid is a few shifts."""

from collections.abc import Iterator
from functools import cache
from random import Random

from lorelake_core.maps.villages.model import Box, Size, Tile

TileSet = int

ROW = 48  # bits in a row: more than any grid has columns, so that shifts never wrap round


@cache
def _block(width: int, height: int) -> TileSet:
    return sum(((1 << width) - 1) << (ROW * row) for row in range(height))


def tiles_of_box(box: Box) -> TileSet:
    return _block(box.x1 - box.x0, box.y1 - box.y0) << (ROW * box.y0 + box.x0)


def single_tile(x: int, y: int) -> TileSet:
    return 1 << (ROW * y + x)


def tiles_in(area: TileSet) -> Iterator[Tile]:
    while area:
        yield first_tile(area)
        area &= area - 1


def first_tile(area: TileSet) -> Tile:
    y, x = divmod((area & -area).bit_length() - 1, ROW)
    return x, y


def random_tile(area: TileSet, rng: Random) -> Tile:
    for _ in range(rng.randrange(area.bit_count())):
        area &= area - 1
    return first_tile(area)


def with_4_neighbours(area: TileSet) -> TileSet:
    return area | area << 1 | area >> 1 | area << ROW | area >> ROW


def with_8_neighbours(area: TileSet) -> TileSet:
    """Grow the area by one tile in all eight directions."""
    wide = area | area << 1 | area >> 1
    return wide | wide << ROW | wide >> ROW


def corners_that_fit(area: TileSet, size: Size) -> TileSet:
    """The top left tile of every box of this size that lies wholly in the area."""
    for _ in range(size[0] - 1):
        area &= area >> 1
    for _ in range(size[1] - 1):
        area &= area >> ROW
    return area


def shortest_walk(start: TileSet, goal: TileSet, ground: TileSet) -> TileSet:
    """Return the tiles of a shortest path over `ground` from `start` to `goal`, with few turns; 0 if there is none."""
    rings, reached = [goal], goal
    while not reached & start:
        ring = with_4_neighbours(rings[-1]) & ground & ~reached
        if not ring:
            return 0
        rings.append(ring)
        reached |= ring
    walk, here, steps = start, start.bit_length() - 1, [ROW, 1, -1, -ROW]
    for ring in reversed(rings[:-1]):
        step = next(step for step in steps if here + step >= 0 and ring >> (here + step) & 1)
        steps.insert(0, steps.pop(steps.index(step)))
        here += step
        walk |= 1 << here
    return walk
