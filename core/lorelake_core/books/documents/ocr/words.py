"""What every OCR engine gives back, and a cache of its raw answers so that no change of our own code repeats OCR."""

import hashlib
from collections.abc import Callable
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
    is_ordered: bool = False  # the lines come column by column
    picture: "Image | None" = None  # the upright page as it was redrawn to be read, if it was


class Engine(Protocol):
    """Reads the pages of one book."""

    dpi: int

    def read(self, picture: "Image", dpi: int) -> Reading: ...


class OcrError(Exception):
    """The engine could not read a page."""


class OcrCache(Protocol):
    def get(self, key: str) -> str | None: ...

    def put(self, key: str, answer: str) -> None: ...


def cached_answer(cache: OcrCache | None, picture: "Image", question: object, ask: Callable[[], str]) -> str:
    """The engine's answer, from the cache or else from `ask`. `question` names the engine, its version and options."""
    if cache is None:
        return ask()
    key = hashlib.sha256(ascii((question, picture.mode, picture.size)).encode() + picture.tobytes()).hexdigest()[:32]
    if (answer := cache.get(key)) is None:
        cache.put(key, answer := ask())
    return answer
