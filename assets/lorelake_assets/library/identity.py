"""Names each found file by its content."""

import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

from lorelake_assets.library.scan import Found, Kind
from lorelake_core.errors import InputError
from lorelake_core.scenes.catalog import Catalog, load_catalog
from lorelake_core.scenes.world import SceneConfig, load_scene_config, resolve_world_size

WorldSize = tuple[float, float]

ID_LENGTH = 16  # hex digits: among a million sources, two collide once in 37 million libraries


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
        return self.path.rpartition(os.sep)[2]

    @property
    def exact(self) -> dict[str, Any]:
        """`path`; for a map also `catalog`, `heightmap`, `strategies`, `scene_config`, `scene` and `record`, and its
        `world_size` and `terrain` (a SceneConfig), each None if a file that states it is broken.
        """
        return dict(json.loads(self.inputs))


def shown_path(path: str) -> str:
    """The path as valid Unicode."""
    return path if path.isascii() else os.fsencode(path).decode(sys.getfilesystemencoding(), "backslashreplace")


def short_digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:ID_LENGTH]


class Identifier:
    """Identifies the files of one scan. A side file that many maps share is read once."""

    def __init__(self, world_size: WorldSize | None) -> None:
        self._world_size = world_size
        self.warnings: list[str] = []  # about the catalogs of new and changed maps
        self._side_digests: dict[str, str] = {}
        self._configs: dict[str | None, SceneConfig | None] = {}
        self._world_sizes: dict[tuple[str | None, ...], WorldSize | None] = {}

    def identify(self, found: Found, known: LibraryFile | None) -> LibraryFile:
        """`known` is the path's row from the last scan, which stands while nothing has been touched."""
        inputs: dict[str, Any] = {"path": found.path}
        if found.side_files:
            folder = found.path.rpartition(os.sep)[0] + os.sep
            inputs |= {role: name and folder + name for role, name in found.side_files._asdict().items()}
        try:
            stats = [os.stat(path) for path in inputs.values() if path]  # noqa: PTH116 (twice as fast as pathlib)
            # The change time catches an edit whose tool put the modification time back.
            times = [(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats]
            stamp = short_digest(times, found.side_files, found.side_files and self._world_size)
            if known and known.stamp == stamp:
                return known
            source_id = self._scene_id(inputs) if found.kind == "scene" else _file_digest(found.path)
        except OSError as error:
            name = shown_path(Path(error.filename or found.path).name)
            cause = f"{name} cannot be read: {error.strerror}. Check its permissions and its drive, then run again."
            return LibraryFile(shown_path(found.path), None, found.kind, None, cause, None, json.dumps(inputs))
        size_bytes = stats[0].st_size
        return LibraryFile(shown_path(found.path), source_id, found.kind, size_bytes, None, stamp, json.dumps(inputs))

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
        """None if one of these files is broken. The `scenes` step meets the same fault, and records it."""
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


def optional_path(path: str | None) -> Path | None:
    return Path(path) if path else None


def _file_digest(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:ID_LENGTH]
