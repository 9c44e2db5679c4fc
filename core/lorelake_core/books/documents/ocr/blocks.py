"""Finds the blocks of text among a page's art, as stacks of rows of letter-sized marks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from lorelake_core.books.documents.ocr.ink import TOUCHING, Mask

Boxes = NDArray[np.int64]  # a row of x0, y0, x1, y1 for each
Places = NDArray[np.int64]

SHORTEST_LETTER_PX = 7
TALLEST_LETTER = 1 / 12  # of the page's shorter side
NEIGHBOURS = 8
FEWEST_LETTERS = 4  # a shorter row is a key, a label or a scrap of art
FEWEST_ALIGNED = 4  # rows that start at one edge make it a column
ALIGNED_SHARE = 0.45  # of the letters in a row stand as low as the next one
MOST_CLUTTER = 0.35  # other ink round a row, as a share of its own

# Distances are in letter heights.
LETTER_GAP, WORD_GAP, KEY_GAP, LINE_GAP = 1.0, 2.0, 3.5, 1.3
HEIGHT_RATIO, SIZE_RATIO = 2.3, 1.45  # between letters of one row, and rows of one block
MARGIN = 0.7


class Block(NamedTuple):
    left: int
    top: int
    mask: Mask  # the pixels that are its own
    letters: Boxes
    openers: Boxes  # the first letter of each row
    letter_height: float


def find_blocks(ink: Mask) -> list[Block]:
    labels, _ = ndimage.label(ink, TOUCHING)
    found = ndimage.find_objects(labels)
    marks = np.array([(x.start, y.start, x.stop, y.stop) for y, x in found], np.int64).reshape(-1, 4)
    width, height = (marks[:, 2:] - marks[:, :2]).T
    is_letter = (height >= SHORTEST_LETTER_PX) & (height < TALLEST_LETTER * min(ink.shape)) & (width < 8 * height)
    letters = np.flatnonzero(is_letter)
    if len(letters) < FEWEST_LETTERS:
        return []
    words = _groups(letters, *_next_letters(marks[letters]))
    words = [word for word in words if _is_text(word, marks, labels)]
    rows = [row for row in _rows(words, marks) if len(row) > 1] if words else []
    if not rows:
        return []
    is_taken = np.zeros(len(marks), bool)
    for row in rows:
        is_taken[row] = len(row) >= FEWEST_LETTERS  # a shorter one may be the quotation mark of another
    stacks = _groups(np.arange(len(rows)), *_next_rows(*_measures(rows, marks)))
    return [_block([rows[place] for place in stack], marks, labels, is_taken) for stack in stacks]


def _groups(members: Places, first: Places, second: Places) -> list[Places]:
    """The members, grouped by the links from each place in `first` to that in `second`."""
    links = coo_array((np.ones(len(first)), (first, second)), shape=(len(members), len(members)))
    _, group = connected_components(links, directed=False)
    return np.split(members[np.argsort(group, kind="stable")], np.cumsum(np.bincount(group))[:-1])


def _neighbours(boxes: Boxes) -> tuple[Places, Places]:
    """Pairs of boxes of which the second starts near the end of the first, and on its level."""
    x0, y0, x1, y1 = boxes.T
    count = min(NEIGHBOURS, len(boxes))
    _, near = KDTree(np.c_[x0, y0 + y1]).query(np.c_[x1, y0 + y1], count)
    left, right = np.repeat(np.arange(len(boxes)), count), near.ravel()
    shared = np.minimum(y1[left], y1[right]) - np.maximum(y0[left], y0[right])
    is_level = (shared > 0.6 * np.minimum((y1 - y0)[left], (y1 - y0)[right])) & (x0[right] > x0[left])
    return left[is_level], right[is_level]


def _next_letters(boxes: Boxes) -> tuple[Places, Places]:
    left, right = _neighbours(boxes)
    height = boxes[:, 3] - boxes[:, 1]
    lower, higher = np.minimum(height[left], height[right]), np.maximum(height[left], height[right])
    is_next = (higher < HEIGHT_RATIO * lower) & (boxes[right, 0] - boxes[left, 2] < LETTER_GAP * lower)
    return left[is_next], right[is_next]


def _is_text(word: Places, marks: Boxes, labels: NDArray[np.int32]) -> bool:
    """Whether a run of marks shares a baseline or, if it is too short to tell, stands clear of other ink."""
    boxes = marks[word[np.argsort(marks[word, 0])]]
    height = np.median(boxes[:, 3] - boxes[:, 1])
    aligned = np.abs(np.diff(boxes[:, 3])) <= 0.12 * height
    if len(word) >= FEWEST_LETTERS and aligned.mean() < ALIGNED_SHARE * 0.7:
        return False
    if len(word) >= 3 * FEWEST_LETTERS and aligned.mean() >= ALIGNED_SHARE:
        return True
    x0, y0 = np.maximum(boxes[:, :2].min(axis=0) - int(0.2 * height), 0)
    x1, y1 = boxes[:, 2:].max(axis=0) + int(0.2 * height)
    near = labels[y0:y1, x0:x1]
    own = np.isin(near, word + 1).sum()
    return bool(np.count_nonzero(near) - own < MOST_CLUTTER * own)


def _measures(runs: list[Places], marks: Boxes) -> tuple[Boxes, NDArray[np.float64]]:
    """Each run's box, and the height of its taller letters."""
    boxes = np.array([(*marks[run, :2].min(axis=0), *marks[run, 2:].max(axis=0)) for run in runs])
    return boxes, np.array([np.sort(marks[run, 3] - marks[run, 1])[len(run) * 3 // 4] for run in runs], float)


def _rows(words: list[Places], marks: Boxes) -> list[Places]:
    """Join runs across spaces, and a hanging key to its text, but not across the gutter between columns."""
    boxes, height = _measures(words, marks)
    left, right = _neighbours(boxes)
    lower, higher = np.minimum(height[left], height[right]), np.maximum(height[left], height[right])
    gap = (boxes[right, 0] - boxes[left, 2]) / higher
    is_near = (gap < WORD_GAP) & (higher < HEIGHT_RATIO * lower)
    opens = np.ones(len(words), bool)
    opens[right[is_near & (gap < LETTER_GAP)]] = False
    edges = np.c_[boxes[:, 0], boxes[:, 1] / 20]  # an edge runs down the page, so height counts for little
    aligned = KDTree(edges[opens]).query_ball_point(edges, 0.45 * height, return_length=True)
    is_gutter = opens[right] & (aligned[right] >= FEWEST_ALIGNED)
    is_alone = np.ones(len(words), bool)
    is_alone[right[is_near & ~is_gutter]] = False
    is_short = np.array([len(word) < FEWEST_LETTERS for word in words])
    is_key = (is_alone & is_short)[left] & (gap < KEY_GAP) & (higher < HEIGHT_RATIO * lower)
    is_next = (is_near & ~is_gutter) | is_key
    groups = _groups(np.arange(len(words)), left[is_next], right[is_next])
    return [np.concatenate([words[place] for place in group]) for group in groups]


def _next_rows(boxes: Boxes, height: NDArray[np.float64]) -> tuple[Places, Places]:
    """Pairs of rows, one under the other. A row over or under two joins neither, which keeps columns apart."""
    x0, y0, x1, y1 = boxes.T
    pairs = []
    for row, size in enumerate(height):
        is_under = (y0 > y1[row] - size / 2) & (y0 < y1[row] + LINE_GAP * size) & (x0 < x1[row]) & (x1 > x0[row])
        is_alike = (height < SIZE_RATIO * size) & (size < SIZE_RATIO * height)
        pairs += [(row, under) for under in np.flatnonzero(is_under & is_alike)]
    upper, lower = np.array(pairs, np.int64).reshape(-1, 2).T
    is_only = (np.bincount(upper)[upper] == 1) & (np.bincount(lower)[lower] == 1)
    # Columns run on downwards, but the pieces of one broken row meet again in the next.
    for row in np.flatnonzero(np.bincount(upper) > 1).tolist():
        is_from_piece = np.isin(upper, lower[upper == row])
        if len(set(lower[is_from_piece])) <= 1:
            is_only |= (upper == row) | is_from_piece
    return upper[is_only], lower[is_only]


def _block(rows: list[Places], marks: Boxes, labels: NDArray[np.int32], is_taken: Mask) -> Block:
    """The rows' letters, with the dots, accents and broken letters that lie among them."""
    boxes, heights = _measures(rows, marks)
    letters, height = np.concatenate(rows), float(np.median(heights))
    own = [letters]
    spare = np.flatnonzero(~is_taken)
    for box in boxes:
        reach = np.array([MARGIN, 0.45]) * height
        is_within = (marks[spare, :2] >= box[:2] - reach) & (marks[spare, 2:] <= box[2:] + reach)
        own.append(spare[is_within.all(axis=1)])
    every = np.concatenate(own)
    x0, y0 = np.maximum(marks[every, :2].min(axis=0) - 2, 0)
    x1, y1 = marks[every, 2:].max(axis=0) + 2
    mask = ndimage.binary_dilation(np.isin(labels[y0:y1, x0:x1], every + 1), iterations=2)
    openers = [row[marks[row, 0].argmin()] for row in rows]
    return Block(int(x0), int(y0), mask, marks[letters], marks[openers], height)
