"""The road graph."""

from collections import Counter

import numpy as np

from lorelake_core.maps.placements.geometry import Frame, length_of, rounded
from lorelake_core.maps.placements.model import RoadLink, RoadNode
from lorelake_core.maps.placements.region import Region
from lorelake_core.maps.placements.skeleton import centre_lines, simplified

MIN_DEAD_END_M = 1.5
MIN_DEAD_END_PX = 2
MIN_LONE_ROAD_M = 2.5
TOLERANCE_M = 0.8

RoadGraph = tuple[tuple[RoadNode, ...], tuple[RoadLink, ...]]


def road_graph(roads: Region, frame: Frame) -> RoadGraph:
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
        course = simplified(line.points, max(TOLERANCE_M, pixel_m))
        length_m, width_m = round(length_of(course), 3), round(float(np.median(line.widths)), 3)
        corners = tuple((x, z) for x, z in course.tolist())
        links.append(RoadLink(number, ids[line.start], ids[line.end], length_m, width_m, corners))
    return nodes, tuple(links)
