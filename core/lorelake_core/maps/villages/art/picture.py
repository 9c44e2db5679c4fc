"""Draws a village from cached sprites, and checks that everything counted is visible."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from lorelake_core.maps.outputs.marks import marked_png
from lorelake_core.maps.villages.art.canvas import TILE, Pixels
from lorelake_core.maps.villages.art.fences import fence
from lorelake_core.maps.villages.art.ground import draw_ground
from lorelake_core.maps.villages.art.palette import DARKEST, palette
from lorelake_core.maps.villages.art.sprites import Sprite, sprite_of
from lorelake_core.maps.villages.model import TILE_PX, Box, Entity, Village

RENDERER_VERSION = 1  # raise it whenever the same village would look different
_SCALE = TILE_PX // TILE
_IN_SHADOW = DARKEST + 1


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

    finished = _enlarged(pixels)
    image = Image.fromarray(finished)
    image.putpalette(palette(village.season))
    renderer: dict[str, str | int] = {
        "name": "lorelake-pixel-village",
        "version": RENDERER_VERSION,
        "palette": village.season,
        "sprite_tile_px": TILE,
        "scale": _SCALE,
    }
    hidden = (entity for entity in counted if not _shows(finished, sprite_of(entity, is_snowy), entity.footprint))
    return Picture(marked_png(image, compress_level=2), renderer, tuple(entity.entity_id for entity in hidden))


def _stamp(pixels: Pixels, sprite: Sprite, box: Box) -> None:
    x0, y0, x1, y1 = box.in_pixels(TILE)
    place = pixels[y0:y1, x0:x1]
    place[sprite.shadow] = _IN_SHADOW[place[sprite.shadow]]
    np.copyto(place, sprite.pixels, where=sprite.body)


def _enlarged(pixels: Pixels) -> Pixels:
    wide = np.empty((pixels.shape[0], pixels.shape[1] * _SCALE), np.uint8)
    for step in range(_SCALE):
        wide[:, step::_SCALE] = pixels
    return wide.repeat(_SCALE, axis=0)


def _shows(finished: Pixels, sprite: Sprite, box: Box) -> bool:
    """Whether every pixel of the sprite is where the annotation will say it is."""
    x0, y0, x1, y1 = box.in_pixels()
    seen = finished[y0:y1:_SCALE, x0:x1:_SCALE]
    return seen.shape == sprite.body.shape and not ((seen != sprite.pixels) & sprite.body).any()
