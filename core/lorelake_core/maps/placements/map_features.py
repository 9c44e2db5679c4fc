"""The features that strategies refer to: water, roads, walls and anchors. Each is computed on first use."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

import numpy as np

from lorelake_core.maps.placements.edges import Border, outlines
from lorelake_core.maps.placements.geometry import Frame, ground_points, length_of, rounded
from lorelake_core.maps.placements.model import RoadLink, RoadNode
from lorelake_core.maps.placements.patches import Patches, Region
from lorelake_core.maps.placements.skeleton import centre_lines, simplified
from lorelake_core.maps.placements.strategy_file import name_key
from lorelake_core.maps.placements.terrain import is_water_class
from lorelake_core.maps.scenes.catalog import OBJECT, Catalog, CatalogClass
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.runs import Floats

FOCAL_CLASSES = ("plaza", "cobblestone", "stone_floor", "dirt_path")
MIN_FOCAL_AREA_PX = 50
WALL_CLASSES = ("wall_segment", "wall", "stone_wall")
MIN_WALL_AREA_PX = 20
WALL_TOLERANCE_M = 1.0
WATER_PERCENTILE = 85
MAX_WATER_SAMPLES = 250_000

MIN_DEAD_END_M = 1.5
MIN_DEAD_END_PX = 2
MIN_LONE_ROAD_M = 2.5
ROAD_TOLERANCE_M = 0.8

RoadGraph = tuple[tuple[RoadNode, ...], tuple[RoadLink, ...]]


class MapFeatures:
    def __init__(self, pixels: ClassMap, catalog: Catalog, frame: Frame, seed: int) -> None:
        self._pixels = pixels
        self._classes = [entry for entry in catalog.classes if entry.hex]
        self.frame = frame
        self.seed = seed

    def region(self, name: str) -> Region | None:
        """Return the pixels of a class or a family; None if the catalog has no such name."""
        key = name_key(name)
        names = {entry.name for entry in self._classes if key in (name_key(entry.name), name_key(entry.family or ""))}
        if names:
            return self._region_of(lambda entry: entry.name in names)
        # Strategy files say water_surface for whatever the catalog calls its water.
        return self.water if key == "water_surface" else None

    @cached_property
    def water(self) -> Region:
        return self._region_of(lambda entry: is_water_class(entry.name, entry.role))

    @cached_property
    def water_level_m(self) -> float | None:
        if not self.water:
            return None
        if self.frame.ground is None:
            return 0.0
        ranks = np.linspace(0, self.water.area_px - 1, min(self.water.area_px, MAX_WATER_SAMPLES)).round()
        points = self.frame.to_m(np.column_stack(self.water.pixels_at(ranks.astype(np.int64))))
        return round(float(np.percentile(self.frame.heights_m(points), WATER_PERCENTILE)), 3) + 0.0

    @cached_property
    def shore(self) -> Border:
        return Border(self.water, self.frame, hidden_by=self._region_of(lambda entry: entry.intent_type == OBJECT))

    @cached_property
    def roadside(self) -> Border:
        return Border(self._roads, self.frame)

    @cached_property
    def road_graph(self) -> RoadGraph:
        """The road graph. Bridges count as road, since they are painted over it and would otherwise cut it in two."""
        if not self._roads:
            return (), ()
        bridges = self._region_of(lambda entry: entry.role != "path" and "bridge" in name_key(entry.name).split("_"))
        on_roads = Patches.of(bridges.runs, self.frame).touching(self._roads)
        return _trace_roads(self._roads.plus(on_roads.runs), self.frame)

    def anchors(self, source: str) -> Floats:
        if source == "focal_anchor":
            return self._focal_anchor
        if source == "wall_ring_corners":
            return self._wall_corners
        return ground_points(node for node in self.road_graph[0] if node.degree > 2)

    @cached_property
    def _roads(self) -> Region:
        return self._region_of(lambda entry: entry.role == "path")

    @cached_property
    def _focal_anchor(self) -> Floats:
        for region in filter(None, map(self.region, FOCAL_CLASSES)):
            largest = Patches.of(region.runs, self.frame).largest()
            if largest.measures.area[0] >= MIN_FOCAL_AREA_PX:
                return largest.centres_m
        return np.zeros((1, 2))

    @cached_property
    def _wall_corners(self) -> Floats:
        walls = Patches.of(self._region_of(lambda entry: name_key(entry.name) in WALL_CLASSES).runs, self.frame)
        lines = outlines(walls.where(walls.measures.area >= MIN_WALL_AREA_PX), WALL_TOLERANCE_M)
        corners = dict.fromkeys((x, z) for line in lines for x, z in line.tolist())
        return np.array(list(corners)).reshape(-1, 2)

    def _region_of(self, is_included: Callable[[CatalogClass], bool]) -> Region:
        return Region(self._pixels.runs_of(*(entry.name for entry in self._classes if is_included(entry))))


def _trace_roads(roads: Region, frame: Frame) -> RoadGraph:
    """Trace the road graph. Nodes are numbered from 1, north to south, and links in the order of their nodes."""
    pixel_m = float(frame.pixel_m.max())
    lines = centre_lines(roads, frame.pixel_m, max(MIN_DEAD_END_M, MIN_DEAD_END_PX * pixel_m), MIN_LONE_ROAD_M)
    if not lines:
        return (), ()
    lines = [line._replace(points=rounded(line.points - frame.size_m / 2)) for line in lines]
    places = {node: line.points[end] for line in lines for node, end in ((line.start, 0), (line.end, -1))}
    ids = {node: number for number, node in enumerate(sorted(places, key=lambda n: (*places[n][::-1], n)), start=1)}
    degrees = Counter(node for line in lines for node in (line.start, line.end))
    points = np.array([places[node] for node in ids])
    nodes = tuple(
        RoadNode(ids[node], x, y, z, degrees[node])
        for node, (x, z), y in zip(ids, points.tolist(), rounded(frame.heights_m(points)).tolist(), strict=True)
    )

    lines = [line if ids[line.start] <= ids[line.end] else line.reversed() for line in lines]
    links = []
    for number, line in enumerate(sorted(lines, key=lambda line: (ids[line.start], ids[line.end])), start=1):
        width_m = round(float(np.median(line.widths)), 3)
        course = simplified(line.points, max(min(ROAD_TOLERANCE_M, width_m / 4), pixel_m))  # so it stays on the road
        length_m = round(length_of(course), 3)
        corners = tuple((x, z) for x, z in course.tolist())
        links.append(RoadLink(number, ids[line.start], ids[line.end], length_m, width_m, corners))
    return nodes, tuple(links)
