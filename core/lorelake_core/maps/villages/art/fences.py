"""The fence round a territory: wooden rails for an orchard, iron bars on a low wall for a cemetery."""

from functools import cache

from lorelake_core.maps.villages.art.canvas import Canvas, shifted
from lorelake_core.maps.villages.art.masonry import courses, door_x
from lorelake_core.maps.villages.art.palette import IRON, PLANK, SHADOW, STONE, WOOD
from lorelake_core.maps.villages.art.sprites import Sprite


@cache
def fence(kind: str, columns: int, rows: int, is_snowy: bool) -> Sprite:
    canvas = Canvas(columns, rows, is_snowy=is_snowy)
    right, foot, gate = canvas.width - 8, canvas.height - 4, door_x(canvas)
    runs = ((8, right, 12), (8, gate - 8, foot), (gate + 8, right, foot))
    (_rails if kind == "orchard" else _bars)(canvas, runs)
    canvas.shadow(shifted(canvas.pixels > SHADOW, 1, 2))
    return Sprite.of(canvas)


def _rails(canvas: Canvas, runs: tuple[tuple[int, int, int], ...]) -> None:
    sides = (8, canvas.width - 8)
    for x in sides:
        canvas.rect(x - 1, 8, x + 1, canvas.height - 6, PLANK)
    for x0, x1, foot in runs:
        for y in (foot - 7, foot - 3):
            canvas.rect(x0, y, x1, y + 1, PLANK + 1)
    canvas.outline()
    posts = [(x, foot) for x0, x1, foot in runs for x in (*range(x0, x1 - 8, 16), x1)]
    posts += [(x, foot) for x in sides for foot in range(28, canvas.height - 4, 16)]
    colours = {"d": WOOD - 2, "P": PLANK + 2, "p": PLANK, "w": WOOD}
    for x, foot in posts:
        canvas.stencil(x - 2, foot - 9, ".dd. dPPd " + "dpwd " * 7 + ".dd.", colours)


def _bars(canvas: Canvas, runs: tuple[tuple[int, int, int], ...]) -> None:
    walls = canvas.box(6, 9, 10, canvas.height - 4) | canvas.box(
        canvas.width - 10, 9, canvas.width - 6, canvas.height - 4
    )
    for x0, x1, foot in runs:
        walls |= canvas.box(x0 - 2, foot - 3, x1 + 2, foot + 1)
    canvas.solid(walls, courses(canvas, STONE))
    canvas.outline()
    # No pillars, which would pass for headstones.
    for x0, x1, foot in runs:
        canvas.fill(canvas.box(x0, foot - 11, x1, foot - 2) & ((canvas.x % 3 == 0) | (canvas.y == foot - 9)), IRON - 1)
    for x in (7, canvas.width - 9):
        canvas.fill(canvas.box(x, 3, x + 2, canvas.height - 7) & ((canvas.x == x) | (canvas.y % 4 == 0)), IRON - 1)
