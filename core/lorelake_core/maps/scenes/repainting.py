"""A map that is being edited. Each look and each edit costs by the part that it touches, not by the whole map."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lorelake_core.maps.scenes.catalog import Catalog
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.components import number_components
from lorelake_core.maps.scenes.instances import ObjectPatches, object_patches
from lorelake_core.maps.scenes.runs import Ints, Runs, merged_runs

_FIRST_MARGIN_PX = 16


class Repainting:
    def __init__(self, pixels: ClassMap, catalog: Catalog) -> None:
        self.original, self.catalog = pixels, catalog
        # Each run's first pixel as a flat index, then the end of the map. Neighbours may come to share a label.
        self._starts = np.append(pixels.runs.y * pixels.width + pixels.runs.x0, pixels.width * pixels.height)
        self._labels = pixels.runs.label.copy()
        self._is_painted = False

    def labels_at(self, x: Ints, y: Ints) -> Ints:
        return self._labels[np.searchsorted(self._starts, y * self.original.width + x, side="right") - 1]

    def objects_in(self, box: Sequence[int], labels: Sequence[int]) -> ObjectPatches:
        """The objects of every whole patch that has one of these labels and a pixel in the box."""
        margin = _FIRST_MARGIN_PX
        while True:
            left, top, right, bottom = box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin
            runs = self._rows(top, bottom).with_labels(labels)
            runs = runs.take(np.flatnonzero((runs.x1 > left) & (runs.x0 < right)))
            diagonal = [label for label in labels if self.catalog.classes[label].connectivity == 8]
            patch, _ = number_components(runs, diagonal)
            is_inside = (runs.x1 > box[0]) & (runs.x0 < box[2]) & (runs.y >= box[1]) & (runs.y < box[3])
            runs = runs.take(np.flatnonzero(np.isin(patch, patch[is_inside])))
            if ((runs.x0 > left) & (runs.x1 < right) & (runs.y > top) & (runs.y < bottom - 1)).all():
                return object_patches(replace(self.original, runs=runs), self.catalog)
            margin *= 4

    def paint(self, runs: Runs, label: int) -> None:
        firsts, ends = (runs.y * self.original.width + x for x in (runs.x0, runs.x1))
        edges = np.union1d(firsts, ends)
        places = np.searchsorted(self._starts, edges)
        if (is_new := self._starts[places] != edges).any():  # a piece of a long object ends inside a run
            self._labels = np.insert(self._labels, places[is_new], self._labels[places[is_new] - 1])
            self._starts = np.insert(self._starts, places[is_new], edges[is_new])
        for first, end in zip(*np.searchsorted(self._starts, [firsts, ends]).tolist(), strict=True):
            self._labels[first:end] = label
        self._is_painted = True

    def result(self) -> ClassMap:
        """The map as it now is; the original itself if nothing was painted."""
        if not self._is_painted:
            return self.original
        runs = merged_runs(self._starts[:-1], self._labels, self.original.width, self.original.height)
        return replace(self.original, runs=runs)

    def _rows(self, top: int, bottom: int) -> Runs:
        width = self.original.width
        first, end = np.searchsorted(self._starts[:-1], [top * width, bottom * width])
        starts = self._starts[first : end + 1]
        y, x0 = np.divmod(starts[:-1], width)
        return Runs(self._labels[first:end], y, x0, x0 + np.diff(starts))
