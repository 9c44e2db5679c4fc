"""Checks the paths that a user gives before they join the library."""

from collections.abc import Sequence
from pathlib import Path

from lorelake_assets.library.paths import absolute
from lorelake_assets.library.scan import SOURCE_SUFFIXES
from lorelake_assets.library.settings import load_settings, remember_paths
from lorelake_core.errors import InputError
from lorelake_warehouse.manifest import read_latest
from lorelake_warehouse.store import Store


def add_to_library(store: Store, paths: Sequence[Path], exclude: Sequence[str]) -> None:
    """Write paths and patterns to lorelake.toml. A wrong call, or a lake from a newer version, changes nothing."""
    is_new_lake = read_latest(store).number == 0
    known = load_settings(store).paths
    if not paths and not known and is_new_lake:
        raise InputError(f"The lake at {store} has no library yet. Give it one with `lorelake run FOLDER`.")
    remember_paths(store, checked_paths(paths, known), exclude)


def checked_paths(paths: Sequence[Path], known: Sequence[str] = ()) -> list[Path]:
    """The paths made absolute. Each must exist, unless it is known and so may be on a drive that is away."""
    added = [absolute(path.expanduser()) for path in paths]
    for path in added:
        if not path.exists() and str(path) not in known:
            raise InputError(f"{path} does not exist. Check its spelling, and that its drive is there.")
        if path.is_file() and not path.name.casefold().endswith(SOURCE_SUFFIXES):
            raise InputError(f"{path} is neither a PDF nor an image. Give a book, a map, or a folder of them.")
    return added
