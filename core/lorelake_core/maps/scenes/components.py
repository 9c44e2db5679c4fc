"""Connected patches of one label, and their shapes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lorelake_core.maps.scenes.runs import Floats, Ints, Runs, group_areas, group_boxes

# Keeps the elongation of a one-pixel line finite.
_LEAST_VARIANCE = 1e-9


class Components(NamedTuple):
    """The shapes of connected patches, as parallel arrays with one item per patch."""

    label: Ints
    box: Ints  # half-open x0, y0, x1, y1
    area: Ints
    centre_x: Floats  # the mean pixel index
    centre_y: Floats
    elongation: Floats  # spread along the long axis over spread across it
    axis_deg: Floats  # the long axis, clockwise from image-up, from 0 to 180


def number_components(runs: Runs, diagonal_labels: Sequence[int] = ()) -> tuple[Ints, int]:
    """Return each run's patch number, ordered by first pixel in row-major order, and the number of patches.

    Pixels join by edges, and by corners too for `diagonal_labels`.
    """
    roots = join(len(runs), *_touching_pairs(runs, diagonal_labels))
    is_root = roots == np.arange(len(runs))
    return (np.cumsum(is_root) - 1)[roots], int(is_root.sum())


def measure_components(runs: Runs, component: Ints, count: int) -> Components:
    """Measure `count` non-empty patches. `component` gives each run's patch."""
    label = np.zeros(count, dtype=np.int64)
    label[component] = runs.label
    length = runs.length
    area = group_areas(runs, component, count)

    def mean_over_pixels(run_means: Floats | Ints) -> Floats:
        return np.bincount(component, weights=run_means * length, minlength=count) / area

    middle = (runs.x0 + runs.x1 - 1) / 2
    centre_x, centre_y = mean_over_pixels(middle), mean_over_pixels(runs.y)
    dx, dy = middle - centre_x[component], runs.y - centre_y[component]
    variance_within_run = (length**2 - 1) / 12
    elongation, axis_deg = principal_axis(
        xx=mean_over_pixels(dx * dx + variance_within_run), yy=mean_over_pixels(dy * dy), xy=mean_over_pixels(dx * dy)
    )
    box = group_boxes(runs, component, count)
    return Components(label, box, area, centre_x, centre_y, elongation, axis_deg)


def _touching_pairs(runs: Runs, diagonal_labels: Sequence[int]) -> tuple[Ints, Ints]:
    """Return the index pairs of runs that touch and have the same label."""
    # With the rows laid end to end, the runs above any run are one slice, found by binary search.
    stride = runs.x1.max(initial=0) + 1
    starts, ends = runs.y * stride + runs.x0, runs.y * stride + runs.x1
    reach = np.isin(runs.label, diagonal_labels)
    first_above = np.searchsorted(ends, starts - stride - reach, side="right")
    count_above = np.searchsorted(starts, ends - stride + reach, side="left") - first_above
    lower = np.repeat(np.arange(len(runs)), count_above)
    place_in_slice = np.arange(len(lower)) - (np.cumsum(count_above) - count_above)[lower]
    upper = first_above[lower] + place_in_slice
    abutting = np.flatnonzero((ends[:-1] == starts[1:]) & (runs.label[:-1] == runs.label[1:]))
    upper, lower = np.append(upper, abutting), np.append(lower, abutting + 1)
    same_label = runs.label[upper] == runs.label[lower]
    return upper[same_label], lower[same_label]


def join(count: int, left: Ints, right: Ints) -> Ints:
    """Union-find over all pairs at once. Gives each item the lowest index that it is joined to."""
    roots = np.arange(count)
    while len(left):
        np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
        left, right = roots[left], roots[right]
        apart = left != right
        left, right = left[apart], right[apart]
    return roots


def principal_axis(xx: Floats, yy: Floats, xy: Floats) -> tuple[Floats, Floats]:
    """Elongation and long-axis angle from the eigenvalues and eigenvectors of a 2 by 2 covariance."""
    mean, half_gap = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    along = np.maximum(mean + half_gap, _LEAST_VARIANCE)
    across = np.maximum(mean - half_gap, _LEAST_VARIANCE)
    clockwise_from_east = np.degrees(np.arctan2(2 * xy, xx - yy)) / 2
    return np.sqrt(along / across), clockwise_from_east + 90
