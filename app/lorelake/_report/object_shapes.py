"""Works out which pixels of a map belong to which object, since the lake keeps only their boxes and areas."""

import base64
import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lorelake._values import Row
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.components import number_components
from lorelake_core.maps.scenes.runs import Runs, group_areas, group_boxes

Pixel = tuple[int, int]

_NO_OWNER = -1


class ObjectShapes:
    """The runs of each object that is a whole patch of its class."""

    def __init__(self, pixels: ClassMap, objects: Sequence[Row]) -> None:
        self._pixels, self._objects = pixels, objects
        runs = pixels.runs_of(*sorted({each["class_name"] for each in objects}))
        owners = self._owners_of(runs, by_corners=False)
        if len(np.unique(owners[owners != _NO_OWNER])) < len(objects):
            owners = np.where(owners == _NO_OWNER, self._owners_of(runs, by_corners=True), owners)
        owned = np.flatnonzero(owners != _NO_OWNER)
        self._runs, self._owners = runs.take(owned), owners[owned]

    def inner_pixels(self) -> list[Pixel | None]:
        """Return a pixel inside each object, by which a correction can name it; None where none is certain."""
        runs, owners = self._runs, self._owners
        middles = np.array([each["box"][1] + each["box"][3] for each in self._objects], dtype=np.int64)
        order = np.lexsort((-runs.length, np.abs(2 * runs.y - middles[owners]), owners))
        numbers, firsts = np.unique(owners[order], return_index=True)
        best = runs.take(order[firsts])  # the longest run of each one's middle row
        centres = zip(((best.x0 + best.x1) // 2).tolist(), best.y.tolist(), strict=True)
        found = dict(zip(numbers.tolist(), centres, strict=True))
        return [
            found.get(number) or _in_a_cut_piece(self._pixels, each, self._objects)
            for number, each in enumerate(self._objects)
        ]

    def packed(self) -> str:
        """Return, for static/map-shapes.js, each run's step from the last one's start, length and object."""
        starts = self._runs.y.astype(np.int64) * self._pixels.width + self._runs.x0
        rows = np.column_stack([np.diff(starts, prepend=0), self._runs.length, self._owners])
        return base64.b64encode(zlib.compress(rows.astype("<u4").tobytes())).decode()

    def _owners_of(self, runs: Runs, by_corners: bool) -> NDArray[np.int64]:
        """Return, for each run, the number of the object with its patch's class, area and box."""
        if not len(runs):
            return np.empty(0, dtype=np.int64)
        names = self._pixels.names
        patch, count = number_components(runs, range(len(names)) if by_corners else ())
        labels = np.empty(count, dtype=np.int64)
        labels[patch] = runs.label
        numbers = {(each["class_name"], each["area_px"], *each["box"]): at for at, each in enumerate(self._objects)}
        columns = (labels, group_areas(runs, patch, count), group_boxes(runs, patch, count))
        shapes = zip(*(column.tolist() for column in columns), strict=True)
        owners = [numbers.get((names[label], area, *box), _NO_OWNER) for label, area, box in shapes]
        return np.array(owners, dtype=np.int64)[patch]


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
