"""What Windows refuses and other systems allow: long paths, and changing a file that another program has open."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# A virus scanner or an indexer lets go of a file within moments.
_PAUSES_SECONDS = (0.01, 0.04, 0.15, 0.3, 0.5, 1.0) if sys.platform == "win32" else ()
_LONG_DRIVE, _LONG_SHARE = "\\\\?\\", "\\\\?\\UNC\\"


def once_free(action: Callable[..., object], *arguments: Path) -> None:
    """Move or delete a file. On Windows, try again for two seconds while that is refused."""
    for pause in _PAUSES_SECONDS:
        with suppress(PermissionError):
            action(*arguments)
            return
        time.sleep(pause)
    action(*arguments)


def check_free(path: Path) -> None:
    """Raise PermissionError if another program keeps this file from being replaced or deleted."""
    if sys.platform == "win32" and path.exists():
        once_free(os.rename, path, path)


def without_length_limit(folder: Path) -> Path:
    """The folder in the form under which Windows allows paths of more than 260 characters."""
    if sys.platform != "win32":
        return folder
    text = os.path.abspath(folder)  # noqa: PTH100 (`resolve` would follow links)
    if text.startswith((_LONG_DRIVE, "\\\\.\\")):
        return Path(text)
    return Path(_LONG_SHARE + text[2:] if text.startswith("\\\\") else _LONG_DRIVE + text)


def ordinary_form(path: str) -> str:
    """The path as users write it, if it came from `without_length_limit`."""
    return "\\\\" + path.removeprefix(_LONG_SHARE) if path.startswith(_LONG_SHARE) else path.removeprefix(_LONG_DRIVE)
