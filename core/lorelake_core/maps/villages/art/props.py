"""Lamp posts, grave markers and the small things that furnish a village."""

from lorelake_core.maps.villages.art.canvas import Canvas, Mask
from lorelake_core.maps.villages.art.palette import GOLD, IRON, ORANGE, PLANK, SOIL, STONE, STRAW, WOOD


def lamp_post(canvas: Canvas) -> None:
    canvas.solid(canvas.box(7, 12, 9, 29) | canvas.taper(5, 26, 11, 30, 1) | canvas.box(5, 12, 11, 14), IRON)
    canvas.stencil(4, 6, "iggggggi igGGGGgi igGGGGgi igGGGGgi .igGGgi. .iggggi.", {"i": IRON, "g": GOLD, "G": GOLD + 2})
    canvas.solid(canvas.taper(3, 2, 13, 6, 4), IRON, snow=1)
    canvas.stand(3, 4)


def headstone(canvas: Canvas) -> None:
    _grave(canvas, canvas.arch(3, 2, 13, 13))
    carving = canvas.pick(("..ii.. iiiiii ..ii.. ..ii.. ..ii..", ". iiiiii . iii.ii . iiiii"))
    canvas.stencil(5, 5, carving, {"i": IRON + 1})


def cross(canvas: Canvas) -> None:
    _grave(canvas, canvas.box(6, 1, 9, 13) | canvas.box(2, 4, 13, 7))


def signpost(canvas: Canvas) -> None:
    canvas.solid(canvas.box(7, 2, 9, 14), WOOD)
    arrow = "PPPPPPPPPP. ppwwpwwwppp pppppppppp."
    canvas.stencil(3, 4, arrow, {"P": PLANK + 2, "p": PLANK + 1, "w": WOOD - 1})
    canvas.stand(4, 3)


def barrel(canvas: Canvas) -> None:
    body = canvas.oval(3, 1, 13, 17) & canvas.box(0, 4, 16, 14)
    canvas.solid(body, WOOD + 1 - (canvas.x % 3 == 0))
    canvas.fill(body & ((canvas.y == 7) | (canvas.y == 11)), IRON + 1)
    canvas.solid(canvas.oval(4, 2, 12, 6), PLANK, snow=2)
    canvas.stand(2)


def crate(canvas: Canvas) -> None:
    canvas.solid(canvas.box(3, 6, 13, 14), PLANK)
    canvas.rect(4, 7, 12, 13, WOOD)
    canvas.fill(canvas.line(4, 12, 11, 7) | canvas.line(4, 7, 11, 12), PLANK + 1)
    canvas.solid(canvas.box(3, 3, 13, 6), PLANK + 1, snow=2)
    canvas.stand()


def rock(canvas: Canvas) -> None:
    canvas.solid(canvas.oval(2, 7, 12, 15) & (canvas.y < 14), STONE - (canvas.x + canvas.y > 18), snow=2)
    canvas.edged(canvas.oval(*canvas.pick(((9, 10, 15, 14), (1, 11, 6, 14)))), STONE, snow=1)
    canvas.stand()


def haystack(canvas: Canvas) -> None:
    stack = canvas.arch(2, 4, 14, 14)
    canvas.solid(stack, STRAW + canvas.specks(4) - (canvas.x > 10), snow=2)
    canvas.fill(stack & (canvas.y == 10), ORANGE - 1)
    canvas.stand()


def bench(canvas: Canvas) -> None:
    for x in (6, 24):
        canvas.rect(x, 3, x + 2, 14, IRON)
    canvas.solid(canvas.box(4, 3, 28, 6), PLANK, snow=1)
    canvas.solid(canvas.box(3, 8, 29, 11), PLANK, snow=1)
    canvas.stand(2)


def cart(canvas: Canvas) -> None:
    canvas.fill(canvas.line(22, 8, 30, 11), WOOD + 1)
    canvas.solid(canvas.oval(4, 1, 22, 9), canvas.pick((STRAW, ORANGE)) + canvas.specks(3), snow=2)
    canvas.edged(canvas.box(2, 5, 24, 11), PLANK - (canvas.y % 3 == 1))
    canvas.edged(canvas.oval(9, 7, 17, 15), WOOD)
    canvas.stencil(10, 8, "..pp.. .ippi. pppppp pppppp .ippi. ..pp..", {"p": PLANK + 1, "i": WOOD - 2})
    canvas.stand(2, 4)


def woodpile(canvas: Canvas) -> None:
    for y, starts in ((3, (7, 13, 19)), (8, (4, 10, 16, 22))):
        for x in starts:
            canvas.edged(canvas.oval(x, y, x + 6, y + 6), PLANK + 1, snow=int(y == 3))
            canvas.rect(x + 2, y + 2, x + 4, y + 4, PLANK - 1)
    canvas.stand(2)


def bridge(canvas: Canvas) -> None:
    if canvas.width > canvas.height:
        canvas.solid(canvas.box(0, 3, canvas.width, 14), PLANK + 1 - (canvas.x % 4 == 3) * 2)
        for y in (1, 12):
            canvas.edged(canvas.box(0, y, canvas.width, y + 2), WOOD + 1, snow=1)
            canvas.fill(canvas.box(0, y - 1, canvas.width, y + 3) & (canvas.x % 15 < 2), WOOD - 1)
    else:
        canvas.solid(canvas.box(2, 0, 14, canvas.height), PLANK + 1 - (canvas.y % 4 == 3) * 2)
        for x in (1, 13):
            canvas.edged(canvas.box(x, 0, x + 2, canvas.height), WOOD + 1, snow=1)
            canvas.fill(canvas.box(x - 1, 0, x + 3, canvas.height) & (canvas.y % 15 < 2), WOOD - 1)
    canvas.outline()
    canvas.shadow(canvas.box(0, 0, canvas.width, canvas.height))


def _grave(canvas: Canvas, stone: Mask) -> None:
    canvas.solid(canvas.oval(2, 11, 14, 15), SOIL, snow=1)
    canvas.edged(stone, STONE + 1, snow=1)
    canvas.stand()
