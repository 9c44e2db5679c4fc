"""Arithmetic on boxes."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from lorelake_core.books.documents.model import Box
from lorelake_core.books.level_maps.model import Point

_Item = TypeVar("_Item")
_GROUPS_TRIED = 200  # the latest ones; a page of many thousand specks would otherwise take minutes


def size(box: Box) -> tuple[float, float]:
    return box[2] - box[0], box[3] - box[1]


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def centre(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def rounded(box: Box) -> Box:
    return round(box[0], 2), round(box[1], 2), round(box[2], 2), round(box[3], 2)


def common(one: Box, other: Box) -> Box:
    """The part that both cover. Where there is none, its size is less than zero by the gap between them."""
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


def hull(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def gap(one: Box, other: Box) -> float:
    """How far apart they are along the axis that parts them more; less than zero if they overlap."""
    return max(one[0] - other[2], other[0] - one[2], one[1] - other[3], other[1] - one[3])


def holds(box: Box, point: Point) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def share_under(box: Box, covers: Iterable[Box]) -> float:
    """How much of the box lies under others, which must not overlap each other much."""
    x0, y0, x1, y1 = box
    touching = [one for one in covers if one[1] < y1 and y0 < one[3] and one[0] < x1 and x0 < one[2]]
    return sum(area(common(box, cover)) for cover in touching) / max(area(box), 1e-6)


def gather(
    items: Iterable[_Item], box_of: Callable[[_Item], Box], belong: Callable[[Box, Box], bool]
) -> list[tuple[Box, list[_Item]]]:
    """Groups of items, each with its hull. Two groups become one for as long as their hulls `belong` together."""
    groups: list[tuple[Box, list[_Item]]] = []
    for item in items:
        box, members = box_of(item), [item]
        while near := next((group for group in reversed(groups[-_GROUPS_TRIED:]) if belong(group[0], box)), None):
            groups = [group for group in groups if group is not near]
            near[1].extend(members)
            box, members = hull((near[0], box)), near[1]
        groups.append((box, members))
    return groups
