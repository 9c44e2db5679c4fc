"""Applies corrections to a map by repainting objects, so that measurements and placements follow."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lorelake_core.corrections.model import Corrections, ObjectRef, Outcomes, StaleError
from lorelake_core.maps.scenes.catalog import OBJECT, Catalog
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.repainting import Repainting
from lorelake_core.maps.scenes.runs import Runs

# Least intersection over union. It is low because lossy saving can move a small object's edge by a pixel.
MIN_BOX_OVERLAP = 0.6


def correct_map(pixels: ClassMap, catalog: Catalog, corrections: Corrections) -> tuple[ClassMap, Outcomes]:
    outcomes = Outcomes()
    if not corrections:
        return pixels, outcomes
    canvas = Repainting(pixels, catalog)
    for correction_id, correction in corrections.items():
        if correction.object:
            with outcomes.trying(correction_id):
                repaint(canvas, correction.object, correction.class_name)
    return canvas.result(), outcomes


def settle_map(as_read: Sequence[dict[str, Any]], now: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return a map's current disputes, plus those that its corrections removed, marked `corrected`."""
    standing = {(row["kind"], row["class_name"]) for row in now}
    return [
        *now,
        *(row | {"status": "corrected"} for row in as_read if (row["kind"], row["class_name"]) not in standing),
    ]


def object_ref(canvas: Repainting, pixel: tuple[int, int]) -> ObjectRef:
    runs, (x0, y0, x1, y1) = _find_object(canvas, ObjectRef(pixel=pixel))
    return ObjectRef(pixel=pixel, class_name=canvas.original.names[runs.label[0]], box=(x0, y0, x1, y1))


def repaint(canvas: Repainting, ref: ObjectRef, class_name: str | None) -> None:
    """Give an object another class, or with None that of the ground round it."""
    names, (runs, _) = canvas.original.names, _find_object(canvas, ref)
    if class_name is None:
        canvas.paint(runs, _surrounding_ground(canvas, runs))
        return
    if class_name not in names:
        raise StaleError(f"The catalog has no class {class_name!r} with a colour. It has: {', '.join(names)}.")
    label, area_px = names.index(class_name), int(runs.length.sum())
    entry = canvas.catalog.classes[label]
    if entry.intent_type == OBJECT and area_px < entry.min_area_px:
        raise StaleError(f"At {area_px} px, {ref} is under the min_area_px of {class_name}. Lower that in the catalog.")
    canvas.paint(runs, label)


def _find_object(canvas: Repainting, ref: ObjectRef) -> tuple[Runs, list[int]]:
    """The object's runs and its box."""
    (x, y), pixels = ref.pixel, canvas.original
    if x >= pixels.width or y >= pixels.height:
        raise StaleError(f"Pixel {x},{y} is outside the map, which is {pixels.width} by {pixels.height}.")
    [label] = canvas.labels_at(np.array([x]), np.array([y])).tolist()
    labels = [one for one in _object_labels(canvas.catalog) if ref.class_name in (None, pixels.names[one])]
    patches = canvas.objects_in(_reach(ref), labels if ref.box else [label] * (label in labels))
    runs, boxes = patches.runs, patches.shapes.box
    found = patches.patch[(runs.y == y) & (runs.x0 <= x) & (x < runs.x1)].tolist()
    if ref.box:  # the pixel may have been on an edge that has since moved
        found += np.flatnonzero(((boxes[:, :2] - 1 <= ref.pixel) & (ref.pixel < boxes[:, 2:] + 1)).all(axis=1)).tolist()
    for patch in found:
        if not ref.box or _overlap(ref.box, boxes[patch].tolist()) >= MIN_BOX_OVERLAP:
            return runs.take(np.flatnonzero(patches.patch == patch)), boxes[patch].tolist()
    there = (*pixels.names, "unassigned")[label]
    wanted = f"{ref.class_name} of that size" if ref.class_name else "object"
    raise StaleError(f"The map has no {wanted} at {x},{y}, where the pixel is {there}.")


def _reach(ref: ObjectRef) -> list[int]:
    """A box that any object which fits the reference has pixels in."""
    x0, y0, x1, y1 = ref.box or (*ref.pixel, ref.pixel[0] + 1, ref.pixel[1] + 1)
    margin = math.ceil(max(x1 - x0, y1 - y0) * (1 / MIN_BOX_OVERLAP - 1)) if ref.box else 0
    return [x0 - margin, y0 - margin, x1 + margin, y1 + margin]


def _object_labels(catalog: Catalog) -> list[int]:
    return [label for label, entry in enumerate(catalog.classes) if entry.intent_type == OBJECT]


def _overlap(one: Sequence[int], other: Sequence[int]) -> float:
    def area(x0: int, y0: int, x1: int, y1: int) -> int:
        return max(x1 - x0, 0) * max(y1 - y0, 0)

    shared = area(*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:]))
    return shared / (area(*one) + area(*other) - shared)


def _surrounding_ground(canvas: Repainting, runs: Runs) -> int:
    """Return the label of the commonest terrain that touches the object, or the unassigned label."""
    pixels = canvas.original
    x0, y0 = max(runs.x0.min() - 1, 0), max(runs.y.min() - 1, 0)
    x1, y1 = min(runs.x1.max() + 1, pixels.width), min(runs.y.max() + 2, pixels.height)
    is_near = np.zeros((y1 - y0, x1 - x0), dtype=bool)
    for y, left, right in zip(runs.y - y0, runs.x0 - x0, runs.x1 - x0, strict=True):
        is_near[max(y - 1, 0) : y + 2, max(left - 1, 0) : right + 1] = True
    rows, columns = np.nonzero(is_near)
    counts = np.bincount(canvas.labels_at(columns + x0, rows + y0), minlength=len(pixels.names) + 1)
    counts[_object_labels(canvas.catalog)] = 0
    return int(counts.argmax()) if counts.any() else len(pixels.names)
