"""Array operations on each pixel's neighbours."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lorelake_core.maps.scenes.runs import Ints

_Grid = TypeVar("_Grid", bound=NDArray[Any])


def spread(grid: _Grid, radius: int, combine: np.ufunc) -> _Grid:
    """Combine each cell with all cells within `radius`: a dilation with `or`, an erosion with `and`."""
    reach = 0
    while reach < radius:
        step = min(reach + 1, radius - reach)
        reach += step
        for before, after in ((np.s_[:-step], np.s_[step:]), (np.s_[:, :-step], np.s_[:, step:])):
            source, grid = grid, grid.copy()
            combine(grid[before], source[after], out=grid[before])
            combine(grid[after], source[before], out=grid[after])
    return grid


def four_neighbours(pixels: Ints, shape: tuple[int, ...]) -> Ints:
    """Return the flat indices of each pixel's four neighbours. At the edge, the pixel itself stands in."""
    height, width = shape
    y, x = np.divmod(pixels, width)
    return pixels + np.array([-1 * (x > 0), x < width - 1, -width * (y > 0), width * (y < height - 1)])
