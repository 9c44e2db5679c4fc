"""The ground of a map without its objects: the class of terrain at every place, as a picture of limited size."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lorelake_core.maps.placements.patches import Bools
from lorelake_core.maps.placements.strategy_file import name_key
from lorelake_core.maps.scenes.catalog import OBJECT
from lorelake_core.maps.scenes.model import MeasuredMap

MAX_SIDE_PX = 2048
# A path counts as this much farther away, so that it does not spread under the houses along it.
_PATH_RELUCTANCE = 4


class Terrain(NamedTuple):
    labels: NDArray[np.unsignedinteger]  # as in ClassMap
    is_water: Bools  # by label
    is_path: Bools


def is_water_class(name: str, role: str | None) -> bool:
    return role == "river" or name_key(name) == "alien_water"


def bare_terrain(measured: MeasuredMap) -> Terrain:
    """Each pixel of an object takes the nearest terrain in its row or column. So a river runs on under its bridge."""
    scene, pixels = measured
    classes = [row for row in scene.classes if row.hex]
    is_water = np.array([*(is_water_class(row.class_name, row.role) for row in classes), False])
    is_path = np.array([*(row.role == "path" for row in classes), False])
    is_object = np.array([*(row.intent_type == OBJECT for row in classes), False]) & ~is_water & ~is_path
    labels = pixels.labels()
    if (shrink := max(labels.shape) / MAX_SIDE_PX) > 1:
        counts = [max(1, round(size / shrink)) for size in labels.shape]
        rows, columns = ((2 * np.arange(n) + 1) * size // (2 * n) for n, size in zip(counts, labels.shape, strict=True))
        labels = labels[np.ix_(rows, columns)]
    is_covered = is_object[labels]
    covered = np.nonzero(is_covered)
    found, least = np.full(len(covered[0]), len(classes), labels.dtype), np.full(len(covered[0]), np.inf)
    for axis, size in enumerate(labels.shape):
        places = np.expand_dims(np.arange(size, dtype=np.int16), 1 - axis)
        before = np.maximum.accumulate(np.where(is_covered, np.int16(-1), places), axis)
        after = np.flip(np.minimum.accumulate(np.flip(np.where(is_covered, np.int16(size), places), axis), axis), axis)
        for nearest in (before[covered], after[covered]):
            inside = nearest.clip(0, size - 1)
            label = labels[covered[0], inside] if axis else labels[inside, covered[1]]
            distance = np.abs(nearest - covered[axis]) * np.where(is_path[label], _PATH_RELUCTANCE, 1)
            is_nearer = (nearest == inside) & (distance < least)
            found[is_nearer], least[is_nearer] = label[is_nearer], distance[is_nearer]
    labels[covered] = found
    return Terrain(labels, is_water, is_path)
