"""The worker processes of one machine, and what becomes of a job that ends one."""

import threading
from collections.abc import Sequence

from lorelake_assets.incremental.jobs import Compute, Job, failure
from lorelake_core.workers.worker_process import Attempt, Fault, WorkerProcess
from lorelake_warehouse.errors import LakeError


class Crew:
    """Keeps a process for each thread that calls `perform` at the same time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[WorkerProcess] = []
        self._busy: set[WorkerProcess] = set()
        self._is_closed = False

    def perform(self, compute: Compute, jobs: Sequence[Job]) -> Attempt:
        """Results for the first of the jobs, and for as many more as were quick and harmless."""
        attempt = self._attempt(compute, jobs)
        if attempt.fault and len(attempt.results) < len(jobs):
            suspect = jobs[len(attempt.results)]
            # The process may have been killed from outside, or filled by earlier files. A hang is too dear to repeat.
            is_proven = attempt.fault == "time"
            second = Attempt(fault="time") if is_proven else self._attempt(compute, [suspect], is_fresh=True)
            attempt.results += second.results or [failure(suspect, _cause(second.fault, suspect))]
        return attempt

    def close(self) -> None:
        """Ends every process at once, whatever it is doing."""
        with self._lock:
            self._is_closed = True
            for process in self._busy:
                process.kill()
            while self._idle:
                self._idle.pop().close()

    def _attempt(self, compute: Compute, jobs: Sequence[Job], is_fresh: bool = False) -> Attempt:
        with self._lock:
            if self._is_closed:
                raise LakeError("The run was stopped.")
            process = self._idle.pop() if self._idle and not is_fresh else WorkerProcess()
            self._busy.add(process)
        is_sound = False
        try:
            attempt = process.attempt(compute, jobs)
            is_sound = attempt.fault is None
            return attempt
        finally:
            with self._lock:
                self._busy.remove(process)
                if is_kept := is_sound and not self._is_closed:
                    self._idle.append(process)
            if not is_kept:
                process.close()


def _cause(fault: Fault | None, job: Job) -> str:
    remedy = "Save it again from another program, or raise `{}` in lorelake.toml."
    if fault == "start":  # no file is to blame, so none may be marked as failed
        raise LakeError("A worker process could not start. Check the machine's free memory, or reinstall lorelake.")
    if fault == "time":
        return f"It took more than {job.settings.max_seconds_per_file:g} s. {remedy.format('max_seconds_per_file')}"
    if fault == "memory":
        return f"It needed more than {job.settings.max_memory_mb:g} MB of memory. {remedy.format('max_memory_mb')}"
    return "It crashed the process that was reading it. Save it again from another program."
