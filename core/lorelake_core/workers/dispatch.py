"""Shares jobs among worker processes, here or on a cluster, where one that fails takes no other with it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from lorelake_core.workers.cluster import Cluster, ClusterOptions
from lorelake_core.workers.jobs import Failure, FileJob, JobT, Limits, ResultT, Work, perform
from lorelake_core.workers.process_pool import ProcessPool
from lorelake_core.workers.processes import pool_size
from lorelake_core.workers.worker_process import Attempt

# Enough that no worker idles while a commit is written, and few enough to bound memory.
GROUPS_IN_FLIGHT_PER_WORKER = 4
# Quick jobs travel in groups that take about this long, beside which the journey costs little.
GROUP_SECONDS = 0.1
MAX_GROUP_JOBS = 64
_POLL_SECONDS = 0.5  # on Windows, Ctrl-C cannot interrupt a wait


class Workers:
    """A pool that starts at its first job and lasts the run: a Dask cluster if given one, else local processes.

    A count of 1 works in the calling process, with no limit on time or memory.
    """

    def __init__(self, count: int | None, limits: Limits, cluster: ClusterOptions | None = None) -> None:
        self._count = count
        self._limits = limits
        self._cluster = cluster
        self._pool: Cluster | _LocalPool | None = None

    def map(self, work: Callable[[JobT], ResultT], jobs: Iterable[JobT]) -> Iterator[tuple[JobT, ResultT | Failure]]:
        """Each job with its result, in the order that they finish."""
        if self._count == 1 and not self._cluster:
            yield from ((job, perform(work, job)) for job in jobs)
            return
        waiting, handed_back = iter(jobs), deque[JobT]()
        running: dict[Future[Attempt], list[JobT]] = {}
        group_size = 1
        while True:
            while not running or len(running) < self._started().size() * GROUPS_IN_FLIGHT_PER_WORKER:
                group = [handed_back.popleft()] if handed_back else list(islice(waiting, group_size))
                if not group:
                    break
                running[self._started().submit(work, group)] = group
            if not running:
                return
            for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                group, attempt = running.pop(future), self._started().result(future)
                handed_back.extend(group[len(attempt.results) :])
                group_size = _next_group_size(attempt)
                yield from zip(group, attempt.results, strict=False)

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None

    def _started(self) -> "Cluster | _LocalPool":
        if self._pool is None:
            cluster, limits = self._cluster, self._limits
            self._pool = Cluster(cluster, limits) if cluster else _LocalPool(pool_size(self._count), limits)
        return self._pool


class _LocalPool:
    def __init__(self, size: int, limits: Limits) -> None:
        self._size = size
        self._limits = limits
        self._processes = ProcessPool()
        self._threads = ThreadPoolExecutor(size)  # each only waits for its process

    def size(self) -> int:
        return self._size

    def submit(self, work: Work, jobs: Sequence[FileJob]) -> Future[Attempt]:
        return self._threads.submit(self._processes.perform, work, jobs, self._limits)

    def result(self, future: Future[Attempt]) -> Attempt:
        return future.result()

    def close(self) -> None:
        self._processes.close()
        self._threads.shutdown(wait=False, cancel_futures=True)


def _next_group_size(last: Attempt) -> int:
    """How many jobs to send together next. It at most doubles, since one quick job says little about the next."""
    count = len(last.results)
    fitting = int(GROUP_SECONDS * count / last.seconds) if last.seconds else count
    return max(1, min(fitting, 2 * count, MAX_GROUP_JOBS))
