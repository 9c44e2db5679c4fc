"""A set of pixels stored as row runs, which can be queried without building a full-size mask."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lorelake_core.maps.scenes.runs import Floats, Ints, Runs

Bools = NDArray[np.bool_]

_CHUNK_PX = 1 << 18


class Raster(NamedTuple):
    """Part of a map as cells of `step` by `step` pixels, whose first begins at pixel `left`, `top`."""

    cells: Bools
    left: int
    top: int
    step: int

    def to_px(self, rows_and_columns: Floats | Ints) -> Floats:
        """Convert cell rows and columns to the pixel x and y of the cells' centres."""
        offset = np.array([self.left, self.top]) + (self.step - 1) / 2
        return np.asarray(rows_and_columns[:, ::-1] * self.step + offset, dtype=np.float64)


class Region:
    def __init__(self, runs: Runs) -> None:
        self.runs = runs
        self.area_px = int(runs.length.sum())

    def __bool__(self) -> bool:
        return self.area_px > 0

    def plus(self, other: Runs) -> "Region":
        """Return this region joined with other runs, which must lie outside it."""
        own = self.runs
        label, y, x0, x1 = np.hstack([[own.label, own.y, own.x0, own.x1], [other.label, other.y, other.x0, other.x1]])
        return Region(Runs(label, y, x0, x1).take(np.lexsort((x0, y))))

    def count(self, y: Ints, x0: Ints, x1: Ints) -> Ints:
        """Count the region's pixels in each of the given runs."""
        if not self:
            return np.zeros_like(y)
        stride, places, pixels_before = self._running_total
        starts, ends = (np.interp(y * stride + np.clip(x, 0, stride), places, pixels_before) for x in (x0, x1))
        return np.asarray(np.rint(ends - starts), dtype=np.int64)

    def touches(self, other: Runs) -> Bools:
        """Return whether each of the given runs shares an edge with the region."""
        above, below = (self.count(other.y + dy, other.x0, other.x1) for dy in (-1, 1))
        return above + below + self.count(other.y, other.x0 - 1, other.x1 + 1) > 0

    @cached_property
    def thickness_px(self) -> float:
        """The mean width of the region's strokes: twice its area over its perimeter."""
        runs = self.runs
        covered_from_above = int(self.count(runs.y - 1, runs.x0, runs.x1).sum())
        return self.area_px / (len(runs) + self.area_px - covered_from_above)

    def pixels_at(self, ranks: Ints) -> tuple[Ints, Ints]:
        """Return the x and y of the region's n-th pixels, counted from 0 in row-major order."""
        run = np.searchsorted(self._ends, ranks, side="right")
        return self.runs.x1[run] - (self._ends[run] - ranks), self.runs.y[run]

    def pixel_chunks(self) -> Iterator[tuple[Ints, Ints]]:
        for first in range(0, self.area_px, _CHUNK_PX):
            yield self.pixels_at(np.arange(first, min(first + _CHUNK_PX, self.area_px)))

    def raster(self, step: int = 1) -> Raster:
        """Rasterize the region with an empty border. A cell is set if any of its pixels is, so thin lines hold."""
        runs = self.runs
        left, top = int(runs.x0.min()) - step, int(runs.y[0]) - step
        rows, first, past = (runs.y - top) // step, (runs.x0 - left) // step, (runs.x1 - 1 - left) // step + 1
        height, width = int(rows[-1]) + 2, int(past.max()) + 1
        starts, ends = rows * width + first, rows * width + past
        order = np.argsort(starts, kind="stable")
        starts, ends = starts[order], np.maximum.accumulate(ends[order])
        starts[1:] = np.maximum(starts[1:], ends[:-1])  # trims runs that share cells, so that none overlap
        lengths = np.diff(np.column_stack([starts, ends]).ravel(), prepend=0, append=height * width)
        cells = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)
        return Raster(cells.reshape(height, width), left, top, step)

    @cached_property
    def _ends(self) -> Ints:
        return np.cumsum(self.runs.length)

    @cached_property
    def _running_total(self) -> tuple[int, Floats, Floats]:
        """The row stride, each run's start and end as flat indices, and the count of pixels before each of those."""
        runs = self.runs
        stride = int(runs.x1.max())
        places = np.column_stack([runs.y * stride + runs.x0, runs.y * stride + runs.x1])
        totals = np.column_stack([self._ends - runs.length, self._ends])
        return stride, places.ravel().astype(np.float64), totals.ravel().astype(np.float64)
