"""Draws a village from cached sprites, and checks that everything counted is visible."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from lorelake_core.maps.outputs.marks import marked_png
from lorelake_core.maps.villages.art import buildings, people, plants, props
from lorelake_core.maps.villages.art.buildings import brickwork, door_x
from lorelake_core.maps.villages.art.canvas import TILE, Canvas, Mask, Pixels, shifted
from lorelake_core.maps.villages.art.ground import draw_ground
from lorelake_core.maps.villages.art.palette import DARKEST, IRON, PLANK, SHADOW, STONE, WOOD, palette
from lorelake_core.maps.villages.model import TILE_PX, Box, Entity, Village

Painter = Callable[[Canvas], None]

# Each variant's painter, and how many looks it has.
_PAINTERS: dict[str, tuple[Painter, int]] = {
    **{trade: (partial(people.person, trade=trade), 21) for trade in people.TRADES},
    **dict.fromkeys(("cottage", "house", "farmhouse"), (buildings.house, 14)),
    **dict.fromkeys(("across", "down"), (props.bridge, 1)),
    **{
        painter.__name__: (painter, looks)
        for looks, painters in {
            8: (plants.flowers,),
            7: (buildings.shop, buildings.inn),
            6: (buildings.tower,),
            4: (props.market_stall,),
            3: (
                buildings.church, buildings.castle, props.well, props.windmill, props.gazebo,
                plants.oak, plants.bush, plants.crops,
            ),
            2: (
                props.pond, plants.fruit, plants.poplar, people.scarecrow, people.sheep, props.headstone,
                props.rock, props.cart,
            ),
            1: (
                props.fountain, plants.pine, plants.birch, plants.dead_tree, plants.stump, people.statue,
                props.lamp_post, props.cross, props.signpost, props.barrel, props.crate, props.haystack,
                props.bench, props.woodpile,
            ),
        }.items()
        for painter in painters
    },
}  # fmt: skip

RENDERER_VERSION = 1  # raise it whenever the same village would look different
_SCALE = TILE_PX // TILE
_IN_SHADOW = DARKEST + 1


class Sprite(NamedTuple):
    pixels: Pixels
    body: Mask
    shadow: Mask

    @classmethod
    def of(cls, canvas: Canvas) -> "Sprite":
        return cls(canvas.pixels, canvas.pixels > SHADOW, canvas.pixels == SHADOW)


def sprite_of(entity: Entity, is_snowy: bool) -> Sprite:
    x0, y0, x1, y1 = entity.footprint
    return _drawn(entity.variant, x1 - x0, y1 - y0, entity.look % _PAINTERS[entity.variant][1], is_snowy)


@cache
def _drawn(variant: str, columns: int, rows: int, look: int, is_snowy: bool) -> Sprite:
    canvas = Canvas(columns, rows, look, is_snowy)
    _PAINTERS[variant][0](canvas)
    return Sprite.of(canvas)


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes
    renderer: dict[str, str | int]
    hidden_ids: tuple[str, ...]  # the ids of counted entities that are not wholly visible


def draw_village(village: Village, counted: Sequence[Entity]) -> Picture:
    is_snowy = village.season == "winter"
    pixels = draw_ground(village)
    for territory in village.territories:
        x0, y0, x1, y1 = territory.bounds
        _stamp(pixels, fence(territory.kind, x1 - x0, y1 - y0, is_snowy), territory.bounds)
    for entity in village.entities:
        _stamp(pixels, sprite_of(entity, is_snowy), entity.footprint)

    finished = pixels.repeat(_SCALE, axis=1).repeat(_SCALE, axis=0)
    image = Image.fromarray(finished)
    image.putpalette(palette(village.season))
    renderer: dict[str, str | int] = {
        "name": "lorelake-pixel-village",
        "version": RENDERER_VERSION,
        "palette": village.season,
        "sprite_tile_px": TILE,
        "scale": _SCALE,
    }
    hidden = (entity for entity in counted if not _is_visible(finished, sprite_of(entity, is_snowy), entity.footprint))
    return Picture(marked_png(image, compress_level=2), renderer, tuple(entity.entity_id for entity in hidden))


def _stamp(pixels: Pixels, sprite: Sprite, box: Box) -> None:
    x0, y0, x1, y1 = box.in_pixels(TILE)
    place = pixels[y0:y1, x0:x1]
    place[sprite.shadow] = _IN_SHADOW[place[sprite.shadow]]
    np.copyto(place, sprite.pixels, where=sprite.body)


def _is_visible(finished: Pixels, sprite: Sprite, box: Box) -> bool:
    """Whether every pixel of the sprite is where the annotation will say it is."""
    x0, y0, x1, y1 = box.in_pixels()
    seen = finished[y0:y1:_SCALE, x0:x1:_SCALE]
    return seen.shape == sprite.body.shape and not ((seen != sprite.pixels) & sprite.body).any()


@cache
def fence(kind: str, columns: int, rows: int, is_snowy: bool) -> Sprite:
    """Draw the fence round a territory: wooden rails for an orchard, iron bars on a low wall for a cemetery."""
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
    bottom = canvas.height - 4
    walls = canvas.box(6, 9, 10, bottom) | canvas.box(canvas.width - 10, 9, canvas.width - 6, bottom)
    for x0, x1, foot in runs:
        walls |= canvas.box(x0 - 2, foot - 3, x1 + 2, foot + 1)
    canvas.solid(walls, brickwork(canvas, STONE))
    canvas.outline()
    # No pillars, which would pass for headstones.
    for x0, x1, foot in runs:
        canvas.fill(canvas.box(x0, foot - 11, x1, foot - 2) & ((canvas.x % 3 == 0) | (canvas.y == foot - 9)), IRON - 1)
    for x in (7, canvas.width - 9):
        canvas.fill(canvas.box(x, 3, x + 2, canvas.height - 7) & ((canvas.x == x) | (canvas.y % 4 == 0)), IRON - 1)
