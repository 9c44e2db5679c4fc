"""Which runs are alive on this machine. Dagster's own record says that a killed run is still going."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from lorelake_warehouse.store import Store

_FOLDER = "locks/runs"


@contextmanager
def present(store: Store, run_id: str) -> Iterator[None]:
    """Mark the run as alive, by a lock that dies with the process. A host's executor may give a run several."""
    name = f"{run_id}.{uuid.uuid4().hex}"
    try:
        with store.local.lock(f"runs/{name}"):
            yield
    finally:
        with suppress(OSError):
            store.local.delete(f"{_FOLDER}/{name}.lock")


def live_run_ids(store: Store) -> set[str]:
    run_ids = set()
    for name in store.local.names(_FOLDER):
        try:
            with FileLock(store.local.path(f"{_FOLDER}/{name}"), blocking=False), suppress(OSError):
                store.local.delete(f"{_FOLDER}/{name}")
        except Timeout:
            run_ids.add(name.partition(".")[0])
    return run_ids
