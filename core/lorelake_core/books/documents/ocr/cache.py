"""Keeps an engine's raw answers by the pixels and the question, so that no change of our own code repeats OCR."""

import hashlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from PIL.Image import Image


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
