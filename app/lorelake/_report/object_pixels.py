"""A pixel in each object, by which a correction can name it."""

from collections.abc import Sequence

import numpy as np

from lorelake._report.site import Row
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.components import number_components
from lorelake_core.maps.scenes.runs import group_areas, group_boxes

Pixel = tuple[int, int]


def object_pixels(pixels: ClassMap, objects: Sequence[Row]) -> list[Pixel | None]:
    """Return a pixel inside each object, by which a correction can name it; None where none is certain."""
    names = sorted({each["class_name"] for each in objects})
    by_edges = _patches(pixels, names, by_corners=False)
    found = [by_edges.get(_shape(each)) for each in objects]
    if all(found):
        return found
    by_corners = _patches(pixels, names, by_corners=True)
    return [
        pixel or by_corners.get(_shape(each)) or _in_a_cut_piece(pixels, each, objects)
        for each, pixel in zip(objects, found, strict=True)
    ]


def _shape(each: Row) -> tuple[object, ...]:
    return each["class_name"], each["area_px"], *each["box"]


def _patches(pixels: ClassMap, names: Sequence[str], by_corners: bool) -> dict[tuple[object, ...], Pixel]:
    """Map each patch's class, area and box to the middle of its longest run near its middle row."""
    runs = pixels.runs_of(*names)
    if not len(runs):
        return {}
    patch, count = number_components(runs, range(len(pixels.names)) if by_corners else ())
    areas, boxes = group_areas(runs, patch, count), group_boxes(runs, patch, count)
    off_middle = np.abs(2 * runs.y - boxes[patch, 1] - boxes[patch, 3])
    order = np.lexsort((-runs.length, off_middle, patch))
    best = runs.take(order[np.searchsorted(patch[order], np.arange(count))])
    columns = (best.label, areas, boxes, (best.x0 + best.x1) // 2, best.y)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return {(pixels.names[label], area, *box): (x, y) for label, area, box, x, y in rows}


def _in_a_cut_piece(pixels: ClassMap, piece: Row, objects: Sequence[Row]) -> Pixel | None:
    """Return the box centre of a piece of a split patch, if that is painted and in no other box of its class."""
    x0, y0, x1, y1 = piece["box"]
    x, y, name = (x0 + x1) // 2, (y0 + y1) // 2, piece["class_name"]
    boxes = (each["box"] for each in objects if each["class_name"] == name and each is not piece)
    is_shared = any(left <= x < right and top <= y < bottom for left, top, right, bottom in boxes)
    runs = pixels.runs
    row = slice(*np.searchsorted(runs.y, [y, y + 1]))
    label = runs.label[row][np.searchsorted(runs.x0[row], x, side="right") - 1]
    return (x, y) if label == pixels.names.index(name) and not is_shared else None
