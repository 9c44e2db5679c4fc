"""Runs jobs in worker processes, where one that crashes takes no other with it."""

import multiprocessing
import os
import signal
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from itertools import islice

from lorelake_assets.engine.jobs import Compute, Job, Result, failure, perform

# Enough that no worker idles while a commit is written, and few enough to bound memory.
JOBS_IN_FLIGHT_PER_WORKER = 8
_WINDOWS_POOL_LIMIT = 61


class Workers:
    """A pool that starts at its first job and lasts the run. A count of 1 works in the calling process."""

    def __init__(self, count: int | None) -> None:
        self._is_in_process = count == 1
        self._count = min(count or _usable_cores(), _WINDOWS_POOL_LIMIT)
        self._pool: Executor | None = None

    def map(self, compute: Compute, jobs: Iterable[Job]) -> Iterator[Result]:
        """Results in the order that they finish."""
        if self._is_in_process:
            yield from (perform(compute, job) for job in jobs)
            return
        waiting = iter(jobs)
        running: dict[Future[Result], Job] = {}
        while True:
            for job in islice(waiting, self._count * JOBS_IN_FLIGHT_PER_WORKER - len(running)):
                running[self._submit(compute, job)] = job
            if not running:
                return
            done, _ = wait(running, return_when=FIRST_COMPLETED)
            if any(isinstance(future.exception(), BrokenExecutor) for future in done):
                yield from self._recover(compute, running)
                running.clear()
            else:
                for future in done:
                    del running[future]
                    yield future.result()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def _submit(self, compute: Compute, job: Job) -> Future[Result]:
        if self._pool is None:
            # Spawned on every system: Windows cannot fork, and forking a process with threads is unsafe.
            self._pool = ProcessPoolExecutor(self._count, multiprocessing.get_context("spawn"), _start_worker)
        try:
            return self._pool.submit(perform, compute, job)
        except BrokenExecutor as error:
            refused: Future[Result] = Future()
            refused.set_exception(error)
            return refused

    def _recover(self, compute: Compute, running: dict[Future[Result], Job]) -> Iterator[Result]:
        """One crash fails every job in the pool, so each suspect runs again alone."""
        wait(running)
        self.close()
        for future, job in running.items():
            try:
                yield (self._submit(compute, job) if future.exception() else future).result()
            except BrokenExecutor:
                self.close()
                yield failure(job, "It crashed the process that was reading it. Save it again from another program.")


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent answers it


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
