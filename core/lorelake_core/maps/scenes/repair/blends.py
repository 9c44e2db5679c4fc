"""Explains a doubtful pixel as a blend of two classes, and picks the one that it mostly is.

Resampling mixes whole colours, but JPEG and WebP blur hue while keeping brightness sharp. So brightness and hue may
each be mixed in its own proportion, and brightness counts for more.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.colours import Channels, Colours, squared_distances, to_channels
from lorelake_core.maps.scenes.components import number_components
from lorelake_core.maps.scenes.runs import Ints, Runs, group_areas

ClassSets = NDArray[np.unsignedinteger]  # a bit for each class; past 64 classes, several share a bit

_CHROMA_WEIGHT = 0.6
_LUMA_CHROMA = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], dtype=np.float32)

_MOST_AREA_PER_BORDER = 2.5  # a strip 5 px wide, or a square of 10
_LEAST_MISFIT = 4  # a patch this near its own colour is always kept
_LEAST_CONTACT = 0.2  # share of a patch's border that a second neighbour needs, to count
_MISFIT_RATIO = 1.5  # a patch dissolves even if its neighbours fit this many times worse than its own class
_LUMA_CHROMA[1:] *= _CHROMA_WEIGHT
# A class that is not seen nearby has to explain a pixel this much better than those that are.
_NOT_NEARBY_MARGIN = 4
_NOISE_SHARE = 0.55  # noise, as an RGB distance, rarely moves a colour further than this in these channels
# Sharp resampling and compression ring: beside an edge, a colour overshoots by up to this share of the step.
_OVERSHOOT = 0.12
# Of two classes that could each have been diluted to a colour, the nearer is likelier.
_DILUTION_COST = 0.25


class Unmixed(NamedTuple):
    label: Ints
    is_fringe: NDArray[np.bool_]  # a blend of two classes that are both nearby
    is_unexplained: NDArray[np.bool_]  # no nearby class explains it, so it was read as a thin feature


def to_luma_chroma(rgb: Channels) -> Channels:
    # Not a matrix product, which would wake a pool of threads for three rows.
    red, green, blue = _LUMA_CHROMA.T[:, :, None]
    mixed: Channels = red * rgb[0] + green * rgb[1] + blue * rgb[2]
    return mixed


def class_bits(labels: NDArray[np.integer], class_count: int) -> ClassSets:
    """Return each label's bit in a set of classes; 0 for the label of unassigned pixels."""
    word = np.min_scalar_type(1 << min(class_count - 1, 63))
    bits: ClassSets = (labels < class_count).astype(word) << (labels & 63).astype(word)
    return bits


def unmix(rgb: Channels, nearby: ClassSets, painted: Channels, noise: float) -> Unmixed:
    """Pick a class for each doubtful pixel. `nearby` holds the classes, at least one, that are surely round it."""
    colours, palette = to_luma_chroma(rgb), to_luma_chroma(painted)
    bits = class_bits(np.arange(palette.shape[1]), palette.shape[1])
    beside = [
        (label, np.flatnonzero(nearby & bits[label])) for label in np.flatnonzero(bits & np.bitwise_or.reduce(nearby))
    ]
    labels = np.zeros(len(nearby), dtype=np.int64)
    squares = np.full(len(nearby), np.inf, dtype=np.float32)
    for label, pixels in beside:
        distances = squared_distances(colours.take(pixels, axis=1), palette[:, label])
        labels[pixels[distances < squares[pixels]]] = label
        squares[pixels] = np.minimum(squares[pixels], distances)
    residual = np.sqrt(squares)
    for label, pixels in beside:
        pixels = pixels[labels[pixels] != label]
        gaps = blend_gaps(colours.take(pixels, axis=1), palette.take(labels[pixels], axis=1), palette[:, label, None])
        residual[pixels] = np.minimum(residual[pixels], gaps)
    margin = _NOT_NEARBY_MARGIN + _NOISE_SHARE * noise
    odd = np.flatnonzero(residual > margin)
    is_fringe = (residual <= margin) & (nearby & (nearby - 1) != 0)
    labels[odd] = _thin_features(colours.take(odd, axis=1), labels[odd], residual[odd] - np.float32(margin), palette)
    return Unmixed(labels, is_fringe, residual > margin)


def _thin_features(colours: Channels, ground_labels: Ints, gaps_to_beat: Channels, palette: Channels) -> Ints:
    """Label pixels of thin lines and dots, by reading each as a blend of some class with the ground under it."""
    ground = palette.take(ground_labels, axis=1)
    from_ground = np.linalg.norm(colours - ground, axis=0)
    labels = ground_labels.copy()
    least_cost = gaps_to_beat + _DILUTION_COST * from_ground
    for label, colour in enumerate(palette.T):
        distance = np.sqrt(squared_distances(colours, colour))
        cost = blend_gaps(colours, ground, colour[:, None]) + _DILUTION_COST * distance
        np.copyto(labels, np.where(distance < from_ground, label, ground_labels), where=cost < least_cost)
        np.minimum(least_cost, cost, out=least_cost)
    return labels


def blend_gaps(colours: Channels, one: Channels, other: Channels) -> Channels:
    """The distance from each colour to the nearest blend of two others."""
    offset, span = colours - one + _OVERSHOOT * (other - one), (1 + 2 * _OVERSHOOT) * (other - one)
    luma_gap = offset[0] - np.clip(offset[0], np.minimum(span[0], 0), np.maximum(span[0], 0))
    share = np.clip((offset[1] * span[1] + offset[2] * span[2]) / (span[1] ** 2 + span[2] ** 2 + 1e-6), 0, 1)
    gaps: Channels = np.sqrt(luma_gap**2 + (offset[1] - share * span[1]) ** 2 + (offset[2] - share * span[2]) ** 2)
    return gaps


def dissolve_slivers(pixels: ClassMap, run_colours: Colours, painted: Channels, object_labels: Sequence[int]) -> Ints:
    """Return each run's label after dissolving slivers. `run_colours` holds the colour of each run's middle pixel."""
    labels = pixels.runs.label.copy()
    chosen = np.flatnonzero(np.isin(labels, object_labels))
    if not len(chosen):
        return labels
    runs = pixels.runs.take(chosen)
    patch, count = number_components(runs)
    area = group_areas(runs, patch, count)
    first, second, border = _main_neighbours(pixels, chosen, runs, patch, count)

    palette, colours = to_luma_chroma(painted), to_luma_chroma(to_channels(run_colours[chosen]))
    mean = np.array([np.bincount(patch, channel * runs.length) / area for channel in colours], dtype=np.float32)
    own = np.zeros(count, dtype=np.int64)
    own[patch] = runs.label
    misfit = np.linalg.norm(mean - palette[:, own], axis=0)
    is_sliver = (area <= _MOST_AREA_PER_BORDER * border) & (misfit > _LEAST_MISFIT)
    is_sliver &= blend_gaps(mean, palette[:, first], palette[:, second]) < _MISFIT_RATIO * misfit

    false = np.flatnonzero(is_sliver[patch])
    options = np.array([first[patch[false]], second[patch[false]]])
    distances = np.square(palette[:, options] - colours[:, None, false]).sum(axis=0)
    labels[chosen[false]] = np.where(distances[0] <= distances[1], *options)
    return labels


def _main_neighbours(pixels: ClassMap, chosen: Ints, runs: Runs, patch: Ints, count: int) -> tuple[Ints, Ints, Ints]:
    """Return the two classes that each patch borders most (or one class twice), and its border's rough length."""
    middle, every_label, unassigned = (runs.x0 + runs.x1) // 2, pixels.runs.label, len(pixels.names)
    beside = np.concatenate(
        [
            every_label[chosen - (runs.x0 > 0)],
            every_label[chosen + (runs.x1 < pixels.width)],
            pixels.labels_at(middle, np.maximum(runs.y - 1, 0)),
            pixels.labels_at(middle, np.minimum(runs.y + 1, pixels.height - 1)),
        ]
    )
    is_other = (beside != np.tile(runs.label, 4)) & (beside != unassigned)
    lengths = np.concatenate([np.ones(2 * len(runs)), runs.length, runs.length])[is_other]
    pairs, pair = np.unique((np.tile(patch, 4) * unassigned + beside)[is_other], return_inverse=True)
    contact = np.bincount(pair, lengths)
    order = np.lexsort((-contact, pairs // unassigned))
    (owner, label), contact = np.divmod(pairs[order], unassigned), contact[order]
    border = np.bincount(owner, contact, minlength=count).astype(np.int64)
    rank = np.arange(len(owner)) - np.searchsorted(owner, owner)
    first = np.zeros(count, dtype=np.int64)
    first[owner[rank == 0]] = label[rank == 0]
    second, counts = first.copy(), (rank == 1) & (contact >= _LEAST_CONTACT * border[owner])
    second[owner[counts]] = label[counts]
    return first, second, border
