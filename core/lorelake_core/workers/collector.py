"""Keeps Python's cycle collector out of work that makes many small objects and hardly any cycles."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Switch the collector off. Nearly all that a job makes is freed when it ends, so a scan would find nothing."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@contextmanager
def importing() -> Iterator[None]:
    """Import without the collector, and hide new modules from it, since they last as long as the process."""
    module_count = len(sys.modules)
    with collector_paused():
        yield
        if len(sys.modules) > module_count:
            gc.freeze()


def collect_seldom() -> None:
    """Make collections rare, for a process that holds many long-lived objects."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
