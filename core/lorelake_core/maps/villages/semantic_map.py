"""A village as a semantic map, from whose pixels alone every question can be answered again."""

import io

import numpy as np
from PIL import Image

from lorelake_core.maps.scenes.catalog import OBJECT, TERRAIN
from lorelake_core.maps.villages.kinds import GROUNDS, KINDS
from lorelake_core.maps.villages.model import Village
from lorelake_core.saving.json_text import json_text

MAP_TILE_PX = 16
# Ground left showing round each object. It keeps neighbours apart, and tells what the object stands on.
MARGIN_PX = 2

_ROLES = {"river": "river", "path": "path", "orchard": "territory", "cemetery": "territory"}
_COLOURS = GROUNDS | {name: kind.hex for name, kind in KINDS.items()}
_LABELS = {name: label for label, name in enumerate(_COLOURS)}
_PALETTE = b"".join(bytes.fromhex(colour[1:]) for colour in _COLOURS.values())


def catalog_text() -> str:
    classes = [
        {"name": name, "hex": colour, "intent_type": TERRAIN if name in GROUNDS else OBJECT}
        | ({"role": _ROLES[name]} if name in _ROLES else {})
        for name, colour in _COLOURS.items()
    ]
    return json_text({"classes": classes})


def map_png(village: Village) -> bytes:
    ground = np.full((village.rows, village.columns), _LABELS["grass"], np.uint8)
    for name, tiles in (("path", village.paths), ("river", village.river.tiles)):
        for x, y in tiles:
            ground[y, x] = _LABELS[name]
    covers = [(each.kind, each.bounds) for each in village.territories]
    covers += [("path", each.footprint) for each in village.entities if each.kind == "bridge"]
    for name, (x0, y0, x1, y1) in covers:
        ground[y0:y1, x0:x1] = _LABELS[name]
    labels = ground.repeat(MAP_TILE_PX, axis=1).repeat(MAP_TILE_PX, axis=0)
    for entity in village.entities:
        x0, y0, x1, y1 = entity.footprint.in_pixels(MAP_TILE_PX, MARGIN_PX)
        labels[y0:y1, x0:x1] = _LABELS[entity.kind]
    image, file = Image.fromarray(labels), io.BytesIO()
    image.putpalette(_PALETTE)
    image.save(file, "PNG")
    return file.getvalue()
