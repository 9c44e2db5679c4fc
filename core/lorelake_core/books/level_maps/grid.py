"""Measures a map's square grid, from how its thin lines repeat both across and down."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import fft, ndimage

from lorelake_core.books.level_maps.model import Grid

Floats = NDArray[np.float32]

LONGEST_SIDE_PX = 1600
SMALLEST_SQUARE_PX = 9  # JPEG's blocks are 8 wide
SMALLEST_SQUARE_PT = 4.5  # anything finer is hatching or a halftone
FEWEST_SQUARES = 3, 6  # along the shorter side and the longer
STROKE_PX = 7  # a line must run this far to stand out from texture
STRONGEST_LINE = 12  # grey levels; a wall counts for no more than a faint line does
BAND_PX = 48
MULTIPLES = np.arange(1, 5)
# An illustration can be a little regular by chance, so a faint grid must also keep in step across the whole picture.
LEAST_REGULARITY, PLAIN_REGULARITY = 0.035, 0.12
LEAST_STEADINESS = 2.9  # in standard errors
# Twice a square's side repeats as well as the side does, so the smaller wins if it does nearly as well.
NEARLY = 0.75


def find_grid(picture: Image.Image, pixels_per_pt: float, own_pixels_per_pt: float | None = None) -> Grid | None:
    """The grid in points from the picture's top left, or None. It may have been drawn at other than its own rate."""
    reduction = -(-max(picture.size) // LONGEST_SIDE_PX)
    grey, scale = np.asarray(picture.convert("L").reduce(reduction), np.float32), pixels_per_pt / reduction
    smallest = scale * max(SMALLEST_SQUARE_PT, SMALLEST_SQUARE_PX / min(scale, own_pixels_per_pt or scale))
    largest = min(np.sort(grey.shape) / FEWEST_SQUARES)
    if largest <= 1.1 * smallest:
        return None
    bands = _line_profiles(grey), _line_profiles(grey.T)
    sides = np.exp(np.arange(np.log(smallest), np.log(largest), 0.002))
    regularity = np.minimum(*(_regularity(profiles, sides) for profiles in bands))
    best = int(regularity.argmax())
    if regularity[best] < LEAST_REGULARITY:
        return None
    fractions = (np.flatnonzero(abs(sides * parts / sides[best] - 1) < 0.015) for parts in (5, 4, 3, 2, 1))
    near = next(near for near in fractions if len(near) and regularity[near].max() >= NEARLY * regularity[best])
    across, down = (profiles.sum(axis=0) for profiles in bands)
    side, (x, y) = _fitted(sides[near[regularity[near].argmax()]], [across, down])
    steadiness = min(_steadiness(across, side, x), _steadiness(down, side, y))
    if regularity[best] < PLAIN_REGULARITY and steadiness < LEAST_STEADINESS:
        return None
    return Grid(side / scale, (x / scale, y / scale))


def _line_profiles(grey: Floats) -> Floats:
    """For each band of rows, how much each column is like an upright line, whether dark or light."""
    smooth = ndimage.uniform_filter1d(grey, STROKE_PX, axis=0)[:: STROKE_PX // 2]
    lines = np.minimum(abs(smooth - ndimage.uniform_filter1d(smooth, 7, axis=1)), STRONGEST_LINE)
    profiles = np.add.reduceat(lines, np.arange(0, len(lines), BAND_PX // (STROKE_PX // 2)), axis=0)
    return np.asarray(ndimage.gaussian_filter1d(profiles, 1, axis=1) - ndimage.gaussian_filter1d(profiles, 6, axis=1))


def _regularity(profiles: Floats, sides: NDArray[np.float64]) -> NDArray[np.float64]:
    """How like itself the picture is when moved by each side and by its multiples, up to 1.

    Bands are compared only with themselves, so floors that are drawn out of step with each other still agree.
    """
    width = profiles.shape[1]
    length = fft.next_fast_len(2 * width)
    likeness = fft.irfft((abs(fft.rfft(profiles, length)) ** 2).sum(axis=0), length)[:width]
    likeness /= max(likeness[0], 1e-6)
    shifted = np.interp(np.outer(sides, MULTIPLES), np.arange(width), likeness, right=0)
    # One pair of parallel walls repeats once, so the first two shifts must both agree.
    return np.asarray(np.minimum(shifted.mean(axis=1), 2 * shifted[:, :2].min(axis=1)))


def _steadiness(profile: Floats, side: float, offset: float) -> float:
    """How surely there is a line at each step of the grid: their mean strength over its standard error."""
    strengths = np.interp(np.arange(offset, len(profile), side), np.arange(len(profile)) + 0.5, profile)
    return float(strengths.mean() / max(strengths.std(), 1e-6) * np.sqrt(len(strengths)))


def _fitted(rough: float, profiles: list[Floats]) -> tuple[float, list[float]]:
    """The side near this one, and the offset along each axis, that put the most lines on the grid."""

    def fit(side: float, profile: Floats) -> tuple[float, float]:
        offsets = np.arange(0, side, 0.5)
        places = offsets[:, None] + np.arange(0, len(profile), side)
        totals = np.interp(places, np.arange(len(profile)) + 0.5, profile, right=0).sum(axis=1)
        return float(totals.max()), float(offsets[totals.argmax()])

    sides = (rough * np.linspace(0.985, 1.015, 121)).tolist()
    side = max(sides, key=lambda side: sum(fit(side, profile)[0] for profile in profiles))
    return side, [fit(side, profile)[1] for profile in profiles]
