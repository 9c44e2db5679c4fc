"""Connected patches, measured in metres."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lorelake_core.maps.placements.geometry import Frame, axis_angle
from lorelake_core.maps.placements.region import Bools, Region
from lorelake_core.maps.scenes.components import Components, measure_components, number_components, principal_axis
from lorelake_core.maps.scenes.runs import Floats, Ints, Runs

MIN_SQUARENESS = 0.4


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
