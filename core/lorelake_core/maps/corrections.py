"""Applies corrections to a map by repainting objects, so that measurements and placements follow."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lorelake_core.corrections.model import Correction, Corrections, ObjectRef, Outcomes, StaleError
from lorelake_core.maps.scenes.catalog import OBJECT, Catalog
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.instances import ObjectPatches, object_patches
from lorelake_core.maps.scenes.runs import Runs, merged_runs

# Least intersection over union. It is low because lossy saving can move a small object's edge by a pixel.
MIN_BOX_OVERLAP = 0.6


def correct_map(pixels: ClassMap, catalog: Catalog, corrections: Corrections) -> tuple[ClassMap, Outcomes]:
    outcomes = Outcomes()
    for correction_id, correction in corrections.items():
        if correction.object:
            with outcomes.trying(correction_id):
                pixels = repainted(pixels, catalog, correction.object, correction)
    return pixels, outcomes


def settle_map(as_read: Sequence[dict[str, Any]], now: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return a map's current disputes, plus those that its corrections removed, marked `corrected`."""
    standing = {(row["kind"], row["class_name"]) for row in now}
    return [
        *now,
        *(row | {"status": "corrected"} for row in as_read if (row["kind"], row["class_name"]) not in standing),
    ]


def object_ref(pixels: ClassMap, catalog: Catalog, pixel: tuple[int, int]) -> ObjectRef:
    patches = object_patches(pixels, catalog)
    patch = _find_object(pixels, patches, ObjectRef(pixel=pixel))
    class_name = pixels.names[patches.shapes.label[patch]]
    return ObjectRef(pixel=pixel, class_name=class_name, box=patches.shapes.box[patch].tolist())


def repainted(pixels: ClassMap, catalog: Catalog, ref: ObjectRef, correction: Correction) -> ClassMap:
    patches = object_patches(pixels, catalog)
    runs = patches.runs.take(np.flatnonzero(patches.patch == _find_object(pixels, patches, ref)))
    name = correction.class_name
    if name is None:
        return _painted(pixels, runs, _surrounding_ground(pixels, catalog, runs))
    if name not in pixels.names:
        raise StaleError(f"The catalog has no class {name!r} with a colour. It has: {', '.join(pixels.names)}.")
    label, area_px = pixels.names.index(name), int(runs.length.sum())
    entry = catalog.classes[label]
    if entry.intent_type == OBJECT and area_px < entry.min_area_px:
        raise StaleError(f"At {area_px} px, {ref} is under the min_area_px of {name}. Lower that in the catalog.")
    return _painted(pixels, runs, label)


def _find_object(pixels: ClassMap, patches: ObjectPatches, ref: ObjectRef) -> int:
    x, y = ref.pixel
    if x >= pixels.width or y >= pixels.height:
        raise StaleError(f"Pixel {x},{y} is outside the map, which is {pixels.width} by {pixels.height}.")
    runs, shapes = patches.runs, patches.shapes
    found = patches.patch[(runs.y == y) & (runs.x0 <= x) & (x < runs.x1)].tolist()
    if ref.box:  # the pixel may have been on an edge that has since moved
        corner, far = shapes.box[:, :2], shapes.box[:, 2:]
        found += np.flatnonzero(((corner - 1 <= ref.pixel) & (ref.pixel < far + 1)).all(axis=1)).tolist()
    for patch in found:
        is_its_class = ref.class_name in (None, pixels.names[shapes.label[patch]])
        if is_its_class and (not ref.box or _overlap(ref.box, shapes.box[patch].tolist()) >= MIN_BOX_OVERLAP):
            return int(patch)
    [label] = pixels.labels_at(np.array([x]), np.array([y]))
    there = (*pixels.names, "unassigned")[label]
    wanted = f"{ref.class_name} of that size" if ref.class_name else "object"
    raise StaleError(f"The map has no {wanted} at {x},{y}, where the pixel is {there}.")


def _overlap(one: Sequence[int], other: Sequence[int]) -> float:
    def area(x0: int, y0: int, x1: int, y1: int) -> int:
        return max(x1 - x0, 0) * max(y1 - y0, 0)

    shared = area(*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:]))
    return shared / (area(*one) + area(*other) - shared)


def _surrounding_ground(pixels: ClassMap, catalog: Catalog, runs: Runs) -> int:
    """Return the label of the commonest terrain that touches the object, or the unassigned label."""
    x0, y0 = max(runs.x0.min() - 1, 0), max(runs.y.min() - 1, 0)
    x1, y1 = min(runs.x1.max() + 1, pixels.width), min(runs.y.max() + 2, pixels.height)
    is_near = np.zeros((y1 - y0, x1 - x0), dtype=bool)
    for y, left, right in zip(runs.y - y0, runs.x0 - x0, runs.x1 - x0, strict=True):
        is_near[max(y - 1, 0) : y + 2, max(left - 1, 0) : right + 1] = True
    rows, columns = np.nonzero(is_near)
    counts = np.bincount(pixels.labels_at(columns + x0, rows + y0), minlength=len(pixels.names) + 1)
    counts[[label for label, entry in enumerate(catalog.classes) if entry.intent_type == OBJECT]] = 0
    return int(counts.argmax()) if counts.any() else len(pixels.names)


def _painted(pixels: ClassMap, runs: Runs, label: int) -> ClassMap:
    width, height = pixels.width, pixels.height
    firsts = np.sort(runs.y * width + runs.x0)
    ends = np.sort(runs.y * width + runs.x1)
    starts = np.union1d(pixels.runs.y * width + pixels.runs.x0, np.concatenate([firsts, ends[ends < width * height]]))
    labels = pixels.labels_at(starts % width, starts // width)
    labels[np.searchsorted(firsts, starts, side="right") > np.searchsorted(ends, starts, side="right")] = label
    return replace(pixels, runs=merged_runs(starts, labels, width, height))
