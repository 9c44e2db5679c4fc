"""Finds the books and maps under the library's paths."""

import os
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, NamedTuple

from lorelake_assets.library.paths import composed, path_key
from lorelake_core.maps.outputs.marks import is_marked
from lorelake_core.maps.scenes.side_files import IMAGE_SUFFIXES, SideFiles, find_side_files, is_heightmap, is_mask

Kind = Literal["module", "scene"]
NOUNS: dict[Kind, str] = {"module": "book", "scene": "map"}

SOURCE_SUFFIXES = (".pdf", *IMAGE_SUFFIXES)
# A folder with none of these is empty. A bare mount point often has a .DS_Store or a note.
_LIBRARY_SUFFIXES = (*SOURCE_SUFFIXES, ".json")


class Found(NamedTuple):
    path: str
    kind: Kind
    side_files: SideFiles | None = None

    @property
    def key(self) -> str:
        return path_key(self.path)


class Scan:
    """One walk over the library. Paths are plain strings, which is several times faster than pathlib."""

    def __init__(
        self, roots: Sequence[str], exclude: Sequence[str], forgotten: Iterable[str], lake_folder: str
    ) -> None:
        self.roots = roots
        self.exclude = exclude
        self.found: dict[str, Found] = {}
        self.unreachable: dict[str, str] = {}  # folder or file to cause
        self.images_without_catalog = 0
        self._passed_over = {composed(path) for path in (*forgotten, lake_folder)}
        self._visited: set[str] = set()
        self._occupied: set[str] = set()  # folders that are not empty, by their own and their real paths
        folders = [root for root in roots if _is_folder(Path(root)) or not root.casefold().endswith(SOURCE_SUFFIXES)]
        for folder in folders:
            self._walk(folder)
        for file in roots:
            if file not in folders:
                self._add_file(file, is_in_folder=is_under(file, folders))
        self.missing_roots = [root for root in roots if root in self.unreachable]
        for folder in folders:
            places = [folder, os.path.realpath(folder)]
            if not any(is_under(occupied, places) for occupied in self._occupied):
                self.unreachable.setdefault(folder, "is empty, as it would be with its drive away")

    def _add_file(self, root: str, is_in_folder: bool) -> None:
        """Add a file that was named outright. If it is inside a library folder, a missing one counts as deleted."""
        path = Path(root)
        try:
            path.stat()
            self._take(str(path.parent), self._file_names(os.scandir(path.parent)), only={path.name})
        except OSError as error:
            if not is_in_folder:
                self.unreachable[root] = _cause(error)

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
                self.unreachable[folder] = _cause(error)
                continue
            names = self._file_names(entries)
            if any(name.casefold().endswith(_LIBRARY_SUFFIXES) for name in names):
                self._occupied |= {folder, real_folder}
            self._take(folder, names)
            for entry in reversed(entries):
                if _is_folder(entry) and not self._is_excluded(entry.path):
                    (linked_folders if entry.is_symlink() else folders).append(entry.path)

    def _take(self, folder: str, names: list[str], only: Collection[str] | None = None) -> None:
        by_folded_name = {composed(name).casefold(): name for name in names}
        prefix = folder.rstrip(os.sep) + os.sep
        for name in names:
            path, folded = prefix + name, composed(name).casefold()
            if (only is not None and name not in only) or self._is_excluded(path):
                continue
            if folded.endswith(".pdf"):
                self.found[path] = Found(path, "module")
            elif folded.endswith(IMAGE_SUFFIXES) and not is_heightmap(name) and not is_mask(folded, by_folded_name):
                if side_files := find_side_files(folded, by_folded_name):
                    self.found[path] = Found(path, "scene", side_files)
                elif not is_marked(path):
                    self.images_without_catalog += 1

    def _is_excluded(self, path: str) -> bool:
        return composed(path) in self._passed_over or (bool(self.exclude) and is_excluded(path, self.exclude))

    def _file_names(self, entries: Iterable[os.DirEntry[str]]) -> list[str]:
        names = []
        for entry in entries:
            try:
                # `._NAME` is a resource fork that macOS left beside NAME.
                if entry.is_file() and not entry.name.startswith("._"):
                    names.append(entry.name)
                elif entry.is_symlink():
                    entry.stat()  # raises if it leads nowhere, as to a drive that is away
            except OSError as error:
                self.unreachable[entry.path] = _cause(error)
        return names


def is_under(path: str, roots: Iterable[str]) -> bool:
    key = path_key(path)
    return any(key == root or key.startswith(root.rstrip(os.sep) + os.sep) for root in map(path_key, roots))


def is_excluded(path: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern matches the end of the path from some folder on, as a glob or letter for letter."""
    subject = composed(path).replace(os.sep, "/").casefold()
    for pattern in patterns:
        ending = composed(pattern).replace(os.sep, "/").casefold().removeprefix("./").strip("/")
        if f"/{subject}".endswith(f"/{ending}") or fnmatchcase(f"/{subject}", f"*/{ending}"):
            return True
    return False


def _cause(error: OSError) -> str:
    return "is missing" if isinstance(error, FileNotFoundError) else f"cannot be opened ({error.strerror or error})"


def _is_folder(entry: os.DirEntry[str] | Path) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False
