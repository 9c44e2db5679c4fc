"""Paths as the library compares them: a name in composed or decomposed Unicode is one name."""

import os
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path

_STRAY_BYTES = sys.getfilesystemencodeerrors()


def composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def shown_path(path: str) -> str:
    """The path as valid Unicode."""
    return path if path.isascii() else path.encode(errors=_STRAY_BYTES).decode(errors="backslashreplace")


def path_key(path: str) -> str:
    return composed(shown_path(path))


def absolute(path: Path) -> Path:
    """The absolute path without `..`. Links are kept, so a library stays where its owner says it is."""
    return _as_on_disk(Path(os.path.normpath(path.absolute())))


def _as_on_disk(path: Path) -> Path:
    """The path in the Unicode form that the disk has. A copy from a Mac may have changed the form."""
    if str(path).isascii() or path.parent == path or os.path.lexists(path):
        return path
    parent = _as_on_disk(path.parent)
    with suppress(OSError):
        for sibling in parent.iterdir():
            if composed(sibling.name) == composed(path.name):
                return sibling
    return parent / path.name


def mount_point(folder: str) -> str | None:
    """Where the folder's drive is mounted; None for the top of the tree."""
    real = Path(os.path.realpath(folder))
    return next((str(place) for place in [real, *real.parents][:-1] if os.path.ismount(place)), None)
