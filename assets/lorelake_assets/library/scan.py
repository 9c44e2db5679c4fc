"""Finds the books and maps under the library's paths."""

import os
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, NamedTuple

from lorelake_assets.library.clutter import is_resource_fork, is_trash_folder, own_outputs
from lorelake_assets.library.paths import composed, path_key
from lorelake_assets.library.placeholders import has_stub, is_in_cloud, name_behind_stub
from lorelake_core.books.documents.archives.members import PDF, ZIP, file_on_disk
from lorelake_core.errors import InputError
from lorelake_core.maps.outputs.marks import is_marked
from lorelake_core.maps.scenes.side_files import IMAGE_SUFFIXES, SideFiles, find_side_files, is_heightmap, is_mask

Kind = Literal["module", "scene"]
NOUNS: dict[Kind, str] = {"module": "book", "scene": "map"}

SOURCE_SUFFIXES = (PDF, ZIP, *IMAGE_SUFFIXES)
_OTHER_ARCHIVES = (
    *(".7z", ".cb7", ".cbr", ".cbz", ".dmg", ".iso", ".rar", ".sit", ".sitx", ".zipx"),
    *(".bz2", ".gz", ".tar", ".tbz2", ".tgz", ".txz", ".xz", ".zst"),
)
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
        self.found: dict[str, Found] = {}  # PDFs and maps
        self.zips: set[str] = set()
        self.parts: dict[str, list[str]] = {}  # each archive of which the library has only some paths, and those
        self.unreachable: dict[str, str] = {}  # folder or file to cause
        self.in_cloud: set[str] = set()  # filled as the files are identified
        self.images_without_catalog = 0
        self.other_archives: set[str] = set()
        self.packed_maps: set[str] = set()
        self._outputs: set[str] = set()
        self._passed_over = {path_key(path) for path in (*forgotten, lake_folder)}
        self._visited: set[str] = set()
        self._occupied: set[str] = set()  # folders that are not empty, by their own and their real paths
        archives = {root: on_disk for root in roots if (on_disk := str(file_on_disk(Path(root)))) != root}
        plain = [root for root in roots if root not in archives]
        folders = [root for root in plain if _is_folder(Path(root)) or not root.casefold().endswith(SOURCE_SUFFIXES)]
        for folder in folders:
            self._walk(folder)
        files_by_folder: dict[str, list[str]] = {}
        for file in plain:
            if file not in folders:
                files_by_folder.setdefault(os.path.split(file)[0], []).append(file)
        for folder, files in files_by_folder.items():
            self._add_files(folder, files, is_in_library=is_under(folder, folders))
        for root, archive in archives.items():
            if archive not in self.zips and archive not in self.found:
                self.parts.setdefault(archive, []).append(root)
        self._root_keys = set(map(path_key, roots))
        self.missing_roots = [root for root in roots if root in self.unreachable]
        for folder in folders:
            places = [folder, os.path.realpath(folder)]
            if not any(is_under(occupied, places) for occupied in self._occupied):
                self.unreachable.setdefault(folder, "is empty, as it would be with its drive away")

    def takes_member(self, archive: str, path: str) -> bool:
        """Whether the library has this path in an archive, as it would if the archive were a folder."""
        if archive in self.parts and not is_under(path, self.parts[archive]):
            return False
        while len(path) > len(archive):
            if self._is_excluded(path):
                return False
            if path_key(path) in self._root_keys:
                break
            path = path.rpartition(os.sep)[0]
        return True

    def _add_files(self, folder: str, roots: list[str], is_in_library: bool) -> None:
        """Add a folder's files that were named outright. Inside a library folder, a missing one counts as deleted."""
        causes = {}
        for root in roots:
            try:
                Path(root).stat()
            except OSError as error:
                if not has_stub(root):
                    causes[root] = _cause(error)
        try:
            self._take(folder, self._file_names(os.scandir(folder)), only={os.path.split(root)[1] for root in roots})
        except OSError as error:
            causes = dict.fromkeys(roots, _cause(error))
        if not is_in_library:
            self.unreachable |= causes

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
            self._outputs |= own_outputs(folder, names)
            self._take(folder, names)
            for entry in reversed(entries):
                if _is_folder(entry) and not self._is_excluded(entry.path) and not is_trash_folder(entry.path):
                    (linked_folders if entry.is_symlink() else folders).append(entry.path)

    def _take(self, folder: str, names: list[str], only: Collection[str] | None = None) -> None:
        by_folded_name = {composed(name).casefold(): name for name in names}
        prefix = folder.rstrip(os.sep) + os.sep
        for name in names:
            path, folded = prefix + name, composed(name).casefold()
            if (only is not None and name not in only) or self._is_excluded(path):
                continue
            if only is None and path in self._outputs:
                continue
            if folded.endswith(PDF):
                self.found[path] = Found(path, "module")
            elif folded.endswith(ZIP):
                self.zips.add(path)
            elif folded.endswith(_OTHER_ARCHIVES):
                self.other_archives.add(path)
            elif folded.endswith(IMAGE_SUFFIXES) and not is_heightmap(name) and not is_mask(folded, by_folded_name):
                if side_files := find_side_files(folded, by_folded_name):
                    self.found[path] = Found(path, "scene", side_files)
                elif not is_own_picture(path):
                    self.images_without_catalog += 1

    def _is_excluded(self, path: str) -> bool:
        key = path if path.isascii() else path_key(path)
        return key in self._passed_over or (bool(self.exclude) and is_excluded(path, self.exclude))

    def _file_names(self, entries: Iterable[os.DirEntry[str]]) -> list[str]:
        names = []
        for entry in entries:
            try:
                if entry.is_file():
                    name = name_behind_stub(entry.name) or entry.name
                    if not is_resource_fork(name):
                        names.append(name)
                elif entry.is_symlink():
                    entry.stat()  # raises if it leads nowhere, as to a drive that is away
            except OSError as error:
                self.unreachable[entry.path] = _cause(error)
        return names


def check_library_path(path: Path, is_known: bool) -> None:
    """Raise InputError unless a scan could read the path. A known one may be on a drive that is away."""
    on_disk = file_on_disk(path)
    if not on_disk.exists() and not is_known and not has_stub(str(path)):
        raise InputError(f"{path} does not exist. Check its spelling, and that its drive is there.")
    if path.is_file() and is_other_archive(path.name):
        raise InputError(f"{path} is an archive, but not a ZIP. Unpack it, and give its folder.")
    if path.is_file() and not path.name.casefold().endswith(SOURCE_SUFFIXES):
        raise InputError(f"{path} is neither a PDF nor an image. Give a book, a map, a ZIP of books, or a folder.")


def is_other_archive(path: str) -> bool:
    return path.casefold().endswith(_OTHER_ARCHIVES)


def is_own_picture(path: str) -> bool:
    """Whether lorelake drew it. A placeholder is not opened to find out."""
    return path.casefold().endswith(".png") and not is_in_cloud(path) and is_marked(path)


def is_under(path: str, roots: Iterable[str]) -> bool:
    key = path_key(path)
    return any(key == root or key.startswith(root.rstrip(os.sep) + os.sep) for root in map(path_key, roots))


def is_excluded(path: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern matches the end of the path from some folder on, as a glob or letter for letter."""
    subject = path_key(path).replace(os.sep, "/").casefold()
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
