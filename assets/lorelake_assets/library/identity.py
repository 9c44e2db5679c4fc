"""Names each found file by its content."""

import hashlib
import json
import os
import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lorelake_assets.library.paths import composed, mount_point, shown_path
from lorelake_assets.library.scan import Found, Kind
from lorelake_assets.library.settings import Settings
from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.catalog import Catalog, load_catalog
from lorelake_core.maps.scenes.side_files import SideFiles
from lorelake_core.maps.scenes.world import SceneConfig, load_scene_config, resolve_world_size

WorldSize = tuple[float, float]

ID_LENGTH = 16  # hex digits: among a million sources, two collide once in 37 million libraries
MEGABYTE = 10**6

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
        the mount point that it lay under, if any.
        """
        return dict(json.loads(self.inputs))

    def is_as_scanned(self) -> bool:
        """Whether the file and its side files are there and untouched since the scan."""
        exact = self.exact
        try:
            stamp = stamp_of(stat_all(exact.get(role) for role in ("path", *SideFiles._fields)))
        except OSError:
            return False
        return stamp == (self.stamp or "").partition(" ")[0]


def short_digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:ID_LENGTH]


class Identifier:
    """Identifies the files of one scan. A side file that many maps share is read once."""

    def __init__(self, settings: Settings) -> None:
        self._world_size = settings.world_size
        self._max_file_mb = settings.max_file_mb
        self._mount_point = cache(mount_point)
        self.warnings: list[str] = []  # about changed catalogs, and known files that cannot be read
        self._side_digests: dict[str, str] = {}
        self._configs: dict[str | None, SceneConfig | None] = {}
        self._world_sizes: dict[tuple[str | None, ...], WorldSize | None] = {}

    def stamp(self, found: Found) -> tuple[str, list[os.stat_result]]:
        """A file's stamp, and the sizes and times of it and its side files."""
        stats = stat_all(_exact_paths(found).values())
        context = f" {short_digest(found.side_files, self._world_size)}" if found.side_files else ""
        return stamp_of(stats) + context, stats

    def is_too_large(self, stats: list[os.stat_result]) -> bool:
        return any(stat.st_size > self._max_file_mb * MEGABYTE for stat in stats)

    def identify(self, found: Found, known: LibraryFile | None) -> LibraryFile:
        """The file's row. `known`, its row from the last scan, is reused while nothing has been touched."""
        path = shown_path(found.path)
        try:
            stamp, stats = self.stamp(found)
            if known and known.stamp == stamp and known.path == path:
                return known._replace(error=None) if known.error else known
            if self.is_too_large(stats):
                return _unread(found, self._size_fault(found, stats))
            if file := self._read(found, stats):
                return file
            cause = f"{Path(path).name} is still being written. The next run reads it once it is whole."
        except OSError as error:
            name = shown_path(Path(error.filename or found.path).name)
            cause = f"{name} cannot be read: {error.strerror}. Check its permissions and its drive, then run again."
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
        source_id = self._scene_id(inputs) if found.kind == "scene" else _file_digest(found.path)
        stamp, stats_after = self.stamp(found)
        if was_written(stats, stats_after):
            return None
        if drive := self._mount_point(found.path.rpartition(os.sep)[0] + os.sep):
            inputs["drive"] = drive
        stamp += " unsure" if is_unsure else ""  # so that the next scan hashes it again
        path = shown_path(found.path)
        return LibraryFile(path, source_id, found.kind, stats[0].st_size, None, stamp, json.dumps(inputs))

    def _scene_id(self, inputs: dict[str, Any]) -> str:
        side_digests = [self._side_digest(inputs[role]) for role in ("catalog", "heightmap", "strategies")]
        if inputs["record"]:
            side_digests.append(_file_digest(inputs["record"]))
        inputs["world_size"] = self._resolve_world_size(inputs["catalog"], inputs["scene_config"], inputs["scene"])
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
                    self._world_size, self._load_catalog(catalog), optional_path(scene_config), optional_path(scene)
                )
            except InputError:
                self._world_sizes[files] = None
        return self._world_sizes[files]

    def _load_catalog(self, path: str) -> Catalog:
        catalog = load_catalog(Path(path))
        self.warnings += [warning for warning in catalog.warnings if warning not in self.warnings]
        return catalog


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
