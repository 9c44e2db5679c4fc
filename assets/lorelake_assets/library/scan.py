"""Finds the books and maps under the library's paths."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, NamedTuple

from lorelake_core.outputs.marks import is_marked
from lorelake_core.scenes.side_files import IMAGE_SUFFIXES, SideFiles, find_side_files, is_heightmap, is_mask

Kind = Literal["module", "scene"]


class Found(NamedTuple):
    path: str
    kind: Kind
    side_files: SideFiles | None = None


@dataclass
class Scan:
    """One walk over the library. Paths are plain strings, which is several times faster than pathlib."""

    exclude: Sequence[str]
    lake_folder: str
    found: dict[str, Found] = field(default_factory=dict)
    unreachable: dict[str, str] = field(default_factory=dict)  # folder to cause
    images_without_catalog: int = 0
    _visited: set[str] = field(default_factory=set)

    def add(self, root: str) -> None:
        path = Path(root)
        try:
            if path.is_dir():
                self._walk(root)
            else:
                # A file that is gone from a folder that is still there has been deleted.
                self._take(str(path.parent), _file_names(os.scandir(path.parent)), only={path.name})
        except OSError as error:
            self.unreachable[root] = error.strerror or str(error)

    def _walk(self, root: str) -> None:
        # Linked folders wait their turn, so that a folder is known by its own name rather than a link's.
        folders = [root]
        linked_folders: list[str] = []
        while folders or linked_folders:
            folder = (folders or linked_folders).pop()
            real_folder = os.path.realpath(folder)
            if real_folder in self._visited:
                continue
            self._visited.add(real_folder)
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                self.unreachable[folder] = error.strerror or str(error)
                continue
            self._take(folder, _file_names(entries))
            for entry in reversed(entries):
                if _is_folder(entry) and entry.path != self.lake_folder and not self._is_excluded(entry.path):
                    (linked_folders if entry.is_symlink() else folders).append(entry.path)

    def _take(self, folder: str, names: list[str], only: Collection[str] | None = None) -> None:
        by_folded_name = {name.casefold(): name for name in names}
        prefix = folder.rstrip(os.sep) + os.sep
        for name in names:
            path, folded = prefix + name, name.casefold()
            if (only is not None and name not in only) or self._is_excluded(path):
                continue
            if folded.endswith(".pdf"):
                self.found[path] = Found(path, "module")
            elif folded.endswith(IMAGE_SUFFIXES) and not is_heightmap(name) and not is_mask(name, by_folded_name):
                if side_files := find_side_files(name, by_folded_name):
                    self.found[path] = Found(path, "scene", side_files)
                elif not is_marked(path):
                    self.images_without_catalog += 1

    def _is_excluded(self, path: str) -> bool:
        return bool(self.exclude) and is_excluded(path, self.exclude)


def is_under(path: str, roots: Iterable[str]) -> bool:
    return any(path == root or path.startswith(root.rstrip(os.sep) + os.sep) for root in roots)


def is_excluded(path: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern matches the end of the path from some folder on, as a glob or letter for letter."""
    subject = path.replace(os.sep, "/").casefold()
    for pattern in patterns:
        ending = pattern.replace(os.sep, "/").casefold().removeprefix("./").strip("/")
        if f"/{subject}".endswith(f"/{ending}") or fnmatchcase(f"/{subject}", f"*/{ending}"):
            return True
    return False


def _file_names(entries: Iterable[os.DirEntry[str]]) -> list[str]:
    names = []
    for entry in entries:
        # A link that leads back to itself raises. `._NAME` is a resource fork that macOS left beside NAME.
        with suppress(OSError):
            if entry.is_file() and not entry.name.startswith("._"):
                names.append(entry.name)
    return names


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False
