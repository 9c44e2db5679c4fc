"""Sends groups of jobs to a Dask cluster, whose workers run them in processes with the same limits as here."""

import os
import pickle
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from lorelake_core.errors import InputError, WorkerError
from lorelake_core.workers.jobs import Failure, FileJob, Limits, Work
from lorelake_core.workers.process_pool import ProcessPool
from lorelake_core.workers.worker_process import Attempt

CONNECT_SECONDS = 10
MAX_SECONDS_WITHOUT_WORKERS = 300  # time for a cluster that scales on demand to start some
_RECOUNT_SECONDS = 2
_DASK_SETTINGS = {"distributed.admin.large-graph-warning-threshold": "2GB"}  # a long book's pages are meant to travel

_POOL = ProcessPool()  # of a Dask worker; its processes serve one run after another, and end with it


class ClusterOptions(NamedTuple):
    address: str  # of the scheduler
    code_version: Callable[[], str]  # called here and on each worker, which must agree


class Cluster:
    def __init__(self, options: ClusterOptions, limits: Limits) -> None:
        self._address, self._code_version = options
        self._limits = limits
        self._client = _connect(self._address)
        self._executor = self._client.get_executor(pure=False)
        self._threads = 0
        self._recount_at = self._had_workers_at = time.monotonic()

    def size(self) -> int:
        now = time.monotonic()
        if now >= self._recount_at:
            with self._plain_errors():
                self._threads = sum(self._client.nthreads().values())
            self._recount_at = now + _RECOUNT_SECONDS
            if self._threads:
                self._had_workers_at = now
            elif now - self._had_workers_at > MAX_SECONDS_WITHOUT_WORKERS:
                raise WorkerError(f"The Dask cluster at {self._address} has no workers. Start some, and run again.")
        return max(self._threads, 1)

    def submit(self, work: Work, jobs: Sequence[FileJob]) -> Future[Attempt]:
        import dask

        # As bytes, which Dask does not search for tasks, and which a worker with other code need not understand.
        request = pickle.dumps((work, jobs, self._limits), pickle.HIGHEST_PROTOCOL)
        with self._plain_errors(), dask.config.set(_DASK_SETTINGS):
            future: Future[Attempt] = self._executor.submit(run_jobs, self._code_version, self._code_version(), request)
        return future

    def result(self, future: Future[Attempt]) -> Attempt:
        with self._plain_errors():
            attempt = future.result()
        for path in attempt.unreadable_paths:
            if _is_readable(path):  # the cluster is at fault, so the file must not be marked as failed
                raise WorkerError(
                    f"A Dask worker cannot read {path}. Mount the library at the same path on each worker."
                )
        return attempt

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        """Blame any error on the cluster. A file's own faults come back as results."""
        try:
            yield
        except WorkerError:
            raise
        except Exception as error:
            raise WorkerError(
                f"The Dask cluster at {self._address} stopped working ({type(error).__name__}). "
                "Check its logs, and run again to carry on."
            ) from error


def run_jobs(code_version: Callable[[], str], wanted_version: str, request: bytes) -> Attempt:
    """The task that a Dask worker runs."""
    if code_version() != wanted_version:  # its rows would be recorded as those of the run's code
        raise WorkerError(
            f"The Dask worker on {socket.gethostname()} has another version of lorelake or its libraries. "
            "Install the same ones there, and restart the worker."
        )
    work, jobs, limits = pickle.loads(request)
    attempt = _POOL.perform(work, jobs, limits)
    failed = [job.path for job, result in zip(jobs, attempt.results, strict=False) if isinstance(result, Failure)]
    attempt.unreadable_paths = [path for path in failed if not _is_readable(path)]
    return attempt


def _is_readable(path: str) -> bool:
    """Whether this machine can read the file, or the archive that the path leads into."""
    places = (*reversed(Path(path).parents), Path(path))
    return os.access(next(filter(os.path.isfile, places), path), os.R_OK)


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
        raise WorkerError(f"No Dask scheduler answers at {address}. Start it, or run without Dask.") from error
