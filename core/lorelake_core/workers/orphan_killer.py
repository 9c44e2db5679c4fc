"""A small process that ends a worker once the run that started it is gone.

The worker cannot be trusted to notice: stuck in a C library, it runs no Python.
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
