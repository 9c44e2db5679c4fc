"""Gives each pixel a class: its own colour's if the map is exact, and the likeliest if it is damaged."""

import numpy as np
from PIL import Image

from lorelake_core.maps.scenes.catalog import Catalog
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.colours import RGB_MASK, colour_runs, crop_rows, from_hex, is_transparent, strips
from lorelake_core.maps.scenes.model import Damage
from lorelake_core.maps.scenes.repair.restore import restore
from lorelake_core.maps.scenes.runs import Runs, merged_runs


def label_map(image: Image.Image, catalog: Catalog) -> tuple[ClassMap, Damage]:
    runs = _exact_runs(image, catalog.colours)
    if runs is None:
        return restore(image, catalog)
    names = tuple(entry.name for entry in catalog.classes if entry.hex)
    return ClassMap(*image.size, names, runs), Damage(painted_colours=tuple(catalog.colours))


def _exact_runs(image: Image.Image, colours: list[str]) -> Runs | None:
    """Label an undamaged map. Return None as soon as a pixel is neither transparent nor a catalog colour."""
    # Maps each RGB value to its label plus one. Only the memory pages that are touched get allocated.
    table = np.zeros(RGB_MASK + 1, dtype=np.uint16)
    table[from_hex(colours)] = np.arange(1, len(colours) + 1)
    all_starts, all_entries = [], []
    for top, bottom in strips(image):
        starts, run_colours = colour_runs(crop_rows(image, top, bottom))
        entries = table[run_colours & RGB_MASK]
        entries[is_transparent(run_colours)] = len(colours) + 1
        if not entries.all():
            return None
        all_starts.append(starts + top * image.width)
        all_entries.append(entries)
    labels = np.concatenate(all_entries, dtype=np.int64) - 1
    return merged_runs(np.concatenate(all_starts), labels, *image.size)  # some differ only in alpha or palette index
