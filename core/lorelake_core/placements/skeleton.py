"""The centre lines of a region, as a graph."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from lorelake_core.placements.frame import length_of
from lorelake_core.placements.region import Bools, Region
from lorelake_core.scenes.runs import Floats

# Thinning takes a pass for each pixel of width, so a thick stroke is thinned at a coarser scale.
_CELLS_ACROSS = 5


class Line(NamedTuple):
    """From one node to another, or round to the same one. A node's number means nothing else."""

    start: int
    end: int
    points: Floats
    widths: Floats  # of the stroke at each point

    def reversed(self) -> "Line":
        return Line(self.end, self.start, self.points[::-1], self.widths[::-1])


def centre_lines(region: Region, pixel_size: Floats, min_spur: float, min_alone: float) -> list[Line]:
    """Lengths and points are pixel indices times `pixel_size`. A link between junctions is never lost.

    Dead ends under `min_spur` are pruned, and so are lines under `min_alone` that join no other.
    """
    if not region:
        return []
    from scipy.spatial import KDTree
    from skimage.morphology import skeletonize

    raster = region.raster(step=max(1, int(region.thickness_px / _CELLS_ACROSS)))
    skeleton = skeletonize(raster.cells)
    points = raster.to_px(np.argwhere(skeleton)) * pixel_size
    to_bank, _ = KDTree(raster.to_px(np.argwhere(_bank(raster.cells))) * pixel_size).query(points)
    # The bank's cells begin half a cell nearer, and pooling has widened the stroke by up to a cell.
    widths = np.maximum(2 * to_bank - (2 * raster.step - 1.5) * pixel_size.mean(), pixel_size.min())
    graph = _Graph([Line(walk[0], walk[-1], points[walk], widths[walk]) for walk in _walks(skeleton)])
    graph.prune(min_spur)
    graph.merge_close_junctions()
    return [line for line in graph.lines.values() if not graph.is_alone(line) or length_of(line.points) >= min_alone]


def simplified(points: Floats, tolerance: float) -> Floats:
    """Douglas-Peucker. A line's ends stay."""
    from skimage.measure import approximate_polygon

    if len(points) > 3 and np.array_equal(points[0], points[-1]):
        far = int(np.hypot(*(points - points[0]).T).argmax())
        halves = (approximate_polygon(half, max(tolerance, 1e-9)) for half in (points[: far + 1], points[far:]))
        return np.concatenate([next(halves)[:-1], next(halves)])
    return np.asarray(approximate_polygon(points, max(tolerance, 1e-9)))


def from_a_corner(ring: Floats) -> Floats:
    """A closed line, begun again where it is farthest from its middle, so that no side is cut in two."""
    first = int(np.hypot(*(ring - ring.mean(axis=0)).T).argmax())
    return np.concatenate([ring[first:-1], ring[: first + 1]])


def _bank(cells: Bools) -> Bools:
    """The empty cells beside set ones."""
    beside = np.zeros_like(cells)
    beside[1:] |= cells[:-1]
    beside[:-1] |= cells[1:]
    beside[:, 1:] |= cells[:, :-1]
    beside[:, :-1] |= cells[:, 1:]
    return beside & ~cells


def _neighbours(skeleton: Bools) -> list[list[int]]:
    """Of each cell, by its row-major place. Corners count only where edges do not already join the two."""
    flat, width = skeleton.ravel(), skeleton.shape[1]
    cells = np.flatnonzero(flat)
    neighbours: list[list[int]] = [[] for _ in cells]
    for offset, sideways in ((1, 0), (width, 0), (width - 1, -1), (width + 1, 1)):
        is_joined = flat[cells + offset]
        if sideways:
            is_joined &= ~flat[cells + sideways] & ~flat[cells + width]
        others = np.searchsorted(cells, cells[is_joined] + offset)
        for cell, other in zip(np.flatnonzero(is_joined).tolist(), others.tolist(), strict=True):
            neighbours[cell].append(other)
            neighbours[other].append(cell)
    return neighbours


def _walks(skeleton: Bools) -> Iterator[list[int]]:
    """From each end or junction to the next, and then round each ring that has neither."""
    unwalked = _neighbours(skeleton)
    is_node = [len(others) != 2 for others in unwalked]
    for start in sorted(range(len(unwalked)), key=is_node.__getitem__, reverse=True):
        while unwalked[start]:
            walk, here = [start], start
            while len(walk) == 1 or not (is_node[here] or here == start):
                there = unwalked[here].pop()
                unwalked[there].remove(here)
                walk.append(here := there)
            yield walk


class _Graph:
    def __init__(self, lines: list[Line]) -> None:
        self.lines: dict[int, Line] = {}
        self._at: defaultdict[int, list[int]] = defaultdict(list)  # each node's lines; a loop is there twice
        self._keys = count()
        for line in lines:
            self._add(line)

    def is_alone(self, line: Line) -> bool:
        return len({*self._at[line.start], *self._at[line.end]}) == 1

    def prune(self, min_spur: float) -> None:
        """Removes dead ends and loops that are short or hardly leave their junction, until none is left."""
        while spurs := sorted(
            (length_of(s.points), key) for key, s in self.lines.items() if self._is_spur(s, min_spur)
        ):
            # Both prongs of a forked end go, but the longest lines stay where all of a junction's are short.
            junctions = set()
            for _, key in spurs:
                line = self.lines[key]
                if max(len(self._at[line.start]), len(self._at[line.end])) > 1 and not self.is_alone(line):
                    self._remove(key)
                    junctions |= {line.start, line.end}
            for node in sorted(junctions):
                self._join_through(node)

    def merge_close_junctions(self) -> None:
        """Thinning splits a crossing into forks. Those that lie within the stroke's width are one again."""
        for key in list(self.lines):
            link = self.lines.get(key)
            if link is None or min(len(self._at[link.start]), len(self._at[link.end])) < 3:
                continue
            if length_of(link.points) >= link.widths.min():
                continue
            self._remove(key)
            middle = link.points.mean(axis=0)
            for other in dict.fromkeys(self._at[link.start] + self._at[link.end]):
                line = self._remove(other)
                for _ in ("start", "end"):
                    if line.start in (link.start, link.end):
                        line = line._replace(start=link.start, points=np.vstack([middle, line.points[1:]]))
                    line = line.reversed()
                self._add(line, other)
        for node in list(self._at):
            self._join_through(node)

    def _is_spur(self, line: Line, min_spur: float) -> bool:
        is_dead_end = line.start == line.end or min(len(self._at[line.start]), len(self._at[line.end])) == 1
        if not is_dead_end or self.is_alone(line):
            return False
        return length_of(line.points) < max(min_spur, 0.8 * line.widths[0], 0.8 * line.widths[-1])

    def _join_through(self, node: int) -> None:
        """Makes one line of two, where they alone meet."""
        if len(self._at[node]) == len(set(self._at[node])) == 2:
            into, onward = (self._remove(key) for key in list(self._at[node]))
            into = into if into.end == node else into.reversed()
            onward = onward if onward.start == node else onward.reversed()
            points = np.concatenate([into.points, onward.points[1:]])
            self._add(Line(into.start, onward.end, points, np.concatenate([into.widths, onward.widths[1:]])))

    def _add(self, line: Line, key: int | None = None) -> None:
        key = next(self._keys) if key is None else key
        self.lines[key] = line
        self._at[line.start].append(key)
        self._at[line.end].append(key)

    def _remove(self, key: int) -> Line:
        line = self.lines.pop(key)
        self._at[line.start].remove(key)
        self._at[line.end].remove(key)
        return line
