"""Paths as the library compares them: spelled as their disk has them, in either form of Unicode."""

import os
import sys
import time
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

_STRAY_BYTES = sys.getfilesystemencodeerrors()
_COARSEST_TICK_SECONDS = 2  # FAT's


def composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def shown_path(path: str) -> str:
    """The path as valid Unicode."""
    return path if path.isascii() else path.encode(errors=_STRAY_BYTES).decode(errors="backslashreplace")


def path_key(path: str) -> str:
    return composed(shown_path(path))


def absolute(path: Path) -> Path:
    """The absolute path without `..`. Links are kept, so a library stays where its owner says it is."""
    return Path(_as_on_disk(os.path.normpath(path.absolute())))


def _as_on_disk(path: str) -> str:
    """The path in the letter case and Unicode form that the disk has. A copy from a Mac may have changed the form."""
    folder, name = os.path.split(path)
    if not name:
        return path.upper() if path[1:2] == ":" else path
    folder = _as_on_disk(folder).rstrip(os.sep) + os.sep
    if not name.isascii() or (name != name.swapcase() and os.path.lexists(folder + name.swapcase())):
        alike = _names_by_folded(folder).get(_folded(name), [])
        same = [one for one in alike if composed(one) == composed(name)]
        if name not in alike and (fits := same or (os.path.lexists(folder + name) and alike)):
            name = fits[0]
    return folder + name


def _names_by_folded(folder: str) -> dict[str, list[str]]:
    """The names in a folder. A library may list thousands of its files, so one that has settled is read once."""
    try:
        changed_at = Path(folder).stat().st_mtime
        is_settled = time.time() - changed_at > _COARSEST_TICK_SECONDS
        return (_listing if is_settled else _listing.__wrapped__)(folder, changed_at)
    except (OSError, ValueError):
        return {}


@lru_cache(maxsize=64)
def _listing(folder: str, _changed_at: float) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for entry in os.scandir(folder):
        names.setdefault(_folded(entry.name), []).append(entry.name)
    return names


def as_known(place: str, known_paths: Iterable[str]) -> str:
    """The place as the known paths under it spell it, if no disk can say: it is gone, in a ZIP, or not UTF-8."""
    if os.path.lexists(place):
        return place
    key, depth = path_key(place), place.count(os.sep) + 1
    spellings = sorted({os.sep.join(path.split(os.sep)[:depth]) for path in known_paths})  # noqa: PTH118, PTH206 (speed)
    if same := [one for one in spellings if path_key(one) == key]:
        return same[0]
    # One that is there in another case is on a disk that tells the two apart.
    alike = [one for one in spellings if path_key(one).casefold() == key.casefold()]
    return alike[0] if len(alike) == 1 and not os.path.lexists(alike[0]) else place


def _folded(name: str) -> str:
    return composed(name).casefold()


def mount_point(folder: str) -> str | None:
    """Where the folder's drive is mounted; None for the top of the tree."""
    real = Path(os.path.realpath(folder))
    return next((str(place) for place in [real, *real.parents][:-1] if os.path.ismount(place)), None)
