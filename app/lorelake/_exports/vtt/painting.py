"""Paints keys out of a map, with the rings or discs that they stand in."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw
from scipy import ndimage

from lorelake_core.books.documents.model import Box
from lorelake_core.books.level_maps.boxes import grown

Pixels = NDArray[np.float32]
Mask = NDArray[np.bool_]

# Lengths are in heights of the label.
_MARGIN = 0.14
_SURROUNDINGS = 0.5
_WIDEST_RING = 0.9  # from the label's corners. A wider circle is taken for a round room.

_INK_CONTRAST = 24  # grey levels
_SEARCH_HEIGHT_PX = 20  # a label is scaled to this to look for its ring
_RING_OFFSETS = np.arange(-5, 6)  # of its centre from the label's, at that scale
_RING_ANGLES = np.linspace(0, 2 * math.pi, 40, endpoint=False)
_RING_SHARE = 0.8  # of the way round, since walls touch a ring
_RING_CONTRAST = 8  # grey levels to a pixel


class _Circle(NamedTuple):
    x: float
    y: float
    radius: float


def painted_out(printed: Image.Image, erased: Image.Image, labels: Sequence[Box]) -> Image.Image:
    """The map without its labels, which are boxes in pixels. `erased` lacks those that the PDF holds as text."""
    changes = ImageChops.difference(printed, erased).convert("L").point(lambda level: level > _INK_CONTRAST)
    inks = [_ink(changes, label) for label in labels]
    for label in labels:
        changes.paste(0, _whole_pixels(grown(label, _SURROUNDINGS * (label[3] - label[1]))))
    # MuPDF shifts the rest of the line in some fonts, which would break the walls of a map made of characters.
    is_erased_cleanly = changes.getbbox() is None
    picture = (erased if is_erased_cleanly else printed).copy()
    rings = [_ring(picture, ink or label) for label, ink in zip(labels, inks, strict=True)]
    # A map rings its keys throughout or not at all, so a few circles are round rooms.
    are_ringed = 2 * sum(map(bool, rings)) > len(rings)
    for label, ink, ring in zip(labels, inks, rings, strict=True):
        _, top, _, bottom = ink or label
        margin = max(_MARGIN * (bottom - top), 1.5)
        if ring and are_ringed:
            _cover(picture, grown((ring.x, ring.y, ring.x, ring.y), ring.radius + margin), bottom - top, is_round=True)
        if not ink:
            _cover(picture, grown(label, margin), bottom - top)
        elif not is_erased_cleanly:
            _cover(picture, grown(ink, 1.5), bottom - top)
    return picture


def _whole_pixels(box: Box) -> tuple[int, int, int, int]:
    return math.floor(box[0]), math.floor(box[1]), math.ceil(box[2]), math.ceil(box[3])


def _ink(changes: Image.Image, label: Box) -> Box | None:
    """The box of what was erased within a label's box."""
    left, top, _, _ = window = _whole_pixels(label)
    ink = changes.crop(window).getbbox()
    return ink and (left + ink[0], top + ink[1], left + ink[2], top + ink[3])


def _cover(picture: Image.Image, box: Box, label_height: float, is_round: bool = False) -> None:
    """Fill a box, or the circle in it."""
    reach = math.ceil(max(_SURROUNDINGS * label_height, 2))
    x0, y0, x1, y1 = _whole_pixels(grown(box, reach))
    x0, y0, x1, y1 = max(x0, 0), max(y0, 0), min(x1, picture.width), min(y1, picture.height)
    if x0 >= x1 or y0 >= y1:
        return
    hole = Image.new("1", (x1 - x0, y1 - y0))
    draw = ImageDraw.Draw(hole).ellipse if is_round else ImageDraw.Draw(hole).rectangle
    draw((box[0] - x0, box[1] - y0, box[2] - x0, box[3] - y0), fill=1)
    pixels, mask = np.asarray(picture.crop((x0, y0, x1, y1)), np.float32), np.asarray(hole)
    # A disc has a colour of its own. A bare label's box is mostly floor, which outvotes any walls close by.
    samples = pixels[~mask] if is_round and not mask.all() else pixels.reshape(-1, 3)
    filled = _filled(pixels, mask, np.median(samples, axis=0), reach)
    picture.paste(Image.fromarray(filled.round().astype(np.uint8)), (x0, y0))


def _ring(picture: Image.Image, label: Box) -> _Circle | None:
    """The widest circle close round the label along which the picture has an edge."""
    left, top, right, bottom = label
    x, y, width, height = (left + right) / 2, (top + bottom) / 2, right - left, max(bottom - top, 4)
    scale = _SEARCH_HEIGHT_PX / height
    widest = math.hypot(width, height) / 2 + _WIDEST_RING * height
    window = _whole_pixels(grown((x, y, x, y), widest + _SURROUNDINGS * height))
    size = round((window[2] - window[0]) * scale), round((window[3] - window[1]) * scale)
    grey = np.asarray(picture.crop(window).convert("L").resize(size, Image.Resampling.BICUBIC), np.float32)
    slope_y, slope_x = np.gradient(ndimage.gaussian_filter(grey, 0.8))
    radii = np.arange(0.45 * max(width, height) * scale, widest * scale)
    circles = np.meshgrid((x - window[0]) * scale + _RING_OFFSETS, (y - window[1]) * scale + _RING_OFFSETS, radii)
    centre_x, centre_y, radius = (values.reshape(-1, 1) for values in circles)
    cos, sin = np.cos(_RING_ANGLES), np.sin(_RING_ANGLES)
    rows = (centre_y + radius * sin).astype(int).clip(0, size[1] - 1)
    columns = (centre_x + radius * cos).astype(int).clip(0, size[0] - 1)
    outward = slope_x[rows, columns] * cos + slope_y[rows, columns] * sin
    along = slope_y[rows, columns] * cos - slope_x[rows, columns] * sin
    is_edge = abs(outward) > np.maximum(_RING_CONTRAST, 2 * abs(along))
    share = np.maximum((is_edge & (outward > 0)).mean(axis=1), (is_edge & (outward < 0)).mean(axis=1))
    found = np.flatnonzero(share >= _RING_SHARE)
    if not found.size:
        return None
    best = found[np.argmax(radius[found, 0] + share[found])]
    return _Circle(
        window[0] + centre_x[best, 0] / scale, window[1] + centre_y[best, 0] / scale, radius[best, 0] / scale
    )


def _filled(pixels: Pixels, hole: Mask, ground: Pixels, reach: int) -> Pixels:
    """Fill the hole with the ground's colour, and carry level and upright lines, such as the grid's, across."""
    level = _lines(pixels - ground, hole, reach)[:, None]
    upright = _lines((pixels - ground).swapaxes(0, 1), hole.T, reach)[None]
    is_level = abs(level).sum(axis=2, keepdims=True) > abs(upright).sum(axis=2, keepdims=True)
    return np.where(hole[..., None], ground + np.where(is_level, level, upright), pixels)


def _lines(differences: Pixels, hole: Mask, reach: int) -> Pixels:
    """For each row, the difference from the ground's colour that it has on both sides of the hole."""
    lines = np.zeros_like(differences[:, 0])
    for row in np.flatnonzero(hole.any(axis=1)):
        first, last = np.flatnonzero(hole[row])[[0, -1]]
        sides = differences[row, max(first - reach, 0) : first], differences[row, last + 1 : last + 1 + reach]
        if all(map(len, sides)):
            beside = np.concatenate(sides)
            # The faintest pixel, so that hatching, which a row only crosses, makes no streaks.
            faintest = beside[np.argmin(abs(beside).sum(axis=1))]
            if (beside @ faintest > 0).all():
                lines[row] = faintest
    return lines
