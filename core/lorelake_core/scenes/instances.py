"""Turns patches of object classes into instances. Ids, rounding and conventions are those of Yume's extracted.json."""

from collections import Counter

import numpy as np

from lorelake_core.scenes.catalog import OBJECT, Catalog
from lorelake_core.scenes.components import Components, find_components
from lorelake_core.scenes.heightmap import Heightmap
from lorelake_core.scenes.model import Instance
from lorelake_core.scenes.runs import Floats, Runs

MIN_AREA_PX = 20
# A rounder patch has no long axis worth reporting.
MIN_ELONGATION = 1.2


def find_instances(
    runs: Runs,
    catalog: Catalog,
    image_size: tuple[int, int],
    world_size: tuple[float, float],
    heightmap: Heightmap | None,
) -> tuple[Instance, ...]:
    """Instances by class, then by first pixel in row-major order."""
    patches = _object_patches(runs, catalog)
    names = [catalog.classes[label].name for label in patches.label.tolist()]
    x_px, y_px = _rounded(patches.centre_x, 2), _rounded(patches.centre_y, 2)
    east, south = x_px / image_size[0], y_px / image_size[1]
    x_m = _rounded((east - 0.5) * world_size[0], 3)
    z_m = _rounded((south - 0.5) * world_size[1], 3)
    y_m = np.zeros_like(x_m) if heightmap is None else _rounded(heightmap.heights_m(east, south), 3)
    columns = (*patches.box.T, patches.area, x_px, y_px, x_m, y_m, z_m, *_rotations(patches))
    rows = zip(_numbered(names), names, *(column.tolist() for column in columns), strict=True)
    return tuple(map(Instance._make, rows))


def _object_patches(runs: Runs, catalog: Catalog) -> Components:
    object_labels = [label for label, entry in enumerate(catalog.classes) if entry.intent_type == OBJECT]
    patches = find_components(runs.with_labels(object_labels))
    large_enough = np.flatnonzero(patches.area >= MIN_AREA_PX)
    by_class = large_enough[np.argsort(patches.label[large_enough], kind="stable")]
    return Components._make(column[by_class] for column in patches)


def _numbered(class_names: list[str]) -> list[str]:
    return [f"{name}_{number:03}" for name, count in Counter(class_names).items() for number in range(1, count + 1)]


def _rotations(patches: Components) -> tuple[Floats, Floats]:
    """Each patch's angle in [-90, 90), and the confidence in it."""
    elongation = _rounded(patches.elongation, 3)
    angle = _rounded(np.where(patches.axis_deg < 90, patches.axis_deg, patches.axis_deg - 180), 1)
    angle[angle == 90] = -90
    angle[elongation < MIN_ELONGATION] = 0
    return angle, _rounded(np.minimum(elongation - 1, 1), 2)


def _rounded(values: Floats, places: int) -> Floats:
    """Rounds as Python does, since numpy settles some halves the other way."""
    return np.array([round(value, places) + 0.0 for value in values.tolist()])  # adding 0.0 turns -0.0 into 0.0
