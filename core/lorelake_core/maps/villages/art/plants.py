"""Trees and other growing things. A living tree keeps its crown and trunk all year; only a dead one is bare."""

import numpy as np

from lorelake_core.maps.villages.art import palette as pal
from lorelake_core.maps.villages.art.canvas import Canvas, Mask, pixel_hash, shifted

Lobes = tuple[tuple[int, int, int, int], ...]

_ROUND: Lobes = ((3, 2, 13, 12), (1, 6, 9, 16), (7, 7, 15, 16), (1, 12, 10, 22), (6, 13, 15, 22))
_SLIM: Lobes = ((5, 1, 11, 10), (3, 5, 13, 16), (2, 11, 10, 22), (6, 12, 14, 23), (4, 17, 12, 25))
_AIRY: Lobes = ((4, 1, 12, 9), (1, 6, 10, 14), (7, 7, 15, 16), (2, 12, 12, 20))
_TWIGS = (
    (6, 18, 3, 15, 1, 10), (3, 15, 4, 11), (9, 20, 12, 17, 14, 17), (12, 17, 13, 14), (9, 13, 12, 9, 12, 4),
    (12, 9, 14, 8), (7, 10, 4, 6, 4, 3), (4, 6, 1, 5), (7, 17, 7, 8, 8, 4, 10, 1), (8, 4, 7, 2),
)  # fmt: skip
_CROPS = (
    (".CCc. CCCcc cCccd .ddd.", pal.GREEN + 1),
    ("C.C.C c.c.c cdcdc .d.d.", pal.STRAW + 1),
    ("..g.. CCcCc Ccdcd .cdd.", pal.ORANGE),
)
_FRUIT_SPOTS = (((8, 6), (3, 10), (11, 11), (7, 14), (3, 17), (10, 18)), ((5, 6), (10, 9), (4, 13), (11, 15), (6, 18)))


def oak(canvas: Canvas) -> None:
    _broadleaf(canvas, _ROUND, canvas.pick((pal.LEAF, pal.WARM_LEAF, pal.LEAF)))


def poplar(canvas: Canvas) -> None:
    _broadleaf(canvas, _SLIM, canvas.pick((pal.LEAF, pal.PALE_LEAF)))


def fruit(canvas: Canvas) -> None:
    _broadleaf(canvas, _ROUND, pal.FRUIT_LEAF)
    for x, y in canvas.pick(_FRUIT_SPOTS):
        canvas.stencil(x, y, "Ff ff", {"F": pal.FRUIT + 2, "f": pal.FRUIT})


def birch(canvas: Canvas) -> None:
    canvas.solid(canvas.box(6, 16, 9, 30), pal.PLASTER + 1)
    canvas.stencil(6, 22, "ii. ... ..i ... ... ii.", {"i": pal.INK + 1})
    _crown(canvas, _AIRY, pal.PALE_LEAF)
    canvas.stand()


def pine(canvas: Canvas) -> None:
    _trunk(canvas, pal.WOOD - 1)
    for margin, top, foot in ((1, 15, 26), (2, 8, 19), (3, 1, 12)):
        tier = canvas.taper(margin, top, 16 - margin, foot, 7 - margin)
        tier &= (canvas.y < foot - 1) | (canvas.x % 3 > 0)
        canvas.fill(shifted(tier, 0, 1) & (canvas.pixels > 0), pal.PINE - 2)
        canvas.solid(tier, pal.PINE - (canvas.x > 8) + (canvas.specks(6) & (canvas.x < 8)), snow=2)
    canvas.stand()


def dead_tree(canvas: Canvas) -> None:
    canvas.solid(canvas.taper(5, 17, 10, 30, 1) | canvas.box(4, 29, 12, 30), pal.DEADWOOD)
    canvas.rect(7, 23, 8, 26, pal.INK)
    canvas.stand(2)
    canvas.fill(canvas.line(7, 17, 8, 12, 7, 8, width=2), pal.DEADWOOD - 1)
    for twig in _TWIGS:
        canvas.fill(canvas.line(*twig), pal.DEADWOOD - 2)


def bush(canvas: Canvas) -> None:
    _crown(canvas, ((4, 6, 12, 13), (1, 8, 9, 14), (7, 8, 15, 14)), pal.GREEN)
    berries = {"b": canvas.pick((pal.RED + 1, pal.PINK + 1, pal.GOLD))}
    canvas.stencil(3, 8, "....b..... b.......b. .......... ..b...b...", berries)
    canvas.stand()


def stump(canvas: Canvas) -> None:
    canvas.solid(canvas.taper(3, 8, 13, 14, 1), pal.WOOD - (canvas.x % 3 == 0))
    canvas.fill(canvas.oval(4, 6, 12, 11), pal.SNOW if canvas.is_snowy else pal.PLANK + 2)
    canvas.rect(6, 8, 10, 9, pal.PLANK)
    canvas.stand(2)


def flowers(canvas: Canvas) -> None:
    petal = canvas.pick((pal.RED + 1, pal.PURPLE + 1, pal.PINK, pal.BLUE + 1))
    colours = {"p": petal, "c": pal.GOLD + 1, "s": pal.GREEN - 1}
    for x, y in canvas.pick((((2, 6), (7, 2), (11, 6), (6, 9)), ((2, 3), (10, 3), (6, 7))), every=4):
        canvas.stencil(x, y, ".p. pcp .p. .ss ss.", colours)


def crops(canvas: Canvas) -> None:
    right, foot = canvas.width - 2, canvas.height - 2
    bed = canvas.box(2, 3, right, foot)
    bed &= canvas.oval(-3, -1, canvas.width + 3, canvas.height + 2)
    canvas.fill(bed, pal.SOIL - canvas.specks(7).astype(np.int64))
    if canvas.is_snowy:
        canvas.fill(bed & canvas.specks(16), pal.SNOW)
    plant, colour = canvas.pick(_CROPS)
    for y in range(6, foot - 4, 8):
        for x in range(4, right - 5, 8):
            canvas.stencil(x + 1, y, plant, {"C": colour + 1, "c": colour, "d": colour - 1, "g": pal.GREEN})


def _broadleaf(canvas: Canvas, lobes: Lobes, leaf: int) -> None:
    _trunk(canvas, pal.WOOD)
    _crown(canvas, lobes, leaf)
    canvas.stand()


def _trunk(canvas: Canvas, bark: int) -> None:
    canvas.solid(canvas.box(6, 16, 10, 30) | canvas.box(5, 28, 11, 30), bark)


def _crown(canvas: Canvas, lobes: Lobes, leaf: int) -> None:
    dapple = pixel_hash(canvas.x // 2, canvas.y, canvas.look) % 3
    for number, (x0, y0, x1, y1) in reversed(list(enumerate(lobes))):
        lobe: Mask = canvas.oval(x0, y0, x1, y1)
        from_light = (canvas.x - x0) + 2 * (canvas.y - y0) + 2 * dapple
        span = x1 - x0 + 2 * (y1 - y0)
        canvas.fill(lobe, leaf + 1 - np.digitize(from_light, (span * 2 // 5, span * 7 // 10)))
        canvas.snow_on(lobe, 2 if number < 3 else 0)
