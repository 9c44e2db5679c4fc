"""Finds the places on a picture where a short label may stand, at any size and whichever way up."""

import numpy as np
from PIL import Image

from lorelake_core.books.level_maps.pixel_keys.network import Floats, run, sigmoid

# The network gives each cell a logit, the offset in cells to a label's centre, and the label's log size in cells.
CELL_PX = 8
# The heights that it knows. They span more than a doubling, so halving the picture again and again misses none.
HEIGHTS_PX = (7.5, 20.0)
MOST_PIXELS = 1_400_000
# A picture of fewer pixels is enlarged towards this many, since its keys may be tiny.
LEAST_PIXELS = 400_000
MOST_ENLARGEMENT = 1.4
SHORTEST_SIDE_PX = 32
LEAST_PROBABILITY = 0.17


def find_boxes(picture: Image.Image, most: int) -> Floats:
    """Boxes as rows of centre x, centre y, width and height in the picture's pixels, the likeliest first."""
    pixels = picture.width * picture.height
    scale = min(MOST_ENLARGEMENT, (min(max(pixels, LEAST_PIXELS), MOST_PIXELS) / pixels) ** 0.5)
    found, level = [np.empty((0, 5), np.float32)], picture
    while min(picture.size) * scale >= SHORTEST_SIDE_PX:
        level = level.resize((round(picture.width * scale), round(picture.height * scale)), Image.Resampling.HAMMING)
        rows = decode(run("finder", np.asarray(level)[None])[0])
        rows[:, :4] *= np.tile(np.divide(picture.size, level.size), 2)
        found.append(rows)
        scale /= 2
    rows = np.concatenate(found)
    boxes = rows[np.argsort(-rows[:, 4], kind="stable")[: 4 * most], :4]
    return boxes[distinct(boxes, most_overlap=0.55)[:most]]


def decode(cells: Floats) -> Floats:
    """The network's likely cells, as rows of a box and its probability."""
    probabilities = sigmoid(cells[..., 0])
    rows, columns = np.nonzero(probabilities >= LEAST_PROBABILITY)
    likely = cells[rows, columns]
    centres = np.column_stack([columns, rows]) + 0.5 + likely[:, 1:3]
    sizes = np.exp(likely[:, 3:5].clip(-2, 3))
    return np.column_stack([centres * CELL_PX, sizes * CELL_PX, probabilities[rows, columns]]).astype(np.float32)


def overlaps(boxes: Floats, others: Floats) -> Floats:
    """For each pair, the part of the larger box that the two share."""

    def shared(axis: int) -> Floats:
        sides, other_sides = boxes[:, None, axis + 2], others[:, axis + 2]
        reach = (sides + other_sides) / 2 - abs(boxes[:, None, axis] - others[:, axis])
        return np.asarray(np.minimum(reach.clip(0), np.minimum(sides, other_sides)))

    return np.asarray(shared(0) * shared(1) / np.maximum.outer(boxes[:, 2:].prod(axis=1), others[:, 2:].prod(axis=1)))


def distinct(boxes: Floats, most_overlap: float) -> list[int]:
    """The indexes of the boxes that no kept box before them overlaps."""
    covers = overlaps(boxes, boxes) > most_overlap
    kept, is_covered = [], np.zeros(len(boxes), bool)
    for index in range(len(boxes)):
        if not is_covered[index]:
            kept.append(index)
            is_covered |= covers[index]
    return kept
