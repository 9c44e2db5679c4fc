"""Walls and fences, as polylines in metres."""

import numpy as np

from lorelake_core.maps.placements.geometry import Frame, length_of
from lorelake_core.maps.placements.patches import Patches
from lorelake_core.maps.placements.region import Region
from lorelake_core.maps.placements.skeleton import centre_lines, simplified, start_at_corner
from lorelake_core.maps.scenes.runs import Floats

MIN_BAR_ELONGATION = 2.5
MIN_BAR_FILL = 0.6  # share of its box that a bar fills; a bent or hollow patch fills less
MIN_STROKE_RATIO = 8  # length over width; a solid square scores 4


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


def skeleton_lines(region: Region, frame: Frame, min_length_px: float, tolerance_px: float) -> list[Floats]:
    lines = centre_lines(region, np.ones(2), min_spur=min_length_px, min_alone=min_length_px - 1)
    return [frame.to_m(simplified(line.points, tolerance_px)) for line in lines]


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
