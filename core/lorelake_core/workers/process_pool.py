"""The worker processes of one machine, and what becomes of a job that ends one."""

import threading
from collections.abc import Sequence

from lorelake_core.errors import WorkerError
from lorelake_core.workers.jobs import Failure, FileJob, Limits, Work
from lorelake_core.workers.worker_process import Attempt, Fault, WorkerProcess


class ProcessPool:
    """Keeps a process for each thread that calls `perform` at the same time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[WorkerProcess] = []
        self._busy: set[WorkerProcess] = set()
        self._is_closed = False

    def perform(self, work: Work, jobs: Sequence[FileJob], limits: Limits) -> Attempt:
        """Run jobs until one ends its process or a second has passed. The caller resubmits the rest."""
        attempt = self._attempt(work, jobs, limits)
        if attempt.fault and len(attempt.results) < len(jobs):
            suspect = jobs[len(attempt.results)]
            # The process may have been killed from outside, or filled by earlier files. A hang is too slow to repeat.
            second = Attempt(fault="time")
            if attempt.fault != "time":
                second = self._attempt(work, [suspect], limits, needs_new_process=True)
            attempt.results += second.results or [_failure(second.fault, limits)]
        return attempt

    def close(self) -> None:
        """End every process at once, whatever it is doing."""
        with self._lock:
            self._is_closed = True
            for process in self._busy:
                process.kill()
            while self._idle:
                self._idle.pop().close()

    def _attempt(self, work: Work, jobs: Sequence[FileJob], limits: Limits, needs_new_process: bool = False) -> Attempt:
        with self._lock:
            if self._is_closed:
                raise WorkerError("The run was stopped.")
            process = self._idle.pop() if self._idle and not needs_new_process else WorkerProcess()
            self._busy.add(process)
        is_sound = False
        try:
            attempt = process.attempt(work, jobs, limits)
            is_sound = attempt.fault is None
            return attempt
        finally:
            with self._lock:
                self._busy.remove(process)
                if is_kept := is_sound and not self._is_closed:
                    self._idle.append(process)
            if not is_kept:
                process.close()


def _failure(fault: Fault | None, limits: Limits) -> Failure:
    remedy = "Save it again from another program, or raise `{}` in lorelake.toml."
    if fault == "start":  # no file is to blame, so none may be marked as failed
        raise WorkerError("A worker process could not start. Check the machine's free memory, or reinstall lorelake.")
    if fault == "time":
        return Failure(f"It took more than {limits.seconds:g} s. {remedy.format('max_seconds_per_file')}")
    if fault == "memory":
        return Failure(f"It needed more than {limits.memory_mb:g} MB of memory. {remedy.format('max_memory_mb')}")
    return Failure("It crashed the process that was reading it. Save it again from another program.")
