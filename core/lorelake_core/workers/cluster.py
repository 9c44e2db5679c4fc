"""Sends groups of jobs to a Dask cluster, whose workers run them in processes with the same limits as here."""

import os
import pickle
import socket
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from lorelake_assets.incremental.jobs import Compute, Job
from lorelake_assets.incremental.step import code_digest
from lorelake_core.errors import InputError
from lorelake_core.workers.process_pool import Crew
from lorelake_core.workers.worker_process import Attempt
from lorelake_warehouse.errors import LakeError

CONNECT_SECONDS = 10
MAX_SECONDS_WITHOUT_WORKERS = 300  # time for a cluster that scales on demand to start some
_RECOUNT_SECONDS = 2
_DASK_SETTINGS = {"distributed.admin.large-graph-warning-threshold": "2GB"}  # a long book's pages are meant to travel

_CREW = Crew()  # of a Dask worker; its processes serve one run after another, and end with it


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connect(address)
        self._executor = self._client.get_executor(pure=False)
        self._threads = 0
        self._recount_at = self._staffed_at = time.monotonic()

    def size(self) -> int:
        now = time.monotonic()
        if now >= self._recount_at:
            with self._plain_errors():
                self._threads = sum(self._client.nthreads().values())
            self._recount_at = now + _RECOUNT_SECONDS
            if self._threads:
                self._staffed_at = now
            elif now - self._staffed_at > MAX_SECONDS_WITHOUT_WORKERS:
                raise LakeError(f"The Dask cluster at {self._address} has no workers. Start some, and run again.")
        return max(self._threads, 1)

    def submit(self, compute: Compute, jobs: Sequence[Job]) -> Future[Attempt]:
        import dask

        # As bytes, which Dask does not search for tasks, and which a worker with other code need not understand.
        request = pickle.dumps((compute, jobs), pickle.HIGHEST_PROTOCOL)
        with self._plain_errors(), dask.config.set(_DASK_SETTINGS):
            future: Future[Attempt] = self._executor.submit(read_sources, _own_code(), request)
        return future

    def result(self, future: Future[Attempt]) -> Attempt:
        with self._plain_errors():
            attempt = future.result()
        for path in attempt.unseen_paths:
            if os.access(path, os.R_OK):  # the cluster is at fault, so the file must not be marked as failed
                raise LakeError(f"A Dask worker cannot read {path}. Mount the library at the same path on each worker.")
        return attempt

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        """A file's own faults come back as results, so whatever is raised is the cluster's."""
        try:
            yield
        except LakeError:
            raise
        except Exception as error:
            raise LakeError(
                f"The Dask cluster at {self._address} stopped working ({type(error).__name__}). "
                "Check its logs, and run again to carry on."
            ) from error


def read_sources(code: str, request: bytes) -> Attempt:
    """The task that a Dask worker runs."""
    if code != _own_code():  # its rows would be recorded as those of the run's code
        raise LakeError(
            f"The Dask worker on {socket.gethostname()} has another version of lorelake. "
            "Install this one there, and restart the worker."
        )
    compute, jobs = pickle.loads(request)
    attempt = _CREW.perform(compute, jobs)
    failed = [job.file.exact["path"] for job, result in zip(jobs, attempt.results, strict=False) if result.error]
    attempt.unseen_paths = [path for path in failed if not os.access(path, os.R_OK)]
    return attempt


@cache
def _own_code() -> str:
    return "".join(map(code_digest, ("lorelake_core", "lorelake_assets.steps", "lorelake_warehouse.tables")))


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("--dask needs the `dask` extra. Install lorelake with it: pip install '.[dask]'.") from error
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"{address} is not the address of a Dask scheduler. Write it as tcp://HOST:8786.") from error
    except OSError as error:
        raise LakeError(f"No Dask scheduler answers at {address}. Start it, or run without Dask.") from error
