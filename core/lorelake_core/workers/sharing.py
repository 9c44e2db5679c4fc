"""Shares jobs among worker processes, here or on a cluster, where one that fails takes no other with it."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Protocol

from lorelake_assets.incremental.jobs import Compute, Job, Result, perform
from lorelake_core.workers.process_pool import Crew
from lorelake_core.workers.processes import pool_size
from lorelake_core.workers.worker_process import Attempt

# Enough that no worker idles while a commit is written, and few enough to bound memory.
GROUPS_IN_FLIGHT_PER_WORKER = 4
# Quick jobs travel in groups that take about this long, beside which the journey costs little.
GROUP_SECONDS = 0.1
MAX_GROUP_JOBS = 64
_POLL_SECONDS = 0.5  # on Windows, Ctrl-C cannot interrupt a wait


class Pool(Protocol):
    def size(self) -> int:
        """How many groups it can work on at once. Raises LakeError if it has stopped working."""

    def submit(self, compute: Compute, jobs: Sequence[Job]) -> Future[Attempt]: ...

    def result(self, future: Future[Attempt]) -> Attempt: ...

    def close(self) -> None: ...


class Workers:
    """A pool that starts at its first job and lasts the run: a Dask cluster if given its address, else processes.

    A count of 1 works in the calling process, with no limit on time or memory.
    """

    def __init__(self, count: int | None, dask_address: str | None = None) -> None:
        self._count = count
        self._dask_address = dask_address
        self._pool: Pool | None = None

    def map(self, compute: Compute, jobs: Iterable[Job]) -> Iterator[Result]:
        """Results in the order that they finish."""
        if self._count == 1 and not self._dask_address:
            yield from (perform(compute, job) for job in jobs)
            return
        waiting, handed_back = iter(jobs), deque[Job]()
        running: dict[Future[Attempt], list[Job]] = {}
        group_size = 1
        while True:
            while not running or len(running) < self._started().size() * GROUPS_IN_FLIGHT_PER_WORKER:
                group = [handed_back.popleft()] if handed_back else list(islice(waiting, group_size))
                if not group:
                    break
                running[self._started().submit(compute, group)] = group
            if not running:
                return
            for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                attempt = self._started().result(future)
                handed_back.extend(running.pop(future)[len(attempt.results) :])
                group_size = _next_group_size(attempt)
                yield from attempt.results

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None

    def _started(self) -> Pool:
        if self._pool is None:
            if self._dask_address:
                from lorelake_core.workers.cluster import Cluster

                self._pool = Cluster(self._dask_address)
            else:
                self._pool = _LocalPool(pool_size(self._count))
        return self._pool


class _LocalPool:
    def __init__(self, size: int) -> None:
        self._size = size
        self._crew = Crew()
        self._threads = ThreadPoolExecutor(size)  # each only waits for its process

    def size(self) -> int:
        return self._size

    def submit(self, compute: Compute, jobs: Sequence[Job]) -> Future[Attempt]:
        return self._threads.submit(self._crew.perform, compute, jobs)

    def result(self, future: Future[Attempt]) -> Attempt:
        return future.result()

    def close(self) -> None:
        self._crew.close()
        self._threads.shutdown(wait=False, cancel_futures=True)


def _next_group_size(last: Attempt) -> int:
    """It at most doubles, since one quick job says little about the next."""
    count = len(last.results)
    fitting = int(GROUP_SECONDS * count / last.seconds) if last.seconds else count
    return max(1, min(fitting, 2 * count, MAX_GROUP_JOBS))
