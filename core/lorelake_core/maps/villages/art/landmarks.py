"""Wells and ponds, and the larger things that might be taken for them or for buildings."""

from lorelake_core.maps.villages.art.canvas import Canvas, grown, shifted
from lorelake_core.maps.villages.art.masonry import awning, brickwork, door, roof
from lorelake_core.maps.villages.art.palette import (
    BANK,
    BLUE,
    GLASS,
    GOLD,
    GREEN,
    INK,
    ORANGE,
    PINK,
    PLANK,
    PLASTER,
    PURPLE,
    RED,
    SLATE,
    SNOW,
    STONE,
    TEAL,
    WATER,
    WOOD,
)


def well(canvas: Canvas) -> None:
    canvas.solid(canvas.oval(5, 21, 27, 31) | canvas.box(5, 21, 27, 26), brickwork(canvas, STONE, 5, 3))
    canvas.edged(canvas.oval(5, 16, 27, 26), STONE + 1)
    canvas.fill(canvas.oval(8, 18, 24, 24), INK)
    canvas.fill(canvas.oval(10, 21, 22, 24), WATER - 1)
    for x in (5, 25):
        canvas.solid(canvas.box(x, 8, x + 2, 22), WOOD)
    canvas.rect(7, 11, 30, 12, WOOD + 1)
    canvas.rect(29, 11, 30, 15, WOOD + 1)
    roof(canvas, canvas.taper(3, 1, 29, 9, 5), canvas.pick((RED, WOOD, SLATE)))
    bucket = "..rr.. ..rr.. .i..i. iiiiii iPppwi iPppwi .iiii."
    canvas.stencil(13, 12, bucket, {"r": PLASTER, "i": WOOD - 2, "P": PLANK + 2, "p": PLANK + 1, "w": PLANK})
    canvas.stand(3, 8)


def fountain(canvas: Canvas) -> None:
    canvas.solid(canvas.oval(1, 17, 31, 31), STONE)
    canvas.solid(canvas.oval(1, 14, 31, 28), PLASTER + 1)
    pool = canvas.oval(4, 16, 28, 26)
    canvas.fill(pool, WATER + 1 + canvas.specks(9))
    canvas.fill(pool & ~shifted(pool, 0, 1), WATER - 1)
    canvas.edged(canvas.taper(13, 12, 19, 22, 1), PLASTER)
    canvas.edged(canvas.oval(9, 9, 23, 15), PLASTER + 1)
    canvas.fill(canvas.oval(11, 10, 21, 13), WATER + 1)
    canvas.stand(1, 8)
    jet = canvas.line(15, 11, 15, 3, 13, 1, 10, 2, 8, 5, 6, 11, 6, 19)
    jets = jet | jet[:, ::-1]
    canvas.fill(shifted(jets, 1, 0) | shifted(jets, 0, 1), WATER)
    canvas.fill(jets, GLASS + 2 - (canvas.y % 3 == 0))


def pond(canvas: Canvas) -> None:
    right = canvas.width
    water = canvas.oval(3, 5, right - 8, 24) | canvas.oval(9, 10, right - 3, 29)
    if canvas.look % 2:
        water = water[:, ::-1]
    canvas.fill(grown(grown(water)), BANK + 1)
    canvas.fill(grown(water), BANK - 1)
    canvas.fill(water, WATER + 1)
    canvas.fill(~grown(grown(~water)), WATER)
    canvas.fill(water & ~shifted(water, 0, 1), WATER - 2)
    middle = right // 2
    canvas.stencil(middle - 6, 12, "www.w . . . . . . . . ......ww.www", {"w": WATER + 2})
    if not canvas.is_snowy:
        for x, y in ((middle + 1, 13), (middle - 7, 17)):
            canvas.stencil(x, y, "..pP. .gppg ggg.. .gggg", {"g": GREEN + 1, "p": PINK, "P": PINK + 2})
    for x, y in ((3, 16), (right - 9, 5)):
        reeds = "..b.. b.b.. b.g.b g.g.b g.g.g .ggg. .ggg."
        canvas.stencil(x, y, reeds, {"b": WOOD - 1, "g": GREEN - 1})


def windmill(canvas: Canvas) -> None:
    canvas.solid(canvas.taper(11, 20, 37, 61, 6), brickwork(canvas, canvas.pick((PLASTER, STONE + 1)), 6, 5))
    roof(canvas, canvas.taper(14, 10, 34, 24, 7), canvas.pick((WOOD, RED, SLATE)))
    door(canvas, 24, 61, high=10)
    sail, spar = canvas.line(27, 15, 38, 4, width=7), canvas.line(24, 22, 42, 4)
    sail = shifted(sail, 0, 1)
    for _ in range(4):
        canvas.edged(sail, PLASTER + 2)
        canvas.fill(sail & (((canvas.x - canvas.y) % 5 == 0) | ((canvas.x + canvas.y) % 5 == 0)), PLANK)
        canvas.fill(spar | shifted(spar, 0, 1), WOOD)
        for part in (sail, spar):
            part[:48] = part[:48].T[:, ::-1].copy()
    canvas.edged(canvas.oval(21, 21, 27, 27), WOOD + 1)
    canvas.stand(7, 8)


def gazebo(canvas: Canvas) -> None:
    canvas.solid(canvas.oval(2, 22, 30, 31), PLANK + 1 - (canvas.y % 2))
    for x, foot in ((4, 26), (10, 29), (20, 29), (26, 26)):
        canvas.edged(canvas.box(x, 11, x + 2, foot), SNOW + 1)
    roof(canvas, canvas.oval(3, 3, 29, 21) & (canvas.y < 12), canvas.pick((TEAL, PINK, PURPLE)))
    canvas.rect(15, 1, 17, 3, GOLD)
    canvas.stand(1, 7)


def market_stall(canvas: Canvas) -> None:
    for x in (4, 26):
        canvas.solid(canvas.box(x, 10, x + 2, 30), WOOD)
    canvas.edged(canvas.box(3, 23, 29, 28), PLANK - (canvas.x % 5 == 0))
    for x, colour in ((7, RED), (13, GREEN + 1), (19, ORANGE)):
        canvas.stencil(x, 20, "..Cc.. .CccC. CcCccd", {"C": colour + 1, "c": colour, "d": colour - 1})
    awning(canvas, canvas.taper(1, 3, 31, 12, 3), canvas.pick((RED, BLUE, ORANGE, PURPLE)))
    canvas.stand(1, 6)
