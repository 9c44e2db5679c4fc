"""Redraws a page as dark ink on white, whatever its letters are printed on."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Grey = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Slices = tuple[slice, slice]

LIGHTEST_PANEL = 165
GROUND_SHRINK = 4  # the ground changes slowly, so it is measured on a smaller picture
GROUND_WINDOW = 1 / 70  # of the page's shorter side: wider than any stroke of a letter
FAINTEST_INK = 70  # grey levels under the ground

SOLID_SHARE = 0.62  # of a shape is dark, where the rest is light letters on it
FEWEST_PANEL_LETTERS = 8
BADGE_SIDES = (1 / 90, 1 / 18)  # of the page's shorter side
TOUCHING = np.ones((3, 3), bool)


def without_badges(grey: Grey) -> Grey:
    """The page with light letters on dark panels made dark, and with the discs, rings and boxes round keys removed."""
    labels, _ = ndimage.label(grey < LIGHTEST_PANEL, TOUCHING)
    boxes = ndimage.find_objects(labels)
    smallest, largest = (share * min(grey.shape) for share in BADGE_SIDES)
    plain = grey.copy()
    for number, box in enumerate(boxes, 1):
        height, width = grey[box].shape
        if min(height, width) < smallest:
            continue
        shape = labels[box] == number
        is_badge_sized = height < largest and 0.85 < width / height < 1.18
        if not is_badge_sized and shape.mean() < SOLID_SHARE / 2:
            continue
        holes, count = _holes(shape, largest)
        whole, light = shape | holes, holes & (labels[box] == 0)
        is_badge = is_badge_sized and _is_regular(whole) and not _is_in_word(box, labels, boxes)
        if shape.sum() < SOLID_SHARE * whole.sum():
            if is_badge and _is_key(holes & ~light):
                plain[box][ndimage.binary_dilation(shape, iterations=2)] = 255
        elif count >= FEWEST_PANEL_LETTERS or (is_badge and _is_key(light)):
            _reverse(plain[box], shape, holes)
    return plain


def _holes(shape: Mask, tallest: float) -> tuple[Mask, int]:
    """The holes in a shape that are small enough to be letters, and their number."""
    gaps, _ = ndimage.label(~np.pad(shape, 1))
    heights = [rows.stop - rows.start for rows, _ in ndimage.find_objects(gaps)]
    is_small = np.array([False, False, *(height < tallest for height in heights[1:])])  # the shape, then its outside
    return is_small[gaps[1:-1, 1:-1]], int(is_small.sum())


def _reverse(patch: Grey, shape: Mask, holes: Mask) -> None:
    """Whiten a shape and darken its holes, unless it has darker print of its own."""
    ground = float(np.median(patch[shape][::7]))
    if (patch[shape] < ground - FAINTEST_INK).mean() < 0.01:
        inside = ndimage.binary_dilation(holes, iterations=2) & (shape | holes)
        letters = np.clip(255 - (patch[inside] - ground) * 255 / (255 - ground), 0, 255)
        patch[ndimage.binary_dilation(shape, iterations=2)] = 255
        patch[inside] = letters


def _is_in_word(box: Slices, labels: NDArray[np.int32], boxes: list[Slices]) -> bool:
    """Whether a mark has a close neighbour of its own height, as a heavy O has and a badge has not."""
    rows, columns = box
    height = rows.stop - rows.start
    beside = np.unique(labels[rows, max(columns.start - height // 3, 0) : columns.stop + height // 3])
    others = [boxes[number - 1][0] for number in beside if number and boxes[number - 1] != box]
    return any(abs(other.start - rows.start) + abs(other.stop - rows.stop) < height / 5 for other in others)


def _is_regular(whole: Mask) -> bool:
    """Whether a shape is a disc, a square or something between."""
    return bool(whole.mean() > 0.72 and (whole == whole[::-1, ::-1]).mean() > 0.93)


def _is_key(marks: Mask) -> bool:
    """Whether the marks in a badge are a key. The hole in a heavy O is too plump to be one."""
    rows, columns = np.nonzero(marks)
    if not len(rows) or not 0.3 < np.ptp(rows) / len(marks) < 0.85:
        return False
    key = marks[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    return bool(key.mean() < 0.7 or key.shape[1] < 0.3 * key.shape[0])


def on_white(grey: Grey) -> tuple[Grey, Mask]:
    """The page with its tints and shadows divided out, and which of its pixels are ink."""
    small = np.asarray(Image.fromarray(grey).reduce(GROUND_SHRINK))
    window = max(round(GROUND_WINDOW * min(small.shape)), 3)
    ground = _enlarged(ndimage.grey_closing(small, window), grey)
    flat = np.minimum(grey.astype(np.uint16) * 255 // np.maximum(ground, 1), 255).astype(np.uint8)
    # Pale type is cut halfway to its own darkest, so that it neither vanishes nor makes black type run together.
    darkest = ndimage.minimum_filter(flat, window)
    return flat, (flat < darkest // 2 + 135) & (darkest < 255 - FAINTEST_INK)


def _enlarged(small: Grey, like: Grey) -> Grey:
    return np.asarray(Image.fromarray(small).resize(like.shape[::-1], Image.Resampling.BILINEAR))
