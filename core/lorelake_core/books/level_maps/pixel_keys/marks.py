"""What is read from a map's pixels, before anything is known of its book."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

Box = tuple[float, float, float, float]


class Mark(NamedTuple):
    """Up to four characters that stand together on a map."""

    box: Box  # left, top, right and bottom, in the picture's pixels
    readings: tuple[tuple[str, float], ...]  # in capitals, each with its probability, the likeliest first
    turns: int = 0  # quarter turns anticlockwise that set it upright
    lightness: float = 0  # of its ink, from 0 for black to 1 for white
    framed: float = 0  # the probability that it has a circle, box or plate of its own
    among_words: float = 0  # the probability that it is part of a line of text

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> Self:
        """The mark that `json.dumps` wrote as this list."""
        box, readings, *rest = fields
        return cls(tuple(box), tuple((text, probability) for text, probability in readings), *rest)

    @property
    def centre(self) -> tuple[float, float]:
        left, top, right, bottom = self.box
        return (left + right) / 2, (top + bottom) / 2

    @property
    def height(self) -> float:
        """The height of its characters, whichever way up they are."""
        left, top, right, bottom = self.box
        return right - left if self.turns % 2 else bottom - top
