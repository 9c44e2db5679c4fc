"""Labels a damaged map, strip by strip.

A class is surely present where a small block of pixels is all close to its colour. A pixel keeps the class of its
colour if that class is surely present nearby. Any other pixel is a fringe, noise or a thin feature: see `blends`.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lorelake_core.maps.scenes.catalog import OBJECT, Catalog
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.colours import Channels, Colours, from_hex, packed_pixels, strips, to_channels, to_hex
from lorelake_core.maps.scenes.model import Damage
from lorelake_core.maps.scenes.repair.blends import class_bits, dissolve_slivers, unmix
from lorelake_core.maps.scenes.repair.colour_table import CLOSE, EXACT, FAR, ColourTable, Guess, Labels
from lorelake_core.maps.scenes.repair.neighbours import spread
from lorelake_core.maps.scenes.repair.off_palette import find_off_palette, off_palette_colours
from lorelake_core.maps.scenes.repair.palette import fit_palette, in_catalog_space, sample_flat_colours
from lorelake_core.maps.scenes.runs import Ints, Runs, merged_runs, run_starts, runs_from_starts

_REACH_PX = 6  # how far from a sure pixel its class counts as nearby
_MARGIN_ROWS = _REACH_PX + 2  # a strip sees this much of its neighbours, so that no seam shows
_CLOSE_DISTANCE = 16  # in RGB, on a map with no noise


def restore(image: Image.Image, catalog: Catalog) -> tuple[ClassMap, Damage]:
    classes = [entry for entry in catalog.classes if entry.hex]
    tolerances = {label: entry.tolerance for label, entry in enumerate(classes) if entry.tolerance is not None}
    listed = to_channels(from_hex(catalog.colours))
    image = in_catalog_space(image, listed)
    sample = sample_flat_colours(image)
    painted = fit_palette(sample, listed, fixed=list(tolerances))
    table = ColourTable(listed, painted, tolerances, close=_CLOSE_DISTANCE + 1.5 * sample.noise)

    labelled, off_palette = _RunCollector(image.size), _RunCollector(image.size)
    run_colours, plain = [], []
    for top, bottom in strips(image, least_rows=16 * _MARGIN_ROWS):
        first = max(0, top - _MARGIN_ROWS)
        colours = packed_pixels(image.crop((0, first, image.width, min(image.height, bottom + _MARGIN_ROWS))))
        guess = table.guess(colours)
        labels, off_palette_pixels = _label_strip(colours, guess, painted, sample.noise)
        table.enforce_tolerances(labels, colours)
        own = slice(top - first, bottom - first)
        starts = labelled.add(labels[own], top)
        run_colours.append(colours[own].take(starts + np.diff(starts, append=labels[own].size) // 2))
        plain.append(guess.plain_label[own].astype(np.min_scalar_type(len(classes))))
        off_palette.add(off_palette_pixels[own], top)

    names, runs = tuple(entry.name for entry in classes), labelled.runs()
    objects = [label for label, entry in enumerate(classes) if entry.intent_type == OBJECT and label not in tolerances]
    settled = dissolve_slivers(ClassMap(*image.size, names, runs), np.concatenate(run_colours), painted, objects)
    pixels = ClassMap(*image.size, names, merged_runs(runs.y * image.width + runs.x0, settled, *image.size))
    off_palette_runs = off_palette.runs()
    off_palette_runs = off_palette_runs.take(np.flatnonzero(off_palette_runs.label))
    return pixels, Damage(
        painted_colours=tuple(to_hex(colour) for colour in painted.T),
        repaired_px=_count_changes(pixels, plain),
        off_palette_px=int(off_palette_runs.length.sum()),
        off_palette_colours=off_palette_colours(off_palette_runs, names, listed, image.width * image.height),
    )


def _count_changes(pixels: ClassMap, plain_strips: list[NDArray[np.unsignedinteger]]) -> int:
    labels = np.split(pixels.labels(), np.cumsum([len(strip) for strip in plain_strips[:-1]], dtype=np.int64))
    pairs = zip(labels, plain_strips, strict=True)
    return sum(int(np.count_nonzero((new != old) & (new != len(pixels.names)))) for new, old in pairs)


def _label_strip(colours: Colours, guess: Guess, painted: Channels, noise: float) -> tuple[Labels, Colours]:
    """Return each pixel's label, and its colour if that is off the palette."""
    own_bit = class_bits(guess.label, painted.shape[1])
    solid = spread(own_bit, 1, np.bitwise_and)
    sure = solid * spread(guess.fit <= CLOSE, 1, np.bitwise_and)
    nearby = spread(sure, _REACH_PX, np.bitwise_or)
    is_far = guess.fit == FAR
    doubtful = np.flatnonzero(((own_bit & nearby == 0) | is_far) & (guess.fit != EXACT) & (nearby != 0))
    unmixed = unmix(to_channels(colours.take(doubtful)), nearby.take(doubtful), painted, noise)
    labels = guess.label.copy()
    # A patch this wide cannot be a thin feature diluted by its neighbours.
    is_too_wide = unmixed.is_unexplained & (solid.take(doubtful) != 0) & ~is_far.take(doubtful)
    labels.ravel()[doubtful[~is_too_wide]] = unmixed.label[~is_too_wide]
    is_fringe = np.zeros_like(is_far)
    is_fringe.ravel()[doubtful] = unmixed.is_fringe
    off_palette = find_off_palette(colours, guess.fit, is_fringe, noise)
    np.copyto(labels, guess.plain_label, where=off_palette != 0)
    return labels, off_palette


class _RunCollector:
    """Gathers the runs of equal values in strips that come from the top down."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._starts: list[Ints] = []
        self._values: list[NDArray[np.unsignedinteger]] = []

    def add(self, strip: NDArray[np.unsignedinteger], top: int) -> Ints:
        """Add a strip's runs, and return where each starts in the strip."""
        starts = run_starts(strip)
        self._starts.append(starts + top * strip.shape[1])
        self._values.append(strip.ravel()[starts])
        return starts

    def runs(self) -> Runs:
        return runs_from_starts(np.concatenate(self._starts), np.concatenate(self._values, dtype=np.int64), *self._size)
