"""Waits for a file that another program holds open, as virus scanners, indexers and readers do on Windows."""

import errno
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from lorelake_warehouse.errors import FileInUseError

T = TypeVar("T")

PAUSES_SECONDS = (0.01, 0.04, 0.15, 0.3, 0.5, 1.0)


def once_free(path: Path, action: Callable[[], T]) -> T:
    """Do something to the file, and try again for two seconds while that is refused."""
    pauses = iter(PAUSES_SECONDS)
    while True:
        try:
            return action()
        except OSError as error:
            # A Windows share mounted on another system answers "busy".
            if not isinstance(error, PermissionError) and error.errno != errno.EBUSY:
                raise
            if (pause := next(pauses, None)) is None:
                raise FileInUseError(
                    f"{path} is open in another program, or lorelake lacks permission. "
                    "Close it or check its permissions, and try again."
                ) from error
            time.sleep(pause)
