"""A small process that ends a worker once the run that started it is gone.

A worker that is stuck in a C library runs no Python, and could not notice by itself.
"""

import os
import signal
import sys
from contextlib import suppress


class ProcessFamily:
    """A process with its descendants. Make it while the process is alive, since Windows soon reuses an id."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        if sys.platform == "win32":
            import psutil

            self._leader = None
            with suppress(psutil.Error, OSError):
                self._leader = psutil.Process(pid)  # notes when it started, and will kill no later one with that id

    def kill(self) -> None:
        if sys.platform == "win32":
            import psutil

            if self._leader is None:
                return
            members = [self._leader]
            with suppress(psutil.Error, OSError):
                members += self._leader.children(recursive=True)
            for process in members:
                with suppress(psutil.Error, OSError):
                    process.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group that has already ended
                os.killpg(self._pid, signal.SIGKILL)


if __name__ == "__main__":
    family = ProcessFamily(int(sys.argv[1]))
    sys.stdin.buffer.read()  # returns when the run's end of the pipe closes, however the run ended
    family.kill()
