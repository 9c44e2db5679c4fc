"""Regions of pixels and their connected patches, stored as row runs so that no full-size mask is built."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lorelake_core.maps.placements.geometry import Frame, axis_angle
from lorelake_core.maps.scenes.components import Components, measure_components, number_components, principal_axis
from lorelake_core.maps.scenes.runs import Floats, Ints, Runs

Bools = NDArray[np.bool_]

_CHUNK_PX = 1 << 18

MIN_SQUARENESS = 0.4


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


@dataclass(frozen=True, slots=True)
class Patches:
    runs: Runs
    patch_of_run: Ints
    measures: Components
    frame: Frame

    @classmethod
    def of(cls, runs: Runs, frame: Frame, across_corners: bool = False) -> "Patches":
        labels = np.unique(runs.label).tolist() if across_corners else ()
        patch_of_run, count = number_components(runs, labels)
        return cls(runs, patch_of_run, measure_components(runs, patch_of_run, count), frame)

    def __len__(self) -> int:
        return len(self.measures.area)

    def where(self, is_kept: Bools) -> "Patches":
        kept_runs = np.flatnonzero(is_kept[self.patch_of_run])
        patch_of_run = (np.cumsum(is_kept) - 1)[self.patch_of_run[kept_runs]]
        measures = Components._make(column[is_kept] for column in self.measures)
        return Patches(self.runs.take(kept_runs), patch_of_run, measures, self.frame)

    def touching(self, other: Region | None) -> "Patches":
        is_touching = np.zeros(len(self), dtype=bool)
        if other:
            is_touching[self.patch_of_run[other.touches(self.runs)]] = True
        return self.where(is_touching)

    def largest(self) -> "Patches":
        """Keep only the largest patch, or the first of equals."""
        return self.where(np.arange(len(self)) == self.measures.area.argmax()) if len(self) else self

    def halved(self, is_cut: Bools) -> tuple["Patches", Ints]:
        """Cut these patches across their long axes, through their centres. Also gives each new patch's old one."""
        runs, old, measures = self.runs, self.patch_of_run, self.measures
        angle = np.radians(measures.axis_deg[old])
        east, south = np.maximum(np.sin(angle), 1e-9), -np.cos(angle)
        crossing = np.ceil(measures.centre_x[old] - (runs.y - measures.centre_y[old]) * south / east)
        middle = np.where(is_cut[old], crossing.clip(runs.x0, runs.x1), runs.x1).astype(np.int64)
        pairs = ((2 * old, 2 * old + 1), (runs.y, runs.y), (runs.x0, middle), (middle, runs.x1))
        halves = Runs(*(np.column_stack(pair).ravel() for pair in pairs))
        halves = halves.take(np.flatnonzero(halves.length))
        pieces = Patches.of(halves, self.frame, across_corners=True)
        origins = pieces.measures.label // 2
        runs = replace(halves, label=measures.label[halves.label // 2])
        return Patches(
            runs, pieces.patch_of_run, pieces.measures._replace(label=measures.label[origins]), self.frame
        ), origins

    def regions(self, indices: Ints) -> Iterator[Region]:
        order = np.argsort(self.patch_of_run, kind="stable")
        bounds = np.searchsorted(self.patch_of_run[order], np.arange(len(self) + 1))
        return (Region(self.runs.take(order[bounds[index] : bounds[index + 1]])) for index in indices)

    @property
    def centres_m(self) -> Floats:
        return self.frame.to_m(np.column_stack([self.measures.centre_x, self.measures.centre_y]))

    def long_axes(self) -> tuple[Floats, Floats]:
        """Return each patch's elongation and the yaw of its long axis, allowing for pixels that are not square."""
        spread, from_east = self.measures.elongation**2 - 1, np.radians(self.measures.axis_deg - 90)
        cos, sin = np.cos(from_east), np.sin(from_east)
        wide, deep = self.frame.pixel_m / self.frame.pixel_m.min()
        elongation, axis_deg = principal_axis(
            xx=(1 + spread * cos**2) * wide**2, yy=(1 + spread * sin**2) * deep**2, xy=spread * cos * sin * wide * deep
        )
        return elongation, axis_angle(np.radians(90 - axis_deg))

    def square_axes(self) -> Floats:
        """Return the yaw of each patch's sides, within 45 degrees of 0; NaN for a disc. Needs no long axis."""
        # The sum of z**4 over a shape, with z a complex offset from its centre, turns four times as fast as it does.
        centres = self.centres_m[self.patch_of_run]
        west, east = (
            (self.frame.to_m(np.column_stack([x - 0.5, self.runs.y])) - centres) @ np.array([1, -1j])
            for x in (self.runs.x0, self.runs.x1)
        )
        sums = np.zeros(len(self), dtype=complex)
        np.add.at(sums, self.patch_of_run, (east**5 - west**5) / 5 * self.frame.pixel_m[1])
        squareness = 60 * np.abs(sums) / (self.measures.area * self.frame.pixel_m.prod()) ** 3  # 1 for a square
        return np.where(squareness > MIN_SQUARENESS, np.angle(-sums) / 4, np.nan)

    def boxes_m(self, yaws: Floats) -> tuple[Floats, Floats]:
        """Return the centre, and the width and depth, of each patch's bounding box at the given yaw."""
        run_ends = [self.frame.to_m(np.column_stack([x, self.runs.y])) for x in (self.runs.x0, self.runs.x1 - 1)]
        cos, sin = np.cos(yaws), np.sin(yaws)
        centres, sides = np.zeros((len(self), 2)), []
        for axis in (np.column_stack([cos, -sin]), np.column_stack([sin, cos])):
            low, high = np.full(len(self), np.inf), np.full(len(self), -np.inf)
            for ends in run_ends:
                along = np.einsum("ij,ij->i", ends, axis[self.patch_of_run])
                np.minimum.at(low, self.patch_of_run, along)
                np.maximum.at(high, self.patch_of_run, along)
            centres += axis * ((low + high) / 2)[:, None]
            # Pixel centres fall a whole pixel short of a square-on edge, but come right up to a slanting one.
            squareness = np.maximum(0, 1 - np.abs(cos * sin) * (high - low) / self.frame.pixel_m.max())
            sides.append(high - low + np.hypot(*(axis * self.frame.pixel_m).T) * (0.5 + squareness / 2))
        return centres, np.column_stack(sides)
