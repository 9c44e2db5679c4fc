"""Finds catalog colours that are too close to tell apart in a damaged map."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

# An RGB distance that compression or an image model's drift easily crosses.
CLOSE_DISTANCE = 20


class ClosePair(NamedTuple):
    name: str
    hex: str
    earlier_name: str
    earlier_hex: str
    distance: float

    @property
    def message(self) -> str:
        return (
            f"{self.name} ({self.hex}) and {self.earlier_name} ({self.earlier_hex}) are only {self.distance:.0f} apart "
            "in RGB, too close to tell apart in a resized, compressed or generated map. Change one of the colours."
        )


def close_colours(hex_by_name: Mapping[str, str]) -> Iterator[ClosePair]:
    """Yield each class whose colour is too close to an earlier class's, paired with the nearest of those."""
    # Only colours in neighbouring cells of this grid can be close.
    cells: defaultdict[tuple[int, ...], list[tuple[bytes, str]]] = defaultdict(list)
    for name, colour in hex_by_name.items():
        rgb = bytes.fromhex(colour[1:])
        cell = tuple(channel // CLOSE_DISTANCE for channel in rgb)
        near = (other for place in product(*(range(at - 1, at + 2) for at in cell)) for other in cells.get(place, ()))
        distance, other_name = min(((math.dist(rgb, other), its) for other, its in near), default=(math.inf, ""))
        if distance < CLOSE_DISTANCE:
            yield ClosePair(name, colour, other_name, hex_by_name[other_name], distance)
        cells[cell].append((rgb, name))
