"""Which points lie near which. Few points are compared directly, which saves importing scipy."""

from collections.abc import Iterator

import numpy as np

from lorelake_core.maps.scenes.runs import Floats, Ints

_FEW_PAIRS = 100_000
_POINTS_AT_ONCE = 1024


def near_pairs(points: Floats, reach: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Yield batches of index pairs: each point with every other point within its reach."""
    if len(points) ** 2 <= _FEW_PAIRS:
        first, second = np.nonzero(_distances(points, points) <= reach[:, None])
        yield first[first != second], second[first != second]
        return
    from scipy.spatial import KDTree

    tree = KDTree(points)
    for start in range(0, len(points), _POINTS_AT_ONCE):
        batch = slice(start, start + _POINTS_AT_ONCE)
        found = tree.query_ball_point(points[batch], reach[batch], return_sorted=False)
        first = start + np.repeat(np.arange(len(found)), [len(indices) for indices in found])
        second = np.concatenate(found).astype(np.int64)
        yield first[first != second], second[first != second]


def nearest(points: Floats, targets: Floats) -> Ints:
    """Return the index of each point's nearest target. Ties go to the first, whatever other targets there are."""
    if len(points) * len(targets) <= _FEW_PAIRS or len(targets) == 1:
        return np.asarray(_distances(points, targets).round(9).argmin(axis=1))
    from scipy.spatial import KDTree

    distances, indices = KDTree(targets).query(points, k=min(8, len(targets)))
    distances = distances.round(9)
    return np.asarray(np.where(distances == distances[:, :1], indices, len(targets)).min(axis=1))


def _distances(points: Floats, targets: Floats) -> Floats:
    return np.asarray(np.hypot(points[:, :1] - targets[:, 0], points[:, 1:] - targets[:, 1]))
