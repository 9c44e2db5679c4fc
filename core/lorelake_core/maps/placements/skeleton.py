"""The centre lines of a region, as a graph."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from lorelake_core.maps.placements.geometry import length_of
from lorelake_core.maps.placements.patches import Bools, Region
from lorelake_core.maps.scenes.components import number_components
from lorelake_core.maps.scenes.runs import Floats, Ints, Runs

# Thinning takes a pass for each pixel of width, so a thick stroke is thinned at a coarser scale.
_CELLS_ACROSS = 4
_LONG_GAP = 2  # times the thickness of the strokes; a shorter one is the inside of a fork, or a speck


class Line(NamedTuple):
    """A centre line between two nodes, or a loop on one. Node numbers are arbitrary labels."""

    start: int
    end: int
    points: Floats
    widths: Floats  # the stroke's width at each point

    def reversed(self) -> "Line":
        return Line(self.end, self.start, self.points[::-1], self.widths[::-1])


def centre_lines(region: Region, pixel_size: Floats, min_spur: float, min_alone: float) -> list[Line]:
    """Trace a region's centre lines, in pixel indices times `pixel_size`. Links between junctions are always kept.

    Dead ends under `min_spur` are pruned, and so are lines under `min_alone` that join no other.
    """
    if not region:
        return []
    from scipy.spatial import KDTree
    from skimage.morphology import skeletonize

    wanted_step = max(1, int(region.thickness_px / _CELLS_ACROSS))
    raster = region.raster(_step_keeping_gaps(region, wanted_step))
    if raster.step < wanted_step:  # the coarser cells would have covered these holes, and each would make a loop
        _fill_holes(raster.cells, most_cells=2 * (wanted_step / raster.step) ** 2)
    skeleton = skeletonize(raster.cells)
    points = raster.to_px(_argwhere(skeleton)) * pixel_size
    to_rim, _ = KDTree(raster.to_px(_argwhere(_rim(raster.cells))) * pixel_size, balanced_tree=False).query(points)
    # The rim's cells begin half a cell nearer, and pooling has widened the stroke by up to a cell.
    widths = np.maximum(2 * to_rim - (2 * raster.step - 1.5) * pixel_size.mean(), pixel_size.min())
    graph = _Graph([Line(int(walk[0]), int(walk[-1]), points[walk], widths[walk]) for walk in _walks(skeleton)])
    graph.prune(min_spur)
    graph.merge_close_junctions()
    lines = [line for line in graph.lines.values() if not graph.is_alone(line) or length_of(line.points) >= min_alone]
    return [
        line._replace(points=start_at_corner(line.points)) if line.start == line.end and graph.is_alone(line) else line
        for line in lines
    ]


def _step_keeping_gaps(region: Region, step: int) -> int:
    """The largest cell, up to `step`, that does not fill a long gap between two strokes, such as a road's median."""
    if step == 1:
        return step
    cells = region.raster().cells
    for gaps in (_gaps_in_rows(cells), _gaps_in_rows(np.ascontiguousarray(cells.T))):
        while step > 1:
            narrow = gaps.take(np.flatnonzero(gaps.length < step * _CELLS_ACROSS))
            slit, _ = number_components(narrow, diagonal_labels=[0])
            if np.bincount(slit).max(initial=0) < _LONG_GAP * region.thickness_px:
                break
            step -= 1
    return step


def _fill_holes(cells: Bools, most_cells: float) -> None:
    from scipy.ndimage import label

    holes, _ = label(~cells)
    cells |= (np.bincount(holes.ravel()) <= most_cells)[holes]


def _gaps_in_rows(cells: Bools) -> Runs:
    """The empty stretches that have a set cell at both ends. The border must be empty."""
    flat = cells.ravel()
    y, x = np.divmod(np.flatnonzero(flat[1:] != flat[:-1])[1:-1].reshape(-1, 2).T + 1, cells.shape[1])
    return Runs(np.zeros_like(y[0]), y[0], x[0], x[1]).take(np.flatnonzero(y[0] == y[1]))


def simplified(points: Floats, tolerance: float) -> Floats:
    """Simplify a line by Douglas-Peucker, keeping its ends."""
    from skimage.measure import approximate_polygon

    if len(points) > 3 and np.array_equal(points[0], points[-1]):
        far = int(np.hypot(*(points - points[0]).T).argmax())
        halves = (approximate_polygon(half, max(tolerance, 1e-9)) for half in (points[: far + 1], points[far:]))
        return np.concatenate([next(halves)[:-1], next(halves)])
    return np.asarray(approximate_polygon(points, max(tolerance, 1e-9)))


def start_at_corner(ring: Floats) -> Floats:
    """Restart a closed line at the point farthest from its centre, so that no side is cut in two."""
    first = int(np.hypot(*(ring - ring.mean(axis=0)).T).argmax())
    return np.concatenate([ring[first:-1], ring[: first + 1]])


def _argwhere(cells: Bools) -> Ints:
    """Return the row and column of each set cell, as np.argwhere does but much faster."""
    return np.column_stack(np.divmod(np.flatnonzero(cells), cells.shape[1]))


def _rim(cells: Bools) -> Bools:
    """Return the empty cells that are next to set ones."""
    beside = np.zeros_like(cells)
    beside[1:] |= cells[:-1]
    beside[:-1] |= cells[1:]
    beside[:, 1:] |= cells[:, :-1]
    beside[:, :-1] |= cells[:, 1:]
    return beside & ~cells


def _neighbour_pairs(skeleton: Bools) -> tuple[Ints, Ints]:
    """Return every pair of neighbouring cells, both ways. Diagonals count only where no edge path joins them."""
    flat, width = skeleton.ravel(), skeleton.shape[1]
    cells = np.flatnonzero(flat)
    pairs = []
    for offset, sideways in ((1, 0), (width, 0), (width - 1, -1), (width + 1, 1)):
        is_joined = flat[cells + offset]
        if sideways:
            is_joined &= ~flat[cells + sideways] & ~flat[cells + width]
        pairs.append([np.flatnonzero(is_joined), np.searchsorted(cells, cells[is_joined] + offset)])
    earlier, later = np.hstack(pairs)
    return np.concatenate([earlier, later]), np.concatenate([later, earlier])


def _walks(skeleton: Bools) -> Iterator[Ints]:
    """Yield the cells from each end or junction to the next, and then those of each ring that has neither."""
    sources, targets = _neighbour_pairs(skeleton)
    is_on_way = np.bincount(sources) == 2
    # At a cell with two neighbours, the next index is the sum of theirs less the previous one.
    sums, goes_on = np.bincount(sources, weights=targets).astype(np.int64).tolist(), is_on_way.tolist()
    is_walked = np.zeros_like(is_on_way)

    def walk(start: int, here: int) -> Ints:
        cells = [start, here]
        while goes_on[here] and here != start:
            here = sums[here] - cells[-2]
            cells.append(here)
        walked = np.array(cells)
        is_walked[walked] = True
        return walked

    leaves_node = ~is_on_way[sources]
    for start, first in zip(sources[leaves_node].tolist(), targets[leaves_node].tolist(), strict=True):
        if not is_walked[first] if goes_on[first] else start < first:
            yield walk(start, first)
    is_in_ring = is_on_way[sources] & ~is_walked[sources]
    for start, first in zip(sources[is_in_ring].tolist(), targets[is_in_ring].tolist(), strict=True):
        if not is_walked[start]:
            yield walk(start, first)


class _Graph:
    def __init__(self, lines: list[Line]) -> None:
        self.lines: dict[int, Line] = {}
        self._spots_at: defaultdict[int, list[int]] = defaultdict(list)  # each node's lines; a loop is there twice
        self._keys = count()
        for line in lines:
            self._add(line)

    def is_alone(self, line: Line) -> bool:
        return len({*self._spots_at[line.start], *self._spots_at[line.end]}) == 1

    def prune(self, min_spur: float) -> None:
        """Removes dead ends and loops that are short or hardly leave their junction, until none is left."""
        while spurs := [key for key, line in self.lines.items() if self._is_spur(line, min_spur)]:
            junctions = set()
            for key in sorted(spurs, key=lambda key: length_of(self.lines[key].points)):
                # Where all of a junction's lines are short, the longest stays.
                if not self.is_alone(line := self.lines[key]):
                    self._remove(key)
                    junctions |= {line.start, line.end}
            for node in sorted(junctions):
                self._join_through(node)

    def merge_close_junctions(self) -> None:
        """Merge junctions that are closer than the stroke's width, since thinning splits a crossing into forks."""
        for key in list(self.lines):
            link = self.lines.get(key)
            if link is None or min(len(self._spots_at[link.start]), len(self._spots_at[link.end])) < 3:
                continue
            if length_of(link.points) >= link.widths.min():
                continue
            self._remove(key)
            middle = link.points.mean(axis=0)
            for other in dict.fromkeys(self._spots_at[link.start] + self._spots_at[link.end]):
                line = self._remove(other)
                for _ in ("start", "end"):
                    if line.start in (link.start, link.end):
                        line = line._replace(start=link.start, points=np.vstack([middle, line.points[1:]]))
                    line = line.reversed()
                self._add(line, other)
        for node in list(self._spots_at):
            self._join_through(node)

    def _is_spur(self, line: Line, min_spur: float) -> bool:
        is_dead_end = line.start == line.end or min(len(self._spots_at[line.start]), len(self._spots_at[line.end])) == 1
        if not is_dead_end or self.is_alone(line):
            return False
        return length_of(line.points) < max(min_spur, 0.8 * line.widths[0], 0.8 * line.widths[-1])

    def _join_through(self, node: int) -> None:
        """Join two lines into one if they are the only ones at this node."""
        if len(self._spots_at[node]) == len(set(self._spots_at[node])) == 2:
            into, onward = (self._remove(key) for key in list(self._spots_at[node]))
            into = into if into.end == node else into.reversed()
            onward = onward if onward.start == node else onward.reversed()
            points = np.concatenate([into.points, onward.points[1:]])
            self._add(Line(into.start, onward.end, points, np.concatenate([into.widths, onward.widths[1:]])))

    def _add(self, line: Line, key: int | None = None) -> None:
        key = next(self._keys) if key is None else key
        self.lines[key] = line
        self._spots_at[line.start].append(key)
        self._spots_at[line.end].append(key)

    def _remove(self, key: int) -> Line:
        line = self.lines.pop(key)
        self._spots_at[line.start].remove(key)
        self._spots_at[line.end].remove(key)
        return line
