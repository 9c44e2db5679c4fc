"""Keeps Python's cycle collector out of work that makes many small objects and hardly any cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Nearly all that reading a book makes is freed when it ends, so scanning it meanwhile finds nothing."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def collect_seldom() -> None:
    """For a process that holds large ledgers, which the collector would otherwise scan again and again as they grow."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
