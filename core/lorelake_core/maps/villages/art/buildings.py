"""Paints buildings. Each has closed walls, one door and one unbroken outline, so that it is counted once."""

from lorelake_core.maps.villages.art.canvas import Canvas
from lorelake_core.maps.villages.art.masonry import (
    ROOFS,
    WALLS,
    awning,
    battlements,
    brickwork,
    chimney,
    door,
    door_x,
    flag,
    gable,
    roof,
    wall,
    window,
)
from lorelake_core.maps.villages.art.palette import (
    BLUE,
    GLASS,
    GOLD,
    GREEN,
    INK,
    IRON,
    ORANGE,
    PLASTER,
    PURPLE,
    RED,
    SLATE,
    SNOW,
    STONE,
    TEAL,
    WOOD,
)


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
        canvas.edged(canvas.box(x, 32, x + 10, 41), GLASS + 1)
        goods = {"r": RED, "g": GREEN, "o": ORANGE, "w": WOOD}
        canvas.stencil(x, 37, ".r..gg..o. rrr.gg.ooo rrr.gg.ooo wwwwwwwwww", goods)
    door(canvas, 24, 45)
    awning(canvas, canvas.taper(3, 24, 45, 31, 2), canvas.pick((GREEN, RED, BLUE)))
    canvas.edged(canvas.box(17, 13, 31, 21), WOOD)
    canvas.stencil(19, 15, ".gg..g.gg. gggg.g.gg. gggg...... .gg..gggg.", {"g": GOLD})
    _finish(canvas)


def inn(canvas: Canvas) -> None:
    colour = canvas.pick(ROOFS)
    wall(canvas, 5, 30, 59, 45, STONE)
    canvas.edged(canvas.box(3, 16, 61, 30), PLASTER)
    timbers = (canvas.x % 14 == 4) | (canvas.x % 14 == 3) | (canvas.y == 29)
    canvas.fill(canvas.box(3, 16, 61, 30) & timbers, WOOD)
    roof(canvas, canvas.taper(2, 3, 62, 17, 6), colour)
    chimney(canvas, 12, 1)
    for x in (11, 25, 39, 53):
        window(canvas, x, 20)
    for x in (13, 52):
        window(canvas, x, 34)
    door(canvas, 40, 45)
    canvas.edged(canvas.box(22, 32, 32, 41), colour - 1)
    canvas.stencil(24, 33, "ffff.. fffff. gggggg gggg.g gggggg gggg..", {"f": SNOW + 2, "g": GOLD})
    _finish(canvas)


def tower(canvas: Canvas) -> None:
    colour = canvas.pick((BLUE, RED, PURPLE, TEAL))
    wall(canvas, 4, 16, 29, 61, STONE)
    if canvas.look % 3:
        roof(canvas, canvas.taper(1, 1, 31, 24, 14), colour)
    else:
        canvas.solid(canvas.box(4, 8, 29, 16), STONE - 1, snow=3)
        flag(canvas, 15, 2, colour)
        battlements(canvas, 2, 13, 30)
    window(canvas, 16, 28)
    canvas.edged(canvas.box(3, 40, 30, 42), STONE + 1, snow=1)
    canvas.edged(canvas.arch(9, 47, 11, 53), INK)
    door(canvas, door_x(canvas) - 3, 61)
    _finish(canvas)


def church(canvas: Canvas) -> None:
    colour = canvas.pick((SLATE, RED, TEAL))
    wall(canvas, 3, 42, 45, 61, STONE)
    roof(canvas, canvas.taper(1, 26, 47, 43, 5), colour)
    wall(canvas, 15, 20, 33, 61, PLASTER)
    roof(canvas, canvas.taper(13, 7, 35, 22, 10), colour)
    canvas.stencil(21, 1, "..gg.. gggggg gggggg ..gg.. ..gg.. ..gg..", {"g": GOLD})
    canvas.edged(canvas.arch(20, 25, 28, 34), INK)
    canvas.stencil(21, 27, "..gg.. .Gggg. .Gggg. .Gggg. gggggg ..G...", {"g": GOLD, "G": GOLD + 2})
    for pane in (canvas.arch(7, 47, 11, 57), canvas.arch(37, 47, 41, 57), canvas.oval(21, 37, 27, 43)):
        canvas.edged(pane, BLUE)
        canvas.fill(pane & (canvas.y % 4 == 0) & (canvas.x % 4 % 3 == 0), GOLD)
    door(canvas, 24, 61, half=5, high=15, colour=RED - 1)
    _finish(canvas)


def castle(canvas: Canvas) -> None:
    colour = canvas.pick((BLUE, RED, PURPLE))
    canvas.solid(canvas.box(10, 24, 70, 40), brickwork(canvas, STONE - 1), snow=3)
    wall(canvas, 25, 16, 55, 40, STONE)
    roof(canvas, canvas.taper(23, 6, 57, 19, 9), colour)
    flag(canvas, 39, 1, GOLD)
    for x in (33, 46):
        window(canvas, x, 23)
    wall(canvas, 14, 38, 66, 61, STONE)
    battlements(canvas, 14, 34, 66)
    for x in (3, 63):
        wall(canvas, x, 24, x + 14, 61, STONE)
        battlements(canvas, x - 1, 19, x + 15)
        for y in (31, 46):
            canvas.edged(canvas.arch(x + 6, y, x + 8, y + 6), INK)
    for x in (22, 53):
        canvas.stencil(x, 42, "ccccc ccccc ccgcc cgggc ccgcc ccccc ccccc cc.cc c...c", {"c": colour, "g": GOLD})
    gate = canvas.arch(33, 45, 47, 61)
    canvas.edged(gate, WOOD)
    canvas.fill(gate & ((canvas.x % 3 == 0) | (canvas.y % 4 == 0)), IRON)
    _finish(canvas)


def _finish(canvas: Canvas) -> None:
    canvas.outline()
    canvas.shadow(canvas.box(5, canvas.height * 3 // 5, canvas.width, canvas.height))
