"""A small process that ends a worker once the run that started it is gone.

A worker that is stuck in a C library runs no Python, and could not notice by itself.
"""

import os
import signal
import sys
from contextlib import suppress


def kill_with_children(pid: int) -> None:
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.Error):
            leader = psutil.Process(pid)
            for process in [leader, *leader.children(recursive=True)]:
                with suppress(psutil.Error):
                    process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group that has already ended
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    sys.stdin.buffer.read()  # returns when the run's end of the pipe closes, however the run ended
    kill_with_children(int(sys.argv[1]))
