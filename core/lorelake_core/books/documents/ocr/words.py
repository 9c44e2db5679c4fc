"""What every OCR engine gives back."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from PIL.Image import Image


class Word(NamedTuple):
    """A recognised word, with its box in pixels."""

    text: str
    x0: int
    y0: int
    x1: int
    y1: int
    confidence: float  # from 0 to 1


class Reading(NamedTuple):
    lines: list[list[Word]]
    turn: int = 0  # the degrees clockwise that the picture was turned by before it was read


class Engine(Protocol):
    """Reads the pages of one book."""

    dpi: int
    finds_columns: bool

    def read(self, picture: "Image", dpi: int) -> Reading: ...


class OcrError(Exception):
    """The engine could not read a page."""
