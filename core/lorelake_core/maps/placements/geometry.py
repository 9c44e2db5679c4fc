"""Geometry for placements: pixels to metres, angles, and nearest points."""

from collections.abc import Iterable, Iterator

import numpy as np

from lorelake_core.maps.placements.model import Placement, RoadNode
from lorelake_core.maps.scenes.heightmap import Heightmap
from lorelake_core.maps.scenes.model import Scene
from lorelake_core.maps.scenes.runs import Floats, Ints

_FEW_PAIRS = 100_000  # this many are compared directly, which saves importing scipy
_POINTS_AT_ONCE = 1024


class Frame:
    """Converts between pixels, which need not be square, and metres. Points are rows of (x, y) or (x, z)."""

    def __init__(self, scene: Scene, ground: Heightmap | None) -> None:
        self.size_px = np.array([scene.width_px, scene.height_px])
        self.size_m = np.array([scene.width_m, scene.depth_m], dtype=np.float64)
        self.pixel_m: Floats = self.size_m / self.size_px
        self.ground = ground

    def to_m(self, points_px: Floats | Ints) -> Floats:
        return np.asarray((points_px / self.size_px - 0.5) * self.size_m)

    def to_px(self, points_m: Floats) -> Floats:
        return np.asarray((points_m / self.size_m + 0.5) * self.size_px)

    def pixels_under(self, points_m: Floats) -> tuple[Ints, Ints]:
        x, y = np.floor(self.to_px(points_m).round(6) + 0.5).astype(np.int64).T
        return x, y

    def heights_m(self, points_m: Floats) -> Floats:
        if self.ground is None:
            return np.zeros(len(points_m))
        return self.ground.heights_m(*np.clip(points_m / self.size_m + 0.5, 0, 1).T)


def ground_points(things: Iterable[Placement | RoadNode]) -> Floats:
    """Return a row of x and z for each."""
    return np.array([(thing.x_m, thing.z_m) for thing in things]).reshape(-1, 2)


def angle_of(directions: Floats) -> Floats:
    """Return the yaw that points a model's +X along each direction: anticlockwise from east, seen from above."""
    return np.asarray(np.arctan2(0.0 - directions[:, 1], directions[:, 0]))


def axis_angle(angles: Floats) -> Floats:
    """Fold angles into the range (-90, 90] degrees, since a line has no front. Angles are in radians."""
    return np.asarray(np.pi / 2 - (np.pi / 2 - angles + 1e-9) % np.pi + 1e-9)


def length_of(line: Floats) -> float:
    return float(np.hypot(*np.diff(line, axis=0).T).sum())


def rounded(values: Floats, places: int = 3) -> Floats:
    return values.round(places) + 0.0  # adding 0.0 turns -0.0 into 0.0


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
