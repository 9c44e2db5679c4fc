"""Paints wells, ponds and other landmarks, and the lamp posts, graves and small things that furnish a village."""

from lorelake_core.maps.villages.art import palette as pal
from lorelake_core.maps.villages.art.buildings import awning, brickwork, door, roof
from lorelake_core.maps.villages.art.canvas import Canvas, Mask, grown, shifted


def well(canvas: Canvas) -> None:
    canvas.solid(canvas.oval(5, 21, 27, 31) | canvas.box(5, 21, 27, 26), brickwork(canvas, pal.STONE, 5, 3))
    canvas.edged(canvas.oval(5, 16, 27, 26), pal.STONE + 1)
    canvas.fill(canvas.oval(8, 18, 24, 24), pal.INK)
    canvas.fill(canvas.oval(10, 21, 22, 24), pal.WATER - 1)
    for x in (5, 25):
        canvas.solid(canvas.box(x, 8, x + 2, 22), pal.WOOD)
    canvas.rect(7, 11, 30, 12, pal.WOOD + 1)
    canvas.rect(29, 11, 30, 15, pal.WOOD + 1)
    roof(canvas, canvas.taper(3, 1, 29, 9, 5), canvas.pick((pal.RED, pal.WOOD, pal.SLATE)))
    bucket = "..rr.. ..rr.. .i..i. iiiiii iPppwi iPppwi .iiii."
    colours = {"r": pal.PLASTER, "i": pal.WOOD - 2, "P": pal.PLANK + 2, "p": pal.PLANK + 1, "w": pal.PLANK}
    canvas.stencil(13, 12, bucket, colours)
    canvas.stand(3, 8)


def fountain(canvas: Canvas) -> None:
    canvas.solid(canvas.oval(1, 17, 31, 31), pal.STONE)
    canvas.solid(canvas.oval(1, 14, 31, 28), pal.PLASTER + 1)
    pool = canvas.oval(4, 16, 28, 26)
    canvas.fill(pool, pal.WATER + 1 + canvas.specks(9))
    canvas.fill(pool & ~shifted(pool, 0, 1), pal.WATER - 1)
    canvas.edged(canvas.taper(13, 12, 19, 22, 1), pal.PLASTER)
    canvas.edged(canvas.oval(9, 9, 23, 15), pal.PLASTER + 1)
    canvas.fill(canvas.oval(11, 10, 21, 13), pal.WATER + 1)
    canvas.stand(1, 8)
    jet = canvas.line(15, 11, 15, 3, 13, 1, 10, 2, 8, 5, 6, 11, 6, 19)
    jets = jet | jet[:, ::-1]
    canvas.fill(shifted(jets, 1, 0) | shifted(jets, 0, 1), pal.WATER)
    canvas.fill(jets, pal.GLASS + 2 - (canvas.y % 3 == 0))


def pond(canvas: Canvas) -> None:
    right = canvas.width
    water = canvas.oval(3, 5, right - 8, 24) | canvas.oval(9, 10, right - 3, 29)
    if canvas.look % 2:
        water = water[:, ::-1]
    canvas.fill(grown(grown(water)), pal.BANK + 1)
    canvas.fill(grown(water), pal.BANK - 1)
    canvas.fill(water, pal.WATER + 1)
    canvas.fill(~grown(grown(~water)), pal.WATER)
    canvas.fill(water & ~shifted(water, 0, 1), pal.WATER - 2)
    middle = right // 2
    canvas.stencil(middle - 6, 12, "www.w . . . . . . . . ......ww.www", {"w": pal.WATER + 2})
    if not canvas.is_snowy:
        for x, y in ((middle + 1, 13), (middle - 7, 17)):
            canvas.stencil(x, y, "..pP. .gppg ggg.. .gggg", {"g": pal.GREEN + 1, "p": pal.PINK, "P": pal.PINK + 2})
    for x, y in ((3, 16), (right - 9, 5)):
        reeds = "..b.. b.b.. b.g.b g.g.b g.g.g .ggg. .ggg."
        canvas.stencil(x, y, reeds, {"b": pal.WOOD - 1, "g": pal.GREEN - 1})


def windmill(canvas: Canvas) -> None:
    canvas.solid(canvas.taper(11, 20, 37, 61, 6), brickwork(canvas, canvas.pick((pal.PLASTER, pal.STONE + 1)), 6, 5))
    roof(canvas, canvas.taper(14, 10, 34, 24, 7), canvas.pick((pal.WOOD, pal.RED, pal.SLATE)))
    door(canvas, 24, 61, high=10)
    sail, spar = canvas.line(27, 15, 38, 4, width=7), canvas.line(24, 22, 42, 4)
    sail = shifted(sail, 0, 1)
    for _ in range(4):
        canvas.edged(sail, pal.PLASTER + 2)
        canvas.fill(sail & (((canvas.x - canvas.y) % 5 == 0) | ((canvas.x + canvas.y) % 5 == 0)), pal.PLANK)
        canvas.fill(spar | shifted(spar, 0, 1), pal.WOOD)
        for part in (sail, spar):
            part[:48] = part[:48].T[:, ::-1].copy()
    canvas.edged(canvas.oval(21, 21, 27, 27), pal.WOOD + 1)
    canvas.stand(7, 8)


def gazebo(canvas: Canvas) -> None:
    canvas.solid(canvas.oval(2, 22, 30, 31), pal.PLANK + 1 - (canvas.y % 2))
    for x, foot in ((4, 26), (10, 29), (20, 29), (26, 26)):
        canvas.edged(canvas.box(x, 11, x + 2, foot), pal.SNOW + 1)
    roof(canvas, canvas.oval(3, 3, 29, 21) & (canvas.y < 12), canvas.pick((pal.TEAL, pal.PINK, pal.PURPLE)))
    canvas.rect(15, 1, 17, 3, pal.GOLD)
    canvas.stand(1, 7)


def market_stall(canvas: Canvas) -> None:
    for x in (4, 26):
        canvas.solid(canvas.box(x, 10, x + 2, 30), pal.WOOD)
    canvas.edged(canvas.box(3, 23, 29, 28), pal.PLANK - (canvas.x % 5 == 0))
    for x, colour in ((7, pal.RED), (13, pal.GREEN + 1), (19, pal.ORANGE)):
        canvas.stencil(x, 20, "..Cc.. .CccC. CcCccd", {"C": colour + 1, "c": colour, "d": colour - 1})
    awning(canvas, canvas.taper(1, 3, 31, 12, 3), canvas.pick((pal.RED, pal.BLUE, pal.ORANGE, pal.PURPLE)))
    canvas.stand(1, 6)


def lamp_post(canvas: Canvas) -> None:
    canvas.solid(canvas.box(7, 12, 9, 29) | canvas.taper(5, 26, 11, 30, 1) | canvas.box(5, 12, 11, 14), pal.IRON)
    colours = {"i": pal.IRON, "g": pal.GOLD, "G": pal.GOLD + 2}
    canvas.stencil(4, 6, "iggggggi igGGGGgi igGGGGgi igGGGGgi .igGGgi. .iggggi.", colours)
    canvas.solid(canvas.taper(3, 2, 13, 6, 4), pal.IRON, snow=1)
    canvas.stand(3, 4)


def headstone(canvas: Canvas) -> None:
    _grave(canvas, canvas.arch(3, 2, 13, 13))
    carving = canvas.pick(("..ii.. iiiiii ..ii.. ..ii.. ..ii..", ". iiiiii . iii.ii . iiiii"))
    canvas.stencil(5, 5, carving, {"i": pal.IRON + 1})


def cross(canvas: Canvas) -> None:
    _grave(canvas, canvas.box(6, 1, 9, 13) | canvas.box(2, 4, 13, 7))


def signpost(canvas: Canvas) -> None:
    canvas.solid(canvas.box(7, 2, 9, 14), pal.WOOD)
    arrow = "PPPPPPPPPP. ppwwpwwwppp pppppppppp."
    canvas.stencil(3, 4, arrow, {"P": pal.PLANK + 2, "p": pal.PLANK + 1, "w": pal.WOOD - 1})
    canvas.stand(4, 3)


def barrel(canvas: Canvas) -> None:
    body = canvas.oval(3, 1, 13, 17) & canvas.box(0, 4, 16, 14)
    canvas.solid(body, pal.WOOD + 1 - (canvas.x % 3 == 0))
    canvas.fill(body & ((canvas.y == 7) | (canvas.y == 11)), pal.IRON + 1)
    canvas.solid(canvas.oval(4, 2, 12, 6), pal.PLANK, snow=2)
    canvas.stand(2)


def crate(canvas: Canvas) -> None:
    canvas.solid(canvas.box(3, 6, 13, 14), pal.PLANK)
    canvas.rect(4, 7, 12, 13, pal.WOOD)
    canvas.fill(canvas.line(4, 12, 11, 7) | canvas.line(4, 7, 11, 12), pal.PLANK + 1)
    canvas.solid(canvas.box(3, 3, 13, 6), pal.PLANK + 1, snow=2)
    canvas.stand()


def rock(canvas: Canvas) -> None:
    canvas.solid(canvas.oval(2, 7, 12, 15) & (canvas.y < 14), pal.STONE - (canvas.x + canvas.y > 18), snow=2)
    canvas.edged(canvas.oval(*canvas.pick(((9, 10, 15, 14), (1, 11, 6, 14)))), pal.STONE, snow=1)
    canvas.stand()


def haystack(canvas: Canvas) -> None:
    stack = canvas.arch(2, 4, 14, 14)
    canvas.solid(stack, pal.STRAW + canvas.specks(4) - (canvas.x > 10), snow=2)
    canvas.fill(stack & (canvas.y == 10), pal.ORANGE - 1)
    canvas.stand()


def bench(canvas: Canvas) -> None:
    for x in (6, 24):
        canvas.rect(x, 3, x + 2, 14, pal.IRON)
    canvas.solid(canvas.box(4, 3, 28, 6), pal.PLANK, snow=1)
    canvas.solid(canvas.box(3, 8, 29, 11), pal.PLANK, snow=1)
    canvas.stand(2)


def cart(canvas: Canvas) -> None:
    canvas.fill(canvas.line(22, 8, 30, 11), pal.WOOD + 1)
    canvas.solid(canvas.oval(4, 1, 22, 9), canvas.pick((pal.STRAW, pal.ORANGE)) + canvas.specks(3), snow=2)
    canvas.edged(canvas.box(2, 5, 24, 11), pal.PLANK - (canvas.y % 3 == 1))
    canvas.edged(canvas.oval(9, 7, 17, 15), pal.WOOD)
    canvas.stencil(10, 8, "..pp.. .ippi. pppppp pppppp .ippi. ..pp..", {"p": pal.PLANK + 1, "i": pal.WOOD - 2})
    canvas.stand(2, 4)


def woodpile(canvas: Canvas) -> None:
    for y, starts in ((3, (7, 13, 19)), (8, (4, 10, 16, 22))):
        for x in starts:
            canvas.edged(canvas.oval(x, y, x + 6, y + 6), pal.PLANK + 1, snow=int(y == 3))
            canvas.rect(x + 2, y + 2, x + 4, y + 4, pal.PLANK - 1)
    canvas.stand(2)


def bridge(canvas: Canvas) -> None:
    if canvas.width > canvas.height:
        canvas.solid(canvas.box(0, 3, canvas.width, 14), pal.PLANK + 1 - (canvas.x % 4 == 3) * 2)
        for y in (1, 12):
            canvas.edged(canvas.box(0, y, canvas.width, y + 2), pal.WOOD + 1, snow=1)
            canvas.fill(canvas.box(0, y - 1, canvas.width, y + 3) & (canvas.x % 15 < 2), pal.WOOD - 1)
    else:
        canvas.solid(canvas.box(2, 0, 14, canvas.height), pal.PLANK + 1 - (canvas.y % 4 == 3) * 2)
        for x in (1, 13):
            canvas.edged(canvas.box(x, 0, x + 2, canvas.height), pal.WOOD + 1, snow=1)
            canvas.fill(canvas.box(x - 1, 0, x + 3, canvas.height) & (canvas.y % 15 < 2), pal.WOOD - 1)
    canvas.outline()
    canvas.shadow(canvas.box(0, 0, canvas.width, canvas.height))


def _grave(canvas: Canvas, stone: Mask) -> None:
    canvas.solid(canvas.oval(2, 11, 14, 15), pal.SOIL, snow=1)
    canvas.edged(stone, pal.STONE + 1, snow=1)
    canvas.stand()
