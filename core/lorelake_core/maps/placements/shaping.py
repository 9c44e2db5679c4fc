"""Shapes the ground to its map: lower under paths and water, and level under the placements that ask for a pad."""

from collections.abc import Sequence

import numpy as np

from lorelake_core.maps.placements.geometry import Frame
from lorelake_core.maps.placements.model import Placement
from lorelake_core.maps.placements.patches import Bools
from lorelake_core.maps.placements.terrain import Terrain
from lorelake_core.maps.scenes.heightmap import MAX_KEPT_SIDE, Heightmap
from lorelake_core.maps.scenes.runs import Floats

PATH_DEPTH_M, PATH_BLUR_M = 0.25, 0.5
WATER_DEPTH_M, BANK_WIDTH_M = 1.5, 2.0
PAD_SCALE, PAD_SKIRT_M = 1.3, 1.0
MIN_CELLS = 512  # along the longer side, so that a coarse heightmap can still hold a path


def shaped_ground(
    frame: Frame, terrain: Terrain, water_level_m: float | None, padded: Sequence[Placement]
) -> Heightmap:
    from scipy.ndimage import distance_transform_edt, gaussian_filter

    shape = np.ceil(frame.size_m[::-1] / frame.size_m.max() * MIN_CELLS).astype(np.int64) + 1
    if frame.ground:
        shape = np.maximum(shape, frame.ground.levels.shape).clip(max=MAX_KEPT_SIDE)
    heights = frame.ground.grid_m(*shape) if frame.ground else np.zeros(shape)
    cell_m = frame.size_m[::-1] / (shape - 1)
    rows, columns = (
        np.linspace(0, size - 1e-9, n).astype(int) for n, size in zip(shape, terrain.labels.shape, strict=True)
    )
    labels = terrain.labels[np.ix_(rows, columns)]
    is_water = terrain.is_water[labels]
    heights -= PATH_DEPTH_M * gaussian_filter(terrain.is_path[labels].astype(np.float64), PATH_BLUR_M / cell_m)
    if water_level_m is not None and is_water.any():
        # The bed falls away inside the shore. Lowering the banks too would leave the water's edge in the air.
        from_shore_m = np.inf if is_water.all() else gaussian_filter(distance_transform_edt(is_water, cell_m), 1)
        depth = _eased(np.asarray(from_shore_m / BANK_WIDTH_M))
        heights += depth * (np.minimum(heights, water_level_m) - WATER_DEPTH_M - heights)
    _level_pads(heights, frame, is_water, padded)
    return Heightmap.of_heights(heights)


def _level_pads(heights: Floats, frame: Frame, is_water: Bools, padded: Sequence[Placement]) -> None:
    """Raise the ground round each footprint to its highest point. Where pads meet, each keeps its own level."""
    z_m, x_m = (np.linspace(-side / 2, side / 2, n) for side, n in zip(frame.size_m[::-1], heights.shape, strict=True))
    cell_m = float(np.hypot(x_m[1] - x_m[0], z_m[1] - z_m[0]))
    unlevelled, footprints = heights.copy(), []
    for placement in padded:
        half_width, half_depth = placement.scale_m[0] / 2, placement.scale_m[2] / 2
        reach_m = np.hypot(half_width, half_depth) * PAD_SCALE + PAD_SKIRT_M + 2 * cell_m
        rows = slice(*np.searchsorted(z_m, [placement.z_m - reach_m, placement.z_m + reach_m]))
        columns = slice(*np.searchsorted(x_m, [placement.x_m - reach_m, placement.x_m + reach_m]))
        east, south = x_m[columns] - placement.x_m, z_m[rows, None] - placement.z_m
        cos, sin = np.cos(placement.yaw_rad), np.sin(placement.yaw_rad)
        along, across = np.abs(east * cos - south * sin), np.abs(east * sin + south * cos)
        is_under = np.maximum(along - half_width, across - half_depth) <= cell_m
        if not is_under.any():  # it stands outside the world
            continue
        outside_m = np.maximum(along - half_width * PAD_SCALE, across - half_depth * PAD_SCALE)
        ground = unlevelled[rows, columns]
        level = ground[is_under | (outside_m <= 0)].max()
        rise = np.where(is_water[rows, columns], 0, _eased(1 - outside_m / PAD_SKIRT_M)) * (level - ground)
        np.maximum(heights[rows, columns], ground + rise, out=heights[rows, columns], where=rise > 0)
        footprints.append((rows, columns, is_under, level))
    for rows, columns, is_under, level in footprints:
        heights[rows, columns][is_under] = level


def _eased(shares: Floats) -> Floats:
    """Rises smoothly from 0 to 1 as the shares do, and is level outside that range."""
    shares = shares.clip(0, 1)
    return shares * shares * (3 - 2 * shares)
