"""Lets a long job signal progress, so that it is not taken for a hang."""

from collections.abc import Callable

_listeners: list[Callable[[], None]] = []


def listen(listener: Callable[[], None]) -> None:
    _listeners.append(listener)


def beat() -> None:
    """Restarts the clock of a file's time limit. Only for work that is bounded, such as a page of OCR."""
    for listener in _listeners:
        listener()
