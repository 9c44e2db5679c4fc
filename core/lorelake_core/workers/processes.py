"""The size of a pool, and a plain pool for jobs that need no limits."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor

_WINDOWS_POOL_LIMIT = 61


def pool_size(wanted: int | None) -> int:
    """How many workers to start: by default, one for each core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(wanted or cores, _WINDOWS_POOL_LIMIT)


def spawn_pool(size: int) -> ProcessPoolExecutor:
    # Spawned on every system: Windows cannot fork, and forking a process with threads is unsafe.
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _start_worker)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent answers it
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for jobs for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
