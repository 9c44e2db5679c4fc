"""The walls, roofs, doors and windows that buildings are made of."""

import numpy as np

from lorelake_core.maps.villages.art.canvas import TILE, Canvas, Mask, Paint, pixel_hash, shifted
from lorelake_core.maps.villages.art.palette import (
    BLUE,
    BRICK,
    DARKEST,
    GLASS,
    GOLD,
    GREEN,
    ORANGE,
    PINK,
    PLANK,
    PLASTER,
    PURPLE,
    RED,
    SHADOW,
    SLATE,
    SNOW,
    STONE,
    STRAW,
    TEAL,
    WOOD,
)

ROOFS = (RED, BLUE, STRAW, TEAL, ORANGE, SLATE, PURPLE)
WALLS = (PLASTER, STONE, PLASTER, PLANK, BRICK)


def door_x(canvas: Canvas) -> int:
    """Return the x of the middle of the tile at which a path arrives."""
    return canvas.width // TILE // 2 * TILE + TILE // 2


def brickwork(canvas: Canvas, colour: int, long: int = 6, high: int = 4) -> Paint:
    """Return a pattern of staggered blocks, for stone, brick or shingles."""
    row = canvas.y // high
    along = canvas.x + row % 2 * (long // 2)
    is_joint = (canvas.y % high == high - 1) | ((along % long == 0) & (canvas.y % high > 0))
    return np.where(is_joint, colour - 1, colour + (pixel_hash(along // long, row, colour) % 4 == 0))


def wall(canvas: Canvas, x0: int, y0: int, x1: int, y1: int, material: int) -> None:
    face = canvas.box(x0, y0, x1, y1)
    if material == PLASTER:
        canvas.edged(face, PLASTER)
        canvas.fill(face & ~canvas.box(x0 + 2, y0, x1 - 2, y1), WOOD)
        canvas.fill(canvas.box(x0, y1 - 3, x1, y1), brickwork(canvas, STONE, 5, 3))
    elif material == PLANK:
        canvas.edged(face, PLANK - (canvas.y % 3 == 0))
    else:
        canvas.edged(face, brickwork(canvas, material + 1, 6, 4 if material == STONE else 3))


def roof(canvas: Canvas, shape: Mask, colour: int) -> None:
    under_eaves = shifted(shape, 0, 3) & ~shape & (canvas.pixels > SHADOW)
    canvas.fill(under_eaves, np.maximum(canvas.pixels - 1, DARKEST[canvas.pixels]))
    if colour == STRAW:
        strands = pixel_hash(canvas.x, (canvas.y + canvas.x % 2) // 3) % 5
        covering: Paint = STRAW + (strands == 0) - ((strands == 1) | (canvas.y % 7 == 6)).astype(np.int64)
    else:
        covering = brickwork(canvas, colour, 4, 4)
    canvas.edged(shape, covering, snow=int(shape.sum(axis=0).max()) * 2 // 5)
    if not canvas.is_snowy:
        canvas.fill(shape & ~shifted(shape, 0, 1), colour + 2)


def gable(canvas: Canvas, middle: int, y0: int, y1: int, half: int, colour: int) -> None:
    """A gable end that faces the viewer, with a small window."""
    roof(canvas, canvas.taper(middle - half, y0, middle + half, y1, half - 1), colour)
    canvas.edged(canvas.taper(middle - half + 4, y0 + 5, middle + half - 4, y1 + 1, half - 5), PLASTER)
    canvas.edged(canvas.arch(middle - 2, y1 - 5, middle + 2, y1 - 1), _glass(canvas))


def door(canvas: Canvas, middle: int, foot: int, half: int = 4, high: int = 12, colour: int = WOOD) -> None:
    canvas.edged(canvas.arch(middle - half, foot - high, middle + half, foot), colour - (canvas.x % 3 == 0))
    canvas.rect(middle + half - 3, foot - high // 2, middle + half - 2, foot - high // 2 + 1, GOLD + 1)
    canvas.rect(middle - half - 1, foot, middle + half + 1, foot + 1, STONE + 1)


def window(canvas: Canvas, middle: int, top: int, shutters: int | None = None) -> None:
    glass = _glass(canvas)
    if shutters:
        canvas.rect(middle - 5, top, middle + 6, top + 7, shutters - 1)
    colours = {"w": WOOD - 1, "g": glass, "G": glass + 2}
    canvas.stencil(middle - 3, top, "wwwwwww wGGwGgw wGgwggw wwwwwww wggwggw wggwggw wwwwwww", colours)
    if canvas.is_snowy:
        canvas.rect(middle - 4, top + 7, middle + 5, top + 8, SNOW + 1)
    elif canvas.look % 2:
        canvas.stencil(middle - 3, top + 6, "plpglpl wwwwwww", {"p": PINK, "l": GREEN, "g": GOLD, "w": WOOD})


def chimney(canvas: Canvas, x: int, top: int) -> None:
    canvas.edged(canvas.box(x, top + 1, x + 5, top + 9), brickwork(canvas, STONE, 3, 3))
    canvas.edged(canvas.box(x - 1, top, x + 6, top + 2), STONE + 1, snow=1)


def awning(canvas: Canvas, shape: Mask, colour: int) -> None:
    scalloped = shape & (shifted(shape, 0, -1) | (canvas.x % 4 % 3 > 0))
    canvas.edged(scalloped, np.where(canvas.x // 4 % 2, colour, PLASTER + 1), snow=2)


def battlements(canvas: Canvas, x0: int, top: int, x1: int) -> None:
    notches = (canvas.y < top + 3) & ((canvas.x - x0) % 6 > 3)
    canvas.edged(canvas.box(x0, top, x1, top + 7) & ~notches, STONE + 1, snow=2)


def flag(canvas: Canvas, x: int, top: int, colour: int) -> None:
    canvas.stencil(x, top, "wffffff wfffff. wffffff w w w", {"w": WOOD, "f": colour})


def _glass(canvas: Canvas) -> int:
    return GOLD if canvas.is_snowy else GLASS
