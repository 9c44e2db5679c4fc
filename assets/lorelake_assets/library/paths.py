"""Paths as the library compares them: spelled as their disk has them, in either form of Unicode."""

import os
import sys
import unicodedata
from collections.abc import Iterable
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
    """The path in the letter case and Unicode form that the disk has. A copy from a Mac may have changed the form."""
    if path.parent == path:
        return Path(path.anchor.upper()) if path.drive.endswith(":") else path
    parent, name = _as_on_disk(path.parent), path.name
    is_there = os.path.lexists(parent / name)
    ignores_case = is_there and name != name.swapcase() and os.path.lexists(parent / name.swapcase())
    if ignores_case or not name.isascii():
        with suppress(OSError, ValueError):
            siblings = [sibling.name for sibling in parent.iterdir()]
            fits = [one for one in siblings if one == name] or [
                one for one in siblings if composed(one) == composed(name)
            ]
            if is_there:
                fits += [one for one in siblings if _folded(one) == _folded(name)]
            name = next(iter(fits), name)
    return parent / name


def as_known(place: str, known_paths: Iterable[str]) -> str:
    """The place in the letter case of the known paths under it, for when no disk can say: it is gone, or in a ZIP."""
    parts = [_folded(part) for part in Path(place).parts]
    spellings = {Path(*Path(path).parts[: len(parts)]) for path in known_paths}
    fits = [one for one in spellings if [_folded(part) for part in one.parts] == parts]
    is_meant = len(fits) == 1 and not os.path.lexists(place) and not os.path.lexists(fits[0])
    return str(fits[0]) if is_meant else place


def _folded(name: str) -> str:
    return composed(name).casefold()


def mount_point(folder: str) -> str | None:
    """Where the folder's drive is mounted; None for the top of the tree."""
    real = Path(os.path.realpath(folder))
    return next((str(place) for place in [real, *real.parents][:-1] if os.path.ismount(place)), None)
