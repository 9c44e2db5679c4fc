"""Makes a command's arguments mean the same from every shell, and refuses those that are not text."""

import functools
import glob
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lorelake_core.errors import InputError

# Parameters whose text may name a file of the library. Tables spell such a name's stray bytes as `\xf6`.
_FILE_NAMING = frozenset({"book", "exclude", "only", "scene"})

_HOME = re.compile(r"~($|[/\\])")
_STRAY_BYTE = re.compile("[\ud800-\udfff]")


def with_prepared_arguments(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def prepared_command(**arguments: Any) -> None:
        command(**{name: _prepared(name, value) for name, value in arguments.items()})

    return prepared_command


def _prepared(name: str, value: Any) -> Any:
    if isinstance(value, list):
        if all(isinstance(item, Path) for item in value):
            return [path for item in value for path in _paths(item)]
        return [_prepared(name, item) for item in value]
    if isinstance(value, Path):
        path, *others = _paths(value)
        if others:
            raise InputError(f"{value} matches {len(others) + 1:,} files. Name one.")
        return path
    return _text(name, value) if isinstance(value, str) else value


def _text(name: str, text: str) -> str:
    if name == "lake" or name in _FILE_NAMING:
        text = _without_stray_quote(text)
    if name in _FILE_NAMING and _HOME.match(text):
        text = os.path.expanduser(text)  # noqa: PTH111 (a Path would lose a glob's last slash)
    if not _STRAY_BYTE.search(text):
        return text
    shown = text.encode(errors=sys.getfilesystemencodeerrors()).decode(errors="backslashreplace")
    if name in _FILE_NAMING:
        return shown
    raise InputError(f'"{shown}" is not UTF-8 text. Set the terminal to UTF-8, or save the script that way.')


def _without_stray_quote(text: str) -> str:
    """On Windows, a backslash before the closing quote makes that part of the text. Tab completion adds one."""
    return text.removesuffix('"') if sys.platform == "win32" and text.count('"') == 1 else text


def _paths(path: Path) -> list[Path]:
    """Expand `~`, and on Windows `*` and `?`, which its shells leave to the program and no name there can hold."""
    if _HOME.match(str(path)):
        path = path.expanduser()
    if sys.platform != "win32":
        return [path]
    text = _without_stray_quote(str(path))
    if '"' in text:
        raise InputError(f"{text} cannot be a path. Remove the backslash before its closing quote.")
    drive, rest = os.path.splitdrive(text)
    if not re.search(r"[*?]", rest):
        return [Path(text)]
    matches = glob.glob(drive + rest.replace("[", "[[]"), recursive=True)  # noqa: PTH207 (it may be absolute)
    if not matches:
        raise InputError(f"{text} matches no file. Check the folder and the pattern.")
    return sorted(map(Path, matches))
