"""Row runs: a map as stretches of one label along a row.

A flat-colour map has far fewer runs than pixels, so every measurement works on runs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Runs:
    """Parallel arrays in row-major order. A run covers columns x0 to x1 (half-open) of row y."""

    label: Ints
    y: Ints
    x0: Ints
    x1: Ints

    def __len__(self) -> int:
        return len(self.label)

    @property
    def length(self) -> Ints:
        return self.x1 - self.x0

    def take(self, indices: Ints) -> "Runs":
        return Runs(self.label[indices], self.y[indices], self.x0[indices], self.x1[indices])

    def with_labels(self, labels: Sequence[int]) -> "Runs":
        return self.take(np.flatnonzero(np.isin(self.label, labels, kind="table")) if labels else self.label[:0])


def run_starts(pixels: NDArray[np.integer]) -> Ints:
    """The flat index of each pixel that begins a row or differs from its left neighbour."""
    begins = np.empty(pixels.shape, dtype=bool)
    begins[:, 0] = True
    np.not_equal(pixels[:, 1:], pixels[:, :-1], out=begins[:, 1:])
    return np.flatnonzero(begins)


def runs_from_starts(starts: Ints, labels: Ints, width: int, height: int) -> Runs:
    y = starts // width
    x0 = starts - y * width
    return Runs(labels, y, x0, x0 + np.diff(starts, append=width * height))


def merged_runs(starts: Ints, labels: Ints, width: int, height: int) -> Runs:
    """Like `runs_from_starts`, but neighbours with one label become one run."""
    begins = starts % width == 0
    begins[1:] |= labels[1:] != labels[:-1]
    return runs_from_starts(starts[begins], labels[begins], width, height)


def group_areas(runs: Runs, group: Ints, count: int) -> Ints:
    """Count the pixels in each of `count` groups. `group` gives each run's group."""
    return np.bincount(group, weights=runs.length, minlength=count).astype(np.int64)


def group_boxes(runs: Runs, group: Ints, count: int) -> Ints:
    """Return each group's bounding box as half-open x0, y0, x1, y1. An empty group's box is meaningless."""
    x0, y0 = np.full((2, count), np.iinfo(np.int64).max)
    x1, last_y = np.zeros((2, count), dtype=np.int64)
    np.minimum.at(x0, group, runs.x0)
    np.minimum.at(y0, group, runs.y)
    np.maximum.at(x1, group, runs.x1)
    np.maximum.at(last_y, group, runs.y)
    return np.column_stack([x0, y0, x1, last_y + 1])


def covering_rectangles(runs: Runs) -> tuple[Ints, Ints]:
    """Labels and boxes of disjoint rectangles that cover the runs exactly, by label and then from the top left.

    A run joins the one above it when both have the same label and the same ends.
    """
    runs = runs.take(np.lexsort((runs.x0, runs.label)))  # stable, so rows stay in order
    begins = np.ones(len(runs), dtype=bool)
    begins[1:] = np.diff(runs.y) != 1
    for column in (runs.label, runs.x0, runs.x1):
        begins[1:] |= np.diff(column) != 0
    first = np.flatnonzero(begins)
    tops = runs.take(first)
    boxes = np.column_stack([tops.x0, tops.y, tops.x1, tops.y + np.diff(first, append=len(runs))])
    order = np.lexsort((tops.y, tops.label))
    return tops.label[order], boxes[order]
