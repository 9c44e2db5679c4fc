"""One worker process, watched from outside and killed if a job passes its limits."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any, Literal, cast

import psutil

from lorelake_core.workers import orphan_killer, worker_loop
from lorelake_core.workers.jobs import FileJob, Limits, Work

Fault = Literal["start", "crash", "time", "memory"]

_CHECK_EVERY_SECONDS = 0.2
_MAX_START_SECONDS = 300
_MAX_EXIT_SECONDS = 5  # a process that waits on a dead network drive cannot even be killed
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {worker_loop.__name__} import serve; serve()"

# Only on Windows does the orphan killer need a library, and finding those takes half of Python's start.
_BARE_START = "-P" if sys.platform == "win32" else "-PS"

# In a group of its own, a process misses Ctrl-C, which the run answers, and can be killed with its children.
_OWN_GROUP: dict[str, Any] = {"process_group": 0}
if sys.platform == "win32":
    _OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}


@dataclass
class Attempt:
    """The results of a group's first jobs, in order, and the fault that ended the process, if one did."""

    results: list[Any] = field(default_factory=list)
    seconds: float = 0
    fault: Fault | None = None
    unreadable_paths: list[str] = field(default_factory=list)  # of failed files that a cluster's worker cannot read


class WorkerProcess:
    """A plain subprocess. A Dask worker may not use `multiprocessing`, which also imports the caller's script."""

    def __init__(self) -> None:
        self._process = _start_python("-c", _SERVE, *map(os.fspath, sys.path), stdout=subprocess.PIPE)
        self._family = orphan_killer.ProcessFamily(self._process.pid)
        self._orphan_killer = _start_python(
            _BARE_START, orphan_killer.__file__, str(self._process.pid), stdout=subprocess.DEVNULL
        )
        self._requests, self._answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._is_busy = False
        self._limits: Limits | None = None  # None until the process has begun on a group
        self._silent_checks = 0  # counted, not timed, so that a machine's sleep is not taken for a hang
        self._exceeded: Fault | None = None
        self._killing = threading.Lock()
        self._is_killed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def attempt(self, work: Work, jobs: Sequence[FileJob], limits: Limits) -> Attempt:
        """Send a group of jobs and collect their results. After a fault the process must be closed."""
        attempt = Attempt()
        self._limits, self._silent_checks, self._is_busy = None, 0, True
        try:
            worker_loop.send(self._requests, (work, jobs))
            pickle.load(self._answers)
            self._silent_checks, self._limits = 0, limits
            started_at = time.monotonic()
            while (message := pickle.load(self._answers))[0] != worker_loop.GROUP_ENDED:
                self._silent_checks = 0
                if message[0] == worker_loop.RESULT:
                    attempt.results.append(message[1])
                    attempt.seconds = time.monotonic() - started_at
        except (OSError, EOFError, pickle.UnpicklingError):
            attempt.fault = (self._exceeded or "crash") if self._limits else "start"
        finally:
            self._is_busy = False
        return attempt

    def kill(self) -> None:
        """Kill the process, from any thread. An attempt in progress ends with a fault."""
        with self._killing:
            if not self._is_killed.is_set():
                self._family.kill()
                self._process.kill()  # in case that failed: Python would wait at exit for the thread that reads it
                self._orphan_killer.kill()
                self._is_killed.set()

    def close(self) -> None:
        self.kill()
        for process in (self._process, self._orphan_killer):
            with suppress(subprocess.TimeoutExpired):
                process.wait(_MAX_EXIT_SECONDS)
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()

    def _watch(self) -> None:
        while not self._is_killed.wait(_CHECK_EVERY_SECONDS):
            if self._is_busy and (exceeded := self._check()):
                self._exceeded = exceeded
                self.kill()

    def _check(self) -> Fault | None:
        limits, silent_seconds = self._limits, self._silent_checks * _CHECK_EVERY_SECONDS
        self._silent_checks += 1
        if limits is None:
            return "start" if silent_seconds >= _MAX_START_SECONDS else None
        if silent_seconds >= limits.seconds:
            return "time"
        return "memory" if _memory_mb(self._process.pid) > limits.memory_mb else None


def _start_python(*arguments: str, stdout: int) -> "subprocess.Popen[bytes]":
    return subprocess.Popen([sys.executable, *arguments], stdin=subprocess.PIPE, stdout=stdout, **_OWN_GROUP)


def _memory_mb(pid: int) -> float:
    """The resident memory of a process and its children. It is polled, since only Linux could enforce a limit."""
    size_bytes = 0
    with suppress(psutil.Error, OSError):  # on Windows, psutil passes some errors on as they are
        leader = psutil.Process(pid)
        for process in [leader, *leader.children(recursive=True)]:
            size_bytes += process.memory_info().rss
    return size_bytes / 2**20
