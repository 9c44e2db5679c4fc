"""Names each found file by its content."""

import hashlib
import json
import os
import time
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple, cast

from lorelake_assets.library.paths import composed, mount_point, path_key, shown_path
from lorelake_assets.library.placeholders import InCloudError, has_stub, is_in_cloud, is_placeholder
from lorelake_assets.library.scan import Found, Kind, is_under
from lorelake_assets.library.settings import Settings
from lorelake_core.books.documents.archives.listing import MEGABYTE, BookDigest
from lorelake_core.books.documents.archives.unpacking import open_bytes
from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.catalog import load_catalog
from lorelake_core.maps.scenes.side_files import SideFiles
from lorelake_core.maps.scenes.world import SceneConfig, load_scene_config, resolve_world_size

WorldSize = tuple[float, float]

if TYPE_CHECKING:
    from lorelake_assets.library.map_warnings import MapWarnings

ID_LENGTH = 16  # hex digits: among a million sources, two collide once in 37 million libraries

# Words that follow the sizes and times in a stamp.
BOOK = "book"  # a PDF that was found to be no portfolio
PACKED = "packed"  # the sizes and times are those of its archive
_FETCHED = "fetched"  # the last run was asked to download it, and it still looks like a placeholder
_UNSURE = "unsure"  # it may change unseen, so the next scan hashes it again

_SECOND_NS = 10**9
_COARSEST_TICK_NS = 2 * _SECOND_NS  # FAT's


class LibraryFile(NamedTuple):
    """A row of the `files` table."""

    path: str
    source_id: str | None
    kind: Kind
    size_bytes: int | None
    error: str | None
    stamp: str | None
    inputs: str

    @property
    def name(self) -> str:
        return self.key.rpartition(os.sep)[2]

    @property
    def key(self) -> str:
        """The path in composed Unicode, for comparing."""
        return composed(self.path)

    @property
    def exact(self) -> dict[str, Any]:
        """The exact paths behind this source.

        `path`; for a map also `catalog`, `heightmap`, `strategies`, `scene_config`, `scene` and `record`, and its
        `world_size` and `terrain` (a SceneConfig), each None if a file that states it is broken. `drive` is
        the mount point that it lay under, if any, and `archive` the ZIP or portfolio that `path` leads into.
        """
        return dict(json.loads(self.inputs))

    @property
    def is_packed(self) -> bool:
        return (self.stamp or "").endswith(PACKED)

    @property
    def disk_path(self) -> str:
        """The exact path of the file itself, or of the archive that holds it."""
        return self._disk_paths[0]

    @property
    def archive_name(self) -> str | None:
        """The name of the ZIP or portfolio on disk that holds it."""
        archive = self.exact.get("archive")
        return archive and path_key(archive).rpartition(os.sep)[2]

    @property
    def _disk_paths(self) -> list[str]:
        exact = self.exact
        return [exact.get("archive", exact["path"]), *filter(None, map(exact.get, SideFiles._fields))]

    def is_in_cloud(self) -> bool:
        """Whether opening it would start a download that nobody has asked for."""
        is_fetched = self.error is None and _FETCHED in (self.stamp or "")
        return not is_fetched and any(map(is_in_cloud, self._disk_paths))

    def is_as_scanned(self) -> bool:
        """Whether the file and its side files are on this machine, and untouched since the scan."""
        try:
            stats = stat_all(self._disk_paths)
        except OSError:
            return False
        is_untouched = stamp_of(stats) == (self.stamp or "").partition(" ")[0]
        return is_untouched and not (any(map(is_placeholder, stats)) and self.is_in_cloud())

    def has_same_bytes(self) -> bool:
        """Whether a book still has the bytes that were read, as it does after a touch or a restore from backup."""
        try:
            with open_bytes(Path(self.exact["path"]), self.size_bytes) as file:
                return _digest(file).hexdigest()[:ID_LENGTH] == self.source_id
        except (OSError, InputError):
            return False


def short_digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:ID_LENGTH]


class Identifier:
    """Identifies the files of one scan. A side file that many maps share is read once."""

    def __init__(self, settings: Settings) -> None:
        self._world_size = settings.world_size
        self._max_file_mb = settings.max_file_mb
        self._downloads_under = (settings.named_paths or settings.paths) if settings.download else ()
        self._mount_point = cache(mount_point)
        self.possible_portfolios: set[str] = set()
        self.warnings: list[str] = []  # about changed maps, and known files that cannot be read
        self._side_digests: dict[str, str] = {}
        self._configs: dict[str | None, SceneConfig | None] = {}
        self._world_sizes: dict[tuple[str | None, ...], WorldSize | None] = {}

    def stamp(self, found: Found) -> tuple[str, list[os.stat_result]]:
        """A file's stamp, and the sizes and times of it and its side files. Raises OSError or InCloudError."""
        try:
            stats = stat_all(_exact_paths(found).values())
        except FileNotFoundError as error:
            if has_stub(error.filename or found.path):
                raise InCloudError from error
            raise
        context = f" {short_digest(found.side_files, self._world_size)}" if found.side_files else ""
        if any(map(is_placeholder, stats)):
            asked = self._downloads_under
            if not is_under(found.path, asked) and not any(is_under(place, [found.path]) for place in asked):
                raise InCloudError
            context += f" {_FETCHED}"
        return stamp_of(stats) + context, stats

    def stamp_after_reading(self, found: Found, before: list[os.stat_result], is_unsure: bool) -> str | None:
        """The stamp of a file that has just been read; None if it changed meanwhile."""
        stamp, after = self.stamp(found)
        return None if was_written(before, after) else stamp + (f" {_UNSURE}" if is_unsure else "")

    def drive(self, path: str) -> dict[str, str]:
        """The `drive` of a row's `inputs`, if the file is on one."""
        drive = self._mount_point(path.rpartition(os.sep)[0] + os.sep)
        return {"drive": drive} if drive else {}

    def is_too_large(self, stats: list[os.stat_result]) -> bool:
        return any(stat.st_size > self._max_file_mb * MEGABYTE for stat in stats)

    def identify(self, found: Found, known: LibraryFile | None) -> LibraryFile:
        """The file's row. `known`, its row from the last scan, is reused while nothing has been touched.

        Raises InCloudError.
        """
        path = shown_path(found.path)
        try:
            stamp, stats = self.stamp(found)
            if known and known.stamp == row_stamp(found, stamp) and known.path == path:
                return known._replace(error=None) if known.error else known
            if self.is_too_large(stats):
                return _unread(found, self._size_fault(found, stats))
            if file := self._read(found, stats):
                return file
            cause = unwritten_cause(found.path)
        except OSError as error:
            cause = unreadable_cause(found.path, error)
        if known and known.source_id:
            self.warnings.append(f"{path} keeps its earlier rows. {cause}")
            return known._replace(path=path, error=cause)
        return _unread(found, cause)

    def _size_fault(self, found: Found, stats: list[os.stat_result]) -> str:
        paths = filter(None, _exact_paths(found).values())
        size, path = max(zip((stat.st_size for stat in stats), paths, strict=True))
        return (
            f"{shown_path(Path(path).name)} is too large: {size / MEGABYTE:,g} MB is over the limit of "
            f"{self._max_file_mb:,g} MB. Split it, or raise max_file_mb in lorelake.toml."
        )

    def _read(self, found: Found, stats: list[os.stat_result]) -> LibraryFile | None:
        """Hash the file. Returns None if it changed meanwhile."""
        inputs: dict[str, Any] = _exact_paths(found)
        is_unsure = may_change_unseen(stats)
        source_id = self._scene_id(inputs) if found.kind == "scene" else self._book_id(found.path)
        if not (stamp := self.stamp_after_reading(found, stats, is_unsure)):
            return None
        path, inputs = shown_path(found.path), inputs | self.drive(found.path)
        return LibraryFile(
            path, source_id, found.kind, stats[0].st_size, None, row_stamp(found, stamp), json.dumps(inputs)
        )

    def _book_id(self, path: str) -> str:
        with Path(path).open("rb") as file:
            digest = _digest(file)
        if digest.may_be_portfolio:
            self.possible_portfolios.add(path)
        return digest.hexdigest()[:ID_LENGTH]

    def _scene_id(self, inputs: dict[str, Any]) -> str:
        side_digests = [self._side_digest(inputs[role]) for role in ("catalog", "heightmap", "strategies")]
        if inputs["record"]:
            side_digests.append(_file_digest(inputs["record"]))
        inputs["world_size"] = self._resolve_world_size(inputs["catalog"], inputs["scene_config"], inputs["scene"])
        self.warnings += [warning for warning in self._map_warnings.of(inputs) if warning not in self.warnings]
        inputs["terrain"] = self._config(inputs["scene_config"])
        return short_digest(_file_digest(inputs["path"]), side_digests, inputs["world_size"], inputs["terrain"])

    def _config(self, path: str | None) -> SceneConfig | None:
        if path not in self._configs:
            try:
                self._configs[path] = load_scene_config(optional_path(path))
            except InputError:
                self._configs[path] = None
        return self._configs[path]

    def _side_digest(self, path: str | None) -> str | None:
        if path and path not in self._side_digests:
            self._side_digests[path] = _file_digest(path)
        return path and self._side_digests[path]

    def _resolve_world_size(self, catalog: str, scene_config: str | None, scene: str | None) -> WorldSize | None:
        """The map's size in metres. None if one of these files is broken, which the `scenes` step then records."""
        files = (catalog, scene_config, scene)
        if files not in self._world_sizes:
            try:
                self._world_sizes[files] = resolve_world_size(
                    self._world_size, load_catalog(Path(catalog)), optional_path(scene_config), optional_path(scene)
                )
            except InputError:
                self._world_sizes[files] = None
        return self._world_sizes[files]

    @cached_property
    def _map_warnings(self) -> "MapWarnings":
        from lorelake_assets.library.map_warnings import MapWarnings

        return MapWarnings(self._world_size)


def row_stamp(found: Found, stamp: str) -> str:
    return f"{stamp} {BOOK}" if found.kind == "module" else stamp


def unreadable_cause(path: str, error: OSError) -> str:
    name = shown_path(Path(error.filename or path).name)
    return f"{name} cannot be read: {error.strerror}. Check its permissions and its drive, then run again."


def unwritten_cause(path: str) -> str:
    return f"{shown_path(Path(path).name)} is still being written. The next run reads it once it is whole."


def _unread(found: Found, cause: str) -> LibraryFile:
    return LibraryFile(shown_path(found.path), None, found.kind, None, cause, None, json.dumps(_exact_paths(found)))


def _exact_paths(found: Found) -> dict[str, str | None]:
    paths: dict[str, str | None] = {"path": found.path}
    if found.side_files:
        folder = found.path.rpartition(os.sep)[0] + os.sep
        paths |= {role: name and folder + name for role, name in found.side_files._asdict().items()}
    return paths


def optional_path(path: str | None) -> Path | None:
    return Path(path) if path else None


def _digest(file: IO[bytes]) -> BookDigest:
    return cast(BookDigest, hashlib.file_digest(file, BookDigest))  # type: ignore[call-overload]


def _file_digest(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:ID_LENGTH]


def stat_all(paths: Iterable[str | None]) -> list[os.stat_result]:
    return [os.stat(path) for path in paths if path]  # noqa: PTH116 (twice as fast as pathlib)


def stamp_of(stats: Iterable[os.stat_result]) -> str:
    # The change time catches an edit whose tool put the modification time back.
    return ",".join([f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}" for stat in stats])


def was_written(before: Iterable[os.stat_result], after: Iterable[os.stat_result]) -> bool:
    """Whether a size or modification time differs. A cloud drive moves change times when it fetches a file."""
    pairs = zip(before, after, strict=True)
    return any((old.st_size, old.st_mtime_ns) != (new.st_size, new.st_mtime_ns) for old, new in pairs)


def may_change_unseen(stats: Iterable[os.stat_result]) -> bool:
    """Whether a copy could still be filling a file without moving its times, on a disk that counts whole seconds."""
    now_ns = time.time_ns()
    latest_times = (max(stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats)
    return any(ns % _SECOND_NS == 0 and abs(now_ns - ns) < _COARSEST_TICK_NS for ns in latest_times)
