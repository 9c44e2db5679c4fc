"""Turns patches of object classes into instances. Ids, rounding and conventions are those of Yume's extracted.json."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from lorelake_core.maps.scenes.catalog import OBJECT, Catalog
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.components import Components, measure_components, number_components
from lorelake_core.maps.scenes.heightmap import Heightmap
from lorelake_core.maps.scenes.model import Instance
from lorelake_core.maps.scenes.runs import Floats, Ints, Runs, group_areas

# A rounder patch has no long axis worth reporting.
MIN_ELONGATION = 1.2
MAX_LENGTH_TO_WIDTH = 5


class ObjectPatches(NamedTuple):
    """The patches that count as instances, ordered by class and then by first pixel in row-major order."""

    runs: Runs
    patch: Ints  # each run's patch number
    shapes: Components


class Specks(NamedTuple):
    """The number and total area of the patches under their class's minimum area, indexed by label."""

    counts: Ints
    areas: Ints


def object_patches(pixels: ClassMap, catalog: Catalog) -> ObjectPatches:
    return find_patches(pixels, catalog)[0]


def find_patches(pixels: ClassMap, catalog: Catalog) -> tuple[ObjectPatches, Specks]:
    """Split object pixels into instances and specks, by each class's connectivity, minimum area and splitting."""
    classes = catalog.classes
    runs = pixels.runs.with_labels([label for label, entry in enumerate(classes) if entry.intent_type == OBJECT])
    patch, count = number_components(runs, [label for label, entry in enumerate(classes) if entry.connectivity == 8])
    area, label = group_areas(runs, patch, count), np.zeros(count, dtype=np.int64)
    label[patch] = runs.label
    is_speck = area < np.array([entry.min_area_px for entry in classes])[label]
    specks = Specks(
        np.bincount(label[is_speck], minlength=len(classes)),
        np.bincount(label[is_speck], area[is_speck], minlength=len(classes)).astype(np.int64),
    )

    kept = np.flatnonzero(~is_speck)
    number = np.zeros(count, dtype=np.int64)
    number[kept[np.argsort(label[kept], kind="stable")]] = np.arange(len(kept))
    kept_runs = np.flatnonzero(~is_speck[patch])
    runs, patch = runs.take(kept_runs), number[patch[kept_runs]]
    shapes = measure_components(runs, patch, len(kept))
    ratios = np.array([MAX_LENGTH_TO_WIDTH if entry.split_elongated else np.inf for entry in classes])[shapes.label]
    if np.isfinite(ratios).any():
        runs, patch, count = split_long_patches(runs, patch, shapes, ratios)
        shapes = measure_components(runs, patch, count)
    return ObjectPatches(runs, patch, shapes), specks


def find_instances(
    patches: Components,
    catalog: Catalog,
    image_size: tuple[int, int],
    world_size: tuple[float, float],
    heightmap: Heightmap | None,
) -> tuple[Instance, ...]:
    classes = [catalog.classes[label] for label in patches.label.tolist()]
    names = [entry.name for entry in classes]
    families = [entry.family for entry in classes]
    members = [entry.name if entry.family else None for entry in classes]
    x_px, y_px = _rounded(patches.centre_x, 2), _rounded(patches.centre_y, 2)
    east, south = x_px / image_size[0], y_px / image_size[1]
    x_m = _rounded((east - 0.5) * world_size[0], 3)
    z_m = _rounded((south - 0.5) * world_size[1], 3)
    y_m = np.zeros_like(x_m) if heightmap is None else _rounded(heightmap.heights_m(east, south), 3)
    columns = (*patches.box.T, patches.area, x_px, y_px, x_m, y_m, z_m, *_rotations(patches))
    ids = [f"{name}_{number:03}" for name, count in Counter(names).items() for number in range(1, count + 1)]
    rows = zip(ids, names, *(column.tolist() for column in columns), families, members, strict=True)
    return tuple(map(Instance._make, rows))


def _rotations(patches: Components) -> tuple[Floats, Floats]:
    """Each patch's angle in [-90, 90), and the confidence in it."""
    elongation = _rounded(patches.elongation, 3)
    angle = _rounded(np.where(patches.axis_deg < 90, patches.axis_deg, patches.axis_deg - 180), 1)
    angle[angle == 90] = -90
    angle[elongation < MIN_ELONGATION] = 0
    return angle, _rounded(np.minimum(elongation - 1, 1), 2)


def _rounded(values: Floats, places: int) -> Floats:
    """Rounds as Python does, since numpy settles some halves the other way."""
    rounded = np.round(values, places)
    halves = np.flatnonzero(np.abs(values * 10**places % 1 - 0.5) < 1e-3)
    rounded[halves] = [round(value, places) for value in values[halves].tolist()]
    return rounded + 0.0  # turns -0.0 into 0.0


def split_long_patches(runs: Runs, patch: Ints, shapes: Components, ratios: Floats) -> tuple[Runs, Ints, int]:
    """Cuts each patch across its long axis into the fewest pieces that are within its ratio of length to width.

    Gives the runs, each run's piece and the number of pieces. A patch's pieces follow each other from its top or left.
    """
    is_cuttable = np.isfinite(ratios)[patch]
    whole, cuttable = np.flatnonzero(~is_cuttable), np.flatnonzero(is_cuttable)
    length = runs.length[cuttable]
    run = cuttable.repeat(length)  # from here on, one item per pixel
    x = runs.x0[run] + np.arange(len(run)) - (np.cumsum(length) - length).repeat(length)
    y, owner = runs.y[run], patch[run]

    angle = np.radians(shapes.axis_deg)
    east, south = np.sin(angle), -np.cos(angle)
    sign = np.where(np.where(abs(east) > abs(south), east, south) < 0, -1, 1)
    east, south = (east * sign)[owner], (south * sign)[owner]
    along, long_side = _extents(x * east + y * south, owner, len(ratios))
    _, short_side = _extents(y * east - x * south, owner, len(ratios))
    cuts = np.maximum(1, np.ceil(np.round(long_side / short_side / ratios, 6))).astype(np.int64)
    first_piece = np.cumsum(cuts) - cuts
    piece = first_piece[owner] + ((along + 0.5) / long_side[owner] * cuts[owner]).astype(np.int64)

    starts = np.flatnonzero((np.diff(run, prepend=-1) != 0) | (np.diff(piece, prepend=-1) != 0))
    source = np.concatenate([whole, run[starts]])
    x0 = np.concatenate([runs.x0[whole], x[starts]])
    x1 = np.concatenate([runs.x1[whole], x[starts] + np.diff(starts, append=len(run))])
    order = np.lexsort((x0, source))
    used, pieces = np.unique(np.concatenate([first_piece[patch[whole]], piece[starts]]), return_inverse=True)
    return Runs(runs.label[source], runs.y[source], x0, x1).take(order), pieces[order], len(used)


def _extents(positions: Floats, owner: Ints, count: int) -> tuple[Floats, Floats]:
    """Each position from the least of its patch, and each patch's extent in pixels."""
    least, extent = np.full(count, np.inf), np.zeros(count)
    np.minimum.at(least, owner, positions)
    offsets = positions - least[owner]
    np.maximum.at(extent, owner, offsets)
    return offsets, extent + 1
