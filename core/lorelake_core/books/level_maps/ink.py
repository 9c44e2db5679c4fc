"""Finds where a page is really drawn on: inside a picture's margins, or between the text on a backdrop."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from lorelake_core.books.documents.model import Box
from lorelake_core.books.level_maps.boxes import area, common, grown

PAGE_SIDE_PX = 840  # the longer side that a page is drawn at
CELL_PX = 5
INK_CONTRAST = 32, 60  # between neighbouring pixels, of 255: on clean paper, and on the roughest parchment
FAINT_CONTRAST = 16
# What a cell adds to a rectangle's worth, where an inked one adds 1.
BLANK_WORTH, PROSE_WORTH = -0.25, -1.5
LEAST_WORTH = 80
MOST_PARTS = 8
GUTTER_CELLS = 2

Mask = NDArray[np.bool_]


class PageInk:
    def __init__(self, picture: Image.Image, pixels_per_pt: float) -> None:
        grey = np.asarray(picture.convert("L"))
        self._contrast = ndimage.maximum_filter(grey, 3) - ndimage.minimum_filter(grey, 3)
        self._scale = pixels_per_pt

    def trimmed(self, box: Box, text: Sequence[Box]) -> Box:
        """The box without its blank margins. One that has little margin stays as it is."""
        inked = (self._contrast > FAINT_CONTRAST) & self._mask([grown(box, -2)]) & ~self._mask(text, margin=1)
        rows, columns = np.flatnonzero(inked.sum(axis=1) > 2), np.flatnonzero(inked.sum(axis=0) > 2)
        if not len(rows) or not len(columns):
            return box
        inner = common(box, grown(self._box(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1), 4))
        return inner if area(inner) < 0.9 * area(box) else box

    def parts(self, backdrop: Box, text: Sequence[Box], prose: Sequence[Box]) -> Iterator[Box]:
        """The rectangles of a backdrop that hold much ink and little prose, the richest first."""
        clear = self._mask([grown(backdrop, -2)]) & ~self._mask(text, margin=1.5)
        if not clear.any():
            return
        least = min(INK_CONTRAST[0] + 4 * float(np.median(self._contrast[clear])), INK_CONTRAST[1])
        inked = _cells((self._contrast > least) & clear) > 0.1
        written = _cells(self._mask(prose, margin=1)) > 0.5
        # A room is a space that walls close off from the text and the margin. Opening drops frames and rules.
        walls = ndimage.binary_closing(inked, np.ones((5, 5))) & ~written
        outside = ndimage.binary_propagation(written, mask=~walls, border_value=1)
        solid = ndimage.binary_opening(~outside, np.ones((3, 3)))
        worth = np.select([written, solid, inked], [PROSE_WORTH, 1.0, 0.0], BLANK_WORTH)
        for _ in range(MOST_PARTS):
            total, (left, top, right, bottom) = _richest_rectangle(worth)
            if total < LEAST_WORTH:
                return
            worth[top:bottom, left:right] = -worth.size
            for x0, y0, x1, y1 in _between_gutters(inked & solid, left, top, right, bottom):
                yield common(backdrop, grown(self._box(x0 * CELL_PX, y0 * CELL_PX, x1 * CELL_PX, y1 * CELL_PX), 3))

    def _mask(self, boxes: Sequence[Box], margin: float = 0) -> Mask:
        mask = np.zeros(self._contrast.shape, bool)
        for box in boxes:
            left, top, right, bottom = (max(round(edge * self._scale), 0) for edge in grown(box, margin))
            mask[top:bottom, left:right] = True
        return mask

    def _box(self, left: float, top: float, right: float, bottom: float) -> Box:
        x0, y0, x1, y1 = (float(edge / self._scale) for edge in (left, top, right, bottom))
        return x0, y0, x1, y1


def _cells(mask: Mask) -> NDArray[np.float64]:
    """The share of each cell that the mask covers."""
    padded = np.pad(mask, [(0, -side % CELL_PX) for side in mask.shape])
    return np.asarray(padded.reshape(len(padded) // CELL_PX, CELL_PX, -1, CELL_PX).mean(axis=(1, 3)))


def _richest_rectangle(worth: NDArray[np.float64]) -> tuple[float, tuple[int, int, int, int]]:
    """The greatest sum of any rectangle of cells, and its edges."""
    sums = np.pad(worth.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    best, edges = 0.0, (0, 0, 0, 0)
    for top in range(len(worth)):
        bands = sums[top + 1 :] - sums[top]
        totals = bands - np.minimum.accumulate(bands, axis=1)
        rows, right = divmod(int(totals.argmax()), totals.shape[1])
        if totals[rows, right] > best:
            best, edges = (
                float(totals[rows, right]),
                (int(bands[rows, : right + 1].argmin()), top, right, top + rows + 1),
            )
    return best, edges


def _between_gutters(inked: Mask, left: int, top: int, right: int, bottom: int) -> Iterator[tuple[int, int, int, int]]:
    """Cut a rectangle wherever a blank band crosses it."""
    part = inked[top:bottom, left:right]
    for axis in (1, 0):
        filled = np.flatnonzero(part.sum(axis=axis) > 1)
        runs = np.split(filled, np.flatnonzero(np.diff(filled) > GUTTER_CELLS) + 1)
        if len(runs) > 1:
            for first, end in ((int(run[0]), int(run[-1]) + 1) for run in runs):
                edges = (left, top + first, right, top + end) if axis else (left + first, top, left + end, bottom)
                yield from _between_gutters(inked, *edges)
            return
    yield left, top, right, bottom
