"""The edges of regions: walls and fences as polylines, and the borders that placed objects turn to face."""

import numpy as np

from lorelake_core.maps.placements.geometry import Frame, angle_of, length_of, nearest
from lorelake_core.maps.placements.patches import Patches, Region
from lorelake_core.maps.placements.skeleton import centre_lines, simplified, start_at_corner
from lorelake_core.maps.scenes.runs import Floats

MIN_BAR_ELONGATION = 2.5
MIN_BAR_FILL = 0.6  # share of its box that a bar fills; a bent or hollow patch fills less
MIN_STROKE_RATIO = 8  # length over width; a solid square scores 4

_REACH = 16  # contour points on each side that give a direction; fewer would show the steps of the pixels
_MAX_BEND_PX = 1.0
_MAX_SNAP_RAD = np.radians(25)


def outlines(patches: Patches, tolerance_m: float) -> list[Floats]:
    """Turn each patch into polylines: one edge for a bar, the centre line of a ring or bend, else the outline."""
    frame = patches.frame
    elongation, yaws = patches.long_axes()
    centres, sides = patches.boxes_m(yaws)
    fill = patches.measures.area * frame.pixel_m.prod() / sides.prod(axis=1)
    half_lengths = np.column_stack([np.cos(yaws), -np.sin(yaws)]) * sides[:, :1] / 2
    lines = [[bar] for bar in np.stack([centres - half_lengths, centres + half_lengths], axis=1)]
    others = np.flatnonzero((elongation <= MIN_BAR_ELONGATION) | (fill < MIN_BAR_FILL))
    for index, region in zip(others, patches.regions(others), strict=True):
        lines[index] = [simplified(line, tolerance_m) for line in _traced(region, frame)]
    return [line for of_patch in lines for line in of_patch]


def fence_around(corners: Floats, padding_m: float, panel_m: float) -> Floats:
    """Return the posts of an axis-aligned rectangular fence round `corners`, about `panel_m` apart."""
    (west, north), (east, south) = corners.min(axis=0) - padding_m, corners.max(axis=0) + padding_m
    posts = np.array([(west, north), (east, north), (east, south), (west, south), (west, north)])
    sides = []
    for index in range(4):
        panels = max(1, round(length_of(posts[index : index + 2]) / panel_m))
        sides.append(np.linspace(posts[index], posts[index + 1], panels, endpoint=False))
    return np.concatenate([*sides, posts[:1]])


def _traced(region: Region, frame: Frame) -> list[Floats]:
    from skimage.measure import find_contours

    raster = region.raster()
    contours = [raster.to_px(contour) for contour in find_contours(raster.cells, 0.5, fully_connected="high")]
    if sum(map(length_of, contours)) ** 2 / (4 * region.area_px) < MIN_STROKE_RATIO:
        return [start_at_corner(frame.to_m(max(contours, key=len)))]
    lines = centre_lines(region, frame.pixel_m, min_spur=0, min_alone=0)
    return [line.points - frame.size_m / 2 for line in lines]


class Border:
    def __init__(self, region: Region, frame: Frame, hidden_by: Region | None = None) -> None:
        """Trace the region's outline, leaving out the map's own edge and any part that touches `hidden_by`."""
        stretches = _visible_contours(region, frame, hidden_by) if region else []
        self._points = frame.to_m(np.concatenate(stretches or [np.empty((0, 2))]))
        before, after = np.concatenate([_either_side(line) for line in stretches] or [np.empty((2, 0, 2))], axis=1)
        self._inward = angle_of((after - before) * frame.pixel_m) + np.pi / 2
        chord, offset = after - before, frame.to_px(self._points) - before
        bend = np.abs(chord[:, 0] * offset[:, 1] - chord[:, 1] * offset[:, 0])
        self._is_straight = bend <= _MAX_BEND_PX * np.hypot(*chord.T)

    def __bool__(self) -> bool:
        return len(self._points) > 0

    def normals(self, points: Floats) -> Floats:
        """Return, for each point, the angle that crosses the nearest border at right angles into the region."""
        return self._inward[nearest(points, self._points)]

    def bearings(self, points: Floats) -> Floats:
        """Return the angle from each point to the nearest border. Where that is straight, ignore its pixel steps."""
        index = nearest(points, self._points)
        direct, normal = angle_of(self._points[index] - points), self._inward[index]
        is_square_on = self._is_straight[index] & (np.cos(direct - normal) > np.cos(_MAX_SNAP_RAD))
        return np.where(is_square_on, normal, direct)


def _visible_contours(region: Region, frame: Frame, hidden_by: Region | None) -> list[Floats]:
    """Return the visible parts of the region's contours, in pixels, each with the region on its left."""
    from skimage.measure import find_contours

    raster = region.raster()
    stretches = []
    for contour in find_contours(raster.cells, 0.5, positive_orientation="high"):
        points = raster.to_px(contour)
        is_seen = ((points > -0.25) & (points < frame.size_px - 0.75)).all(axis=1)
        if hidden_by:
            for x, y in (np.floor(points).astype(np.int64).T, np.ceil(points).astype(np.int64).T):
                is_seen &= hidden_by.count(y, x, x + 1) == 0
        if is_seen.all():
            stretches.append(points)
            continue
        order = np.roll(np.arange(len(points) - 1), -int(is_seen.argmin()))  # the last point repeats the first
        pieces = np.split(order, np.flatnonzero(~is_seen[order]))
        stretches += [points[piece[1:]] for piece in pieces if len(piece) > 2]
    return stretches


def _either_side(line: Floats) -> Floats:
    """For each point of a line, return one point some way before it and one some way after."""
    index = np.arange(len(line))
    if np.array_equal(line[0], line[-1]):
        reach = min(_REACH, max(1, len(line) // 8))
        return line[:-1].take([index - reach, index + reach], axis=0, mode="wrap")
    first = np.clip(index - _REACH, 0, max(0, len(line) - 1 - 2 * _REACH))
    return line.take([first, first + 2 * _REACH], axis=0, mode="clip")
