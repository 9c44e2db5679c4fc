"""Finds and sums up the colours that someone painted, but that the catalog lacks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lorelake_core.maps.scenes.colours import (
    RGB_MASK,
    Channels,
    Colours,
    nearest,
    squared_distances,
    to_channels,
    to_hex,
)
from lorelake_core.maps.scenes.components import number_components
from lorelake_core.maps.scenes.model import OffPaletteColour, percent
from lorelake_core.maps.scenes.repair.colour_table import EXACT, FAR, Fits
from lorelake_core.maps.scenes.repair.neighbours import four_neighbours, spread
from lorelake_core.maps.scenes.repair.palette import MOST_NOISE
from lorelake_core.maps.scenes.runs import Runs, group_areas

_MOST_COLOURS = 10
_LEAST_PATCH_PX = 20
_SAME_COLOUR_DISTANCE = 30
_RIM_PX = 3
_WIDE_PX = 9  # wider than a block of JPEG
_RIM, _CORE = 1 << 24, 2 << 24
_FLAT_DISTANCE = 6  # in RGB between neighbours, on a map with no noise


def find_off_palette(colours: Colours, fit: Fits, is_fringe: NDArray[np.bool_], noise: float) -> Colours:
    """Return the colours of pixels that were painted in a colour that the catalog lacks, and 0 elsewhere.

    Those are far from every class and form a flat patch, a crisp line or a wide stretch, which damage never does. The
    alpha byte says whether a pixel is in a patch's core or its blurred rim.
    """
    is_far = fit == FAR
    if noise >= MOST_NOISE:
        return np.where(is_far, colours & RGB_MASK | _CORE, 0)
    is_candidate = is_far & ~is_fringe
    is_core = np.zeros_like(is_far)

    inner = np.flatnonzero(spread(is_far, 1, np.bitwise_and) & is_candidate)
    steps = to_channels(colours.take(four_neighbours(inner, fit.shape))) - to_channels(colours.take(inner))[:, None]
    is_core.ravel()[inner] = np.square(steps).sum(axis=0).max(axis=0) <= (_FLAT_DISTANCE + 2 * noise) ** 2
    is_core = spread(is_core, 1, np.bitwise_and)
    if len(inner):
        is_core |= spread(is_far, _WIDE_PX // 2, np.bitwise_and)
    is_rim = spread(is_core, _RIM_PX, np.bitwise_or) & is_far

    rest = np.flatnonzero(is_candidate & ~is_core)
    around = four_neighbours(rest, fit.shape)
    is_core.ravel()[rest] = ((colours.take(around) == colours.take(rest)) | (fit.take(around) == EXACT)).all(axis=0)
    off_palette = np.zeros_like(colours)
    off_palette[is_rim] = colours[is_rim] & RGB_MASK | _RIM
    off_palette[is_core] = colours[is_core] & RGB_MASK | _CORE
    return off_palette


def off_palette_colours(
    runs: Runs, names: Sequence[str], listed: Channels, total_px: int
) -> tuple[OffPaletteColour, ...]:
    """List the commonest off-palette colours, ignoring stray pixels. Run labels come from `find_off_palette`."""
    run_colours = runs.label.astype(np.uint32)
    patch, count = number_components(replace(runs, label=np.zeros_like(runs.label)))
    patch_px = group_areas(runs, patch, count)[patch]
    channels, length = to_channels(run_colours), runs.length
    left = np.flatnonzero(patch_px >= _LEAST_PATCH_PX)
    found = []
    for _ in range(_MOST_COLOURS):
        core = left[run_colours[left] >= _CORE]
        if not len(core):
            break
        _, first, same = np.unique(run_colours[core], return_index=True, return_inverse=True)
        colour = channels[:, core[first[np.bincount(same, weights=length[core]).argmax()]]]
        is_alike = squared_distances(channels[:, left], colour) <= _SAME_COLOUR_DISTANCE**2
        alike, left = left[is_alike], left[~is_alike]
        px_by_patch = np.bincount(patch[alike], weights=length[alike])
        if px_by_patch.max() < _LEAST_PATCH_PX:
            continue
        largest = alike[patch[alike] == px_by_patch.argmax()]
        middle, area = largest[len(largest) // 2], int(length[alike].sum())
        (label,), _ = nearest(colour[:, None], listed)
        x, y = int(runs.x0[middle] + length[middle] // 2), int(runs.y[middle])
        found.append(OffPaletteColour(to_hex(colour), area, percent(area, total_px), x, y, names[label]))
    return tuple(sorted(found, key=lambda row: -row.area_px))
