"""Drafts a catalog from a map's colours."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ImageColor

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.catalog import OBJECT, TERRAIN, parse_catalog
from lorelake_core.maps.scenes.extract import measure_map
from lorelake_core.maps.scenes.images import MAX_MEGAPIXELS, load_map
from lorelake_core.maps.scenes.main_colours import main_colours
from lorelake_core.maps.scenes.model import Instance, SceneClass
from lorelake_core.maps.scenes.world import DEFAULT_WORLD_SIZE
from lorelake_core.text.display import display_name

# A class counts as ground if it covers this much of the map, or if one patch covers or spans these shares of it.
_GROUND_COVERAGE_PCT = 40
_GROUND_PATCH_SHARE = 0.01
_GROUND_SPAN_SHARE = 0.3

_COLOUR_NAMES = (
    "black white gray silver red maroon brown sienna orange gold yellow khaki tan beige olive lime green darkgreen "
    "lightgreen seagreen teal turquoise cyan skyblue steelblue blue navy indigo purple violet magenta hotpink pink "
    "salmon crimson"
)


def draft_catalog(image: Path, max_megapixels: float = MAX_MEGAPIXELS) -> dict[str, Any]:
    """Draft a catalog with a class for each colour, commonest first. Intents are guessed from the shapes."""
    colours = main_colours(load_map(image, max_megapixels))
    if not colours:
        raise InputError(f"{display_name(image)} has no patch of flat colour. Check that it is a semantic map.")
    as_objects = [{"name": colour, "hex": colour, "intent_type": OBJECT} for colour in colours]
    scene = measure_map(image, parse_catalog({"classes": as_objects}), None, DEFAULT_WORLD_SIZE, max_megapixels).scene
    ground = {patch.class_name for patch in scene.instances if _is_wide(patch, scene.width_px, scene.height_px)}
    rows = sorted(scene.classes, key=lambda row: -row.area_px)
    names = _names([row.class_name for row in rows])
    classes = [_entry(name, row, row.class_name in ground) for name, row in zip(names, rows, strict=True)]
    return {"image_size": [scene.width_px, scene.height_px], "classes": classes}


def _is_wide(patch: Instance, width: int, height: int) -> bool:
    span = max((patch.x1 - patch.x0) / width, (patch.y1 - patch.y0) / height)
    return patch.area_px >= _GROUND_PATCH_SHARE * width * height or span >= _GROUND_SPAN_SHARE


def _entry(name: str, row: SceneClass, has_wide_patch: bool) -> dict[str, Any]:
    is_ground = has_wide_patch or row.coverage_pct >= _GROUND_COVERAGE_PCT or not row.instance_count
    patches = f"{row.instance_count} patch" + ("" if row.instance_count == 1 else "es")
    return {
        "name": name,
        "hex": row.hex,
        "intent_type": TERRAIN if is_ground else OBJECT,
        "description": f"{row.coverage_pct:.3g}% of the map, in {patches}",
    }


def _names(colours: list[str]) -> list[str]:
    known = _COLOUR_NAMES.split()
    known_rgb = np.array([ImageColor.getrgb(name) for name in known])
    uses: Counter[str] = Counter()
    names = []
    for colour in colours:
        name = known[int(np.square(known_rgb - ImageColor.getrgb(colour)).sum(axis=1).argmin())]
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name}_{uses[name]}")
    return names
