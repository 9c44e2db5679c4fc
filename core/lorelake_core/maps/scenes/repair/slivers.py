"""Dissolves false objects: thin patches whose colour is better explained by the classes that surround them.

Pixel by pixel, a fringe and a thin object can look alike. A whole patch's mean colour tells them apart.
"""

from collections.abc import Sequence

import numpy as np

from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.colours import Channels, Colours, to_channels
from lorelake_core.maps.scenes.components import number_components
from lorelake_core.maps.scenes.repair.blends import blend_gaps, to_luma_chroma
from lorelake_core.maps.scenes.runs import Ints, Runs, group_areas

_MOST_AREA_PER_BORDER = 2.5  # a strip 5 px wide, or a square of 10
_LEAST_MISFIT = 4  # a patch this near its own colour is always kept
_LEAST_CONTACT = 0.2  # share of a patch's border that a second neighbour needs, to count
_MISFIT_RATIO = 1.5  # a patch dissolves even if its neighbours fit this many times worse than its own class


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
