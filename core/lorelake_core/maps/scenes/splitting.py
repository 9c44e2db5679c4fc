"""Cuts long patches, such as a terrace of houses or a wall, into equal pieces."""

import numpy as np

from lorelake_core.maps.scenes.components import Components
from lorelake_core.maps.scenes.runs import Floats, Ints, Runs


def split_long_patches(runs: Runs, patch: Ints, shapes: Components, ratios: Floats) -> tuple[Runs, Ints, int]:
    """Cuts each patch across its long axis into the fewest pieces that are within its ratio of length to width.

    Gives the runs, each run's piece and the number of pieces. A patch's pieces follow each other from its top or left.
    """
    is_cuttable = np.isfinite(ratios)[patch]
    whole, cuttable = np.flatnonzero(~is_cuttable), np.flatnonzero(is_cuttable)
    length = runs.length[cuttable]
    run = cuttable.repeat(length)  # from here on, one item per pixel
    x = runs.x0[run] + np.arange(len(run)) - (np.cumsum(length) - length).repeat(length)
    y, owner = runs.y[run], patch[run]

    angle = np.radians(shapes.axis_deg)
    east, south = np.sin(angle), -np.cos(angle)
    sign = np.where(np.where(abs(east) > abs(south), east, south) < 0, -1, 1)
    east, south = (east * sign)[owner], (south * sign)[owner]
    along, long_side = _extents(x * east + y * south, owner, len(ratios))
    _, short_side = _extents(y * east - x * south, owner, len(ratios))
    cuts = np.maximum(1, np.ceil(np.round(long_side / short_side / ratios, 6))).astype(np.int64)
    first_piece = np.cumsum(cuts) - cuts
    piece = first_piece[owner] + ((along + 0.5) / long_side[owner] * cuts[owner]).astype(np.int64)

    starts = np.flatnonzero((np.diff(run, prepend=-1) != 0) | (np.diff(piece, prepend=-1) != 0))
    source = np.concatenate([whole, run[starts]])
    x0 = np.concatenate([runs.x0[whole], x[starts]])
    x1 = np.concatenate([runs.x1[whole], x[starts] + np.diff(starts, append=len(run))])
    order = np.lexsort((x0, source))
    used, pieces = np.unique(np.concatenate([first_piece[patch[whole]], piece[starts]]), return_inverse=True)
    return Runs(runs.label[source], runs.y[source], x0, x1).take(order), pieces[order], len(used)


def _extents(positions: Floats, owner: Ints, count: int) -> tuple[Floats, Floats]:
    """Each position from the least of its patch, and each patch's extent in pixels."""
    least, extent = np.full(count, np.inf), np.zeros(count)
    np.minimum.at(least, owner, positions)
    offsets = positions - least[owner]
    np.maximum.at(extent, owner, offsets)
    return offsets, extent + 1
