"""Paints buildings and their parts. Each has one door and one unbroken outline, so that it is counted once."""

import numpy as np

from lorelake_core.maps.villages.art import palette as pal
from lorelake_core.maps.villages.art.canvas import TILE, Canvas, Mask, Paint, pixel_hash, shifted

ROOFS = (pal.RED, pal.BLUE, pal.STRAW, pal.TEAL, pal.ORANGE, pal.SLATE, pal.PURPLE)
WALLS = (pal.PLASTER, pal.STONE, pal.PLASTER, pal.PLANK, pal.BRICK)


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
    if material == pal.PLASTER:
        canvas.edged(face, pal.PLASTER)
        canvas.fill(face & ~canvas.box(x0 + 2, y0, x1 - 2, y1), pal.WOOD)
        canvas.fill(canvas.box(x0, y1 - 3, x1, y1), brickwork(canvas, pal.STONE, 5, 3))
    elif material == pal.PLANK:
        canvas.edged(face, pal.PLANK - (canvas.y % 3 == 0))
    else:
        canvas.edged(face, brickwork(canvas, material + 1, 6, 4 if material == pal.STONE else 3))


def roof(canvas: Canvas, shape: Mask, colour: int) -> None:
    under_eaves = shifted(shape, 0, 3) & ~shape & (canvas.pixels > pal.SHADOW)
    canvas.fill(under_eaves, np.maximum(canvas.pixels - 1, pal.DARKEST[canvas.pixels]))
    if colour == pal.STRAW:
        strands = pixel_hash(canvas.x, (canvas.y + canvas.x % 2) // 3) % 5
        covering: Paint = pal.STRAW + (strands == 0) - ((strands == 1) | (canvas.y % 7 == 6)).astype(np.int64)
    else:
        covering = brickwork(canvas, colour, 4, 4)
    canvas.edged(shape, covering, snow=int(shape.sum(axis=0).max()) * 2 // 5)
    if not canvas.is_snowy:
        canvas.fill(shape & ~shifted(shape, 0, 1), colour + 2)


def gable(canvas: Canvas, middle: int, y0: int, y1: int, half: int, colour: int) -> None:
    """A gable end that faces the viewer, with a small window."""
    roof(canvas, canvas.taper(middle - half, y0, middle + half, y1, half - 1), colour)
    canvas.edged(canvas.taper(middle - half + 4, y0 + 5, middle + half - 4, y1 + 1, half - 5), pal.PLASTER)
    canvas.edged(canvas.arch(middle - 2, y1 - 5, middle + 2, y1 - 1), _glass(canvas))


def door(canvas: Canvas, middle: int, foot: int, half: int = 4, high: int = 12, colour: int = pal.WOOD) -> None:
    canvas.edged(canvas.arch(middle - half, foot - high, middle + half, foot), colour - (canvas.x % 3 == 0))
    canvas.rect(middle + half - 3, foot - high // 2, middle + half - 2, foot - high // 2 + 1, pal.GOLD + 1)
    canvas.rect(middle - half - 1, foot, middle + half + 1, foot + 1, pal.STONE + 1)


def window(canvas: Canvas, middle: int, top: int, shutters: int | None = None) -> None:
    glass = _glass(canvas)
    if shutters:
        canvas.rect(middle - 5, top, middle + 6, top + 7, shutters - 1)
    colours = {"w": pal.WOOD - 1, "g": glass, "G": glass + 2}
    canvas.stencil(middle - 3, top, "wwwwwww wGGwGgw wGgwggw wwwwwww wggwggw wggwggw wwwwwww", colours)
    if canvas.is_snowy:
        canvas.rect(middle - 4, top + 7, middle + 5, top + 8, pal.SNOW + 1)
    elif canvas.look % 2:
        flower_box = {"p": pal.PINK, "l": pal.GREEN, "g": pal.GOLD, "w": pal.WOOD}
        canvas.stencil(middle - 3, top + 6, "plpglpl wwwwwww", flower_box)


def chimney(canvas: Canvas, x: int, top: int) -> None:
    canvas.edged(canvas.box(x, top + 1, x + 5, top + 9), brickwork(canvas, pal.STONE, 3, 3))
    canvas.edged(canvas.box(x - 1, top, x + 6, top + 2), pal.STONE + 1, snow=1)


def awning(canvas: Canvas, shape: Mask, colour: int) -> None:
    scalloped = shape & (shifted(shape, 0, -1) | (canvas.x % 4 % 3 > 0))
    canvas.edged(scalloped, np.where(canvas.x // 4 % 2, colour, pal.PLASTER + 1), snow=2)


def battlements(canvas: Canvas, x0: int, top: int, x1: int) -> None:
    notches = (canvas.y < top + 3) & ((canvas.x - x0) % 6 > 3)
    canvas.edged(canvas.box(x0, top, x1, top + 7) & ~notches, pal.STONE + 1, snow=2)


def flag(canvas: Canvas, x: int, top: int, colour: int) -> None:
    canvas.stencil(x, top, "wffffff wfffff. wffffff w w w", {"w": pal.WOOD, "f": colour})


def _glass(canvas: Canvas) -> int:
    return pal.GOLD if canvas.is_snowy else pal.GLASS


def house(canvas: Canvas) -> None:
    right, foot, middle = canvas.width, canvas.height - 3, door_x(canvas)
    is_cottage = canvas.height < 48
    eaves, colour = foot - (14 if is_cottage else 19), canvas.pick(ROOFS)
    wall(canvas, 4, eaves, right - 4, foot, canvas.pick(WALLS))
    roof(canvas, canvas.taper(2, 3 if is_cottage else 5, right - 2, eaves, canvas.pick((7, 2, 4))), colour)
    if not is_cottage and canvas.look % 2:
        gable(canvas, middle, eaves - 15, eaves, 13, colour)
    chimney(canvas, canvas.pick((10, right - 16), every=2), 1 if is_cottage else 2)
    door(canvas, middle, foot, high=10 if is_cottage else 13)
    for x in (12, right - 13) if right < 64 else (13, 26, right - 12):
        window(canvas, x, eaves + (3 if is_cottage else 5), None if canvas.look % 2 else colour)
    _finish(canvas)


def shop(canvas: Canvas) -> None:
    wall(canvas, 4, 19, 44, 45, canvas.pick(WALLS))
    roof(canvas, canvas.taper(2, 3, 46, 19, 4), canvas.pick(ROOFS))
    for x in (7, 31):
        canvas.edged(canvas.box(x, 32, x + 10, 41), pal.GLASS + 1)
        goods = {"r": pal.RED, "g": pal.GREEN, "o": pal.ORANGE, "w": pal.WOOD}
        canvas.stencil(x, 37, ".r..gg..o. rrr.gg.ooo rrr.gg.ooo wwwwwwwwww", goods)
    door(canvas, 24, 45)
    awning(canvas, canvas.taper(3, 24, 45, 31, 2), canvas.pick((pal.GREEN, pal.RED, pal.BLUE)))
    canvas.edged(canvas.box(17, 13, 31, 21), pal.WOOD)
    canvas.stencil(19, 15, ".gg..g.gg. gggg.g.gg. gggg...... .gg..gggg.", {"g": pal.GOLD})
    _finish(canvas)


def inn(canvas: Canvas) -> None:
    colour = canvas.pick(ROOFS)
    wall(canvas, 5, 30, 59, 45, pal.STONE)
    canvas.edged(canvas.box(3, 16, 61, 30), pal.PLASTER)
    timbers = (canvas.x % 14 == 4) | (canvas.x % 14 == 3) | (canvas.y == 29)
    canvas.fill(canvas.box(3, 16, 61, 30) & timbers, pal.WOOD)
    roof(canvas, canvas.taper(2, 3, 62, 17, 6), colour)
    chimney(canvas, 12, 1)
    for x in (11, 25, 39, 53):
        window(canvas, x, 20)
    for x in (13, 52):
        window(canvas, x, 34)
    door(canvas, 40, 45)
    canvas.edged(canvas.box(22, 32, 32, 41), colour - 1)
    canvas.stencil(24, 33, "ffff.. fffff. gggggg gggg.g gggggg gggg..", {"f": pal.SNOW + 2, "g": pal.GOLD})
    _finish(canvas)


def tower(canvas: Canvas) -> None:
    colour = canvas.pick((pal.BLUE, pal.RED, pal.PURPLE, pal.TEAL))
    wall(canvas, 4, 16, 29, 61, pal.STONE)
    if canvas.look % 3:
        roof(canvas, canvas.taper(1, 1, 31, 24, 14), colour)
    else:
        canvas.solid(canvas.box(4, 8, 29, 16), pal.STONE - 1, snow=3)
        flag(canvas, 15, 2, colour)
        battlements(canvas, 2, 13, 30)
    window(canvas, 16, 28)
    canvas.edged(canvas.box(3, 40, 30, 42), pal.STONE + 1, snow=1)
    canvas.edged(canvas.arch(9, 47, 11, 53), pal.INK)
    door(canvas, door_x(canvas) - 3, 61)
    _finish(canvas)


def church(canvas: Canvas) -> None:
    colour = canvas.pick((pal.SLATE, pal.RED, pal.TEAL))
    wall(canvas, 3, 42, 45, 61, pal.STONE)
    roof(canvas, canvas.taper(1, 26, 47, 43, 5), colour)
    wall(canvas, 15, 20, 33, 61, pal.PLASTER)
    roof(canvas, canvas.taper(13, 7, 35, 22, 10), colour)
    canvas.stencil(21, 1, "..gg.. gggggg gggggg ..gg.. ..gg.. ..gg..", {"g": pal.GOLD})
    canvas.edged(canvas.arch(20, 25, 28, 34), pal.INK)
    canvas.stencil(21, 27, "..gg.. .Gggg. .Gggg. .Gggg. gggggg ..G...", {"g": pal.GOLD, "G": pal.GOLD + 2})
    for pane in (canvas.arch(7, 47, 11, 57), canvas.arch(37, 47, 41, 57), canvas.oval(21, 37, 27, 43)):
        canvas.edged(pane, pal.BLUE)
        canvas.fill(pane & (canvas.y % 4 == 0) & (canvas.x % 4 % 3 == 0), pal.GOLD)
    door(canvas, 24, 61, half=5, high=15, colour=pal.RED - 1)
    _finish(canvas)


def castle(canvas: Canvas) -> None:
    colour = canvas.pick((pal.BLUE, pal.RED, pal.PURPLE))
    canvas.solid(canvas.box(10, 24, 70, 40), brickwork(canvas, pal.STONE - 1), snow=3)
    wall(canvas, 25, 16, 55, 40, pal.STONE)
    roof(canvas, canvas.taper(23, 6, 57, 19, 9), colour)
    flag(canvas, 39, 1, pal.GOLD)
    for x in (33, 46):
        window(canvas, x, 23)
    wall(canvas, 14, 38, 66, 61, pal.STONE)
    battlements(canvas, 14, 34, 66)
    for x in (3, 63):
        wall(canvas, x, 24, x + 14, 61, pal.STONE)
        battlements(canvas, x - 1, 19, x + 15)
        for y in (31, 46):
            canvas.edged(canvas.arch(x + 6, y, x + 8, y + 6), pal.INK)
    for x in (22, 53):
        canvas.stencil(x, 42, "ccccc ccccc ccgcc cgggc ccgcc ccccc ccccc cc.cc c...c", {"c": colour, "g": pal.GOLD})
    gate = canvas.arch(33, 45, 47, 61)
    canvas.edged(gate, pal.WOOD)
    canvas.fill(gate & ((canvas.x % 3 == 0) | (canvas.y % 4 == 0)), pal.IRON)
    _finish(canvas)


def _finish(canvas: Canvas) -> None:
    canvas.outline()
    canvas.shadow(canvas.box(5, canvas.height * 3 // 5, canvas.width, canvas.height))
