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
EDGE_PX = 2  # the blur round a shape
TOUCHING = np.ones((3, 3), bool)


def without_badges(grey: Grey) -> Grey:
    """The page with light letters on dark panels made dark, and with the discs, rings and boxes round keys removed."""
    labels, _ = ndimage.label(grey < LIGHTEST_PANEL, TOUCHING)
    boxes = ndimage.find_objects(labels)
    smallest, largest = (share * min(grey.shape) for share in BADGE_SIDES)
    plain = grey.copy()
    for number, tight in enumerate(boxes, 1):
        height, width = grey[tight].shape
        if min(height, width) < smallest:
            continue
        box = tuple(slice(max(side.start - EDGE_PX, 0), side.stop + EDGE_PX) for side in tight)
        shape = labels[box] == number
        is_badge_sized = height < largest and 0.85 < width / height < 1.18
        if not is_badge_sized and shape.mean() < SOLID_SHARE / 2:
            continue
        holes, count = _holes(shape, largest)
        whole, light = shape | holes, holes & (labels[box] == 0)
        is_badge = is_badge_sized and _is_regular(_trimmed(whole)) and not _is_in_word(tight, labels, boxes)
        if shape.sum() < SOLID_SHARE * whole.sum():
            if is_badge and _is_key(holes & ~light, height):
                _erase_ring(plain[box], shape, holes)
        elif count >= FEWEST_PANEL_LETTERS or (is_badge and _is_key(light, height)):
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
    ground = float(np.median(patch[shape]))
    if (patch[shape] < ground - FAINTEST_INK).mean() < 0.01:
        inside = ndimage.binary_dilation(holes, iterations=EDGE_PX) & (shape | holes)
        _repaint(patch, shape | holes, inside, 1 - (patch[inside] - ground) / (255 - ground))


def _erase_ring(patch: Grey, shape: Mask, holes: Mask) -> None:
    inside = holes & ~ndimage.binary_dilation(shape)
    if inside.any():
        _repaint(patch, shape | holes, inside, patch[inside] / max(float(np.percentile(patch[inside], 70)), 1))


def _repaint(patch: Grey, whole: Mask, inside: Mask, lightness: NDArray[np.float64]) -> None:
    """Paint a shape over in the tone of the paper round it, and print its inside again at a lightness from 0 to 1."""
    covered = ndimage.binary_dilation(whole, iterations=EDGE_PX)
    paper = 255 if covered.all() else max(int(np.percentile(patch[~covered], 70)), LIGHTEST_PANEL)
    patch[covered] = paper
    patch[inside] = paper * np.clip(lightness, 0, 1)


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


def _is_key(marks: Mask, badge_height: int) -> bool:
    """Whether the marks in a badge are a key. The hole in a heavy O is too plump to be one."""
    if not marks.any():
        return False
    key = _trimmed(marks)
    height, width = key.shape
    return bool(0.3 < height / badge_height < 0.85 and (key.mean() < 0.7 or width < 0.3 * height))


def _trimmed(mask: Mask) -> Mask:
    rows, columns = np.nonzero(mask)
    return mask[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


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
