"""Seeded random numbers and scatters, keyed by pixel so that editing one part of a map leaves the rest unchanged."""

import hashlib
import math
from collections import defaultdict

import numpy as np

from lorelake_core.maps.placements.geometry import Frame
from lorelake_core.maps.placements.patches import Region
from lorelake_core.maps.scenes.runs import Floats, Ints

DRAWS_PER_POINT = 30


def random_at(x: Ints, y: Ints, seed: int, *purpose: str) -> Floats:
    """Return a number in [0, 1) for each pixel. It is the same in every process and numpy version."""
    key = int.from_bytes(hashlib.sha256(ascii((seed, purpose)).encode()).digest()[:8], "little")
    # SplitMix64, with the pixel as its counter.
    bits = ((y << 32) + x).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(key)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53)


def scatter(region: Region, frame: Frame, count: int, min_distance_m: float, seed: int, class_name: str) -> Floats:
    """Pick up to `count` random points of a region, in metres.

    Each pixel has its own random rank, so repainting some pixels moves few of the other points.
    """
    draws = DRAWS_PER_POINT * count
    rank_limit = (1.5 * draws + 50) / region.area_px  # lets through comfortably more pixels than there are draws
    chunks = []
    for x, y in region.pixel_chunks():
        ranks = random_at(x, y, seed, class_name, "scatter")
        is_drawn = ranks < rank_limit
        chunks.append(np.column_stack([x[is_drawn], y[is_drawn], ranks[is_drawn]]))
    drawn = np.concatenate(chunks)
    candidates = frame.to_m(drawn[np.argsort(drawn[:, 2], kind="stable")[:draws], :2])
    if min_distance_m <= frame.pixel_m.min():
        return candidates[:count]

    accepted: list[list[float]] = []
    # The accepted points in each grid cell and its eight neighbours.
    by_cell: defaultdict[tuple[int, int], list[list[float]]] = defaultdict(list)
    for candidate in candidates:
        point = candidate.tolist()
        column, row = int(point[0] // min_distance_m), int(point[1] // min_distance_m)
        if all(math.dist(point, other) >= min_distance_m for other in by_cell[column, row]):
            accepted.append(point)
            if len(accepted) == count:
                break
            for cell in ((column + east, row + south) for east in (-1, 0, 1) for south in (-1, 0, 1)):
                by_cell[cell].append(point)
    return np.array(accepted)
