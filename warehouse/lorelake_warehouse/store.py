"""A lake's files on a local or mounted disk."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lorelake_warehouse.errors import LakeError

DEFAULT_LAKE = "lake"
LAKE_VARIABLE = "LORELAKE_LAKE"


class Store:
    """Reads and writes files by key, a path relative to the lake with forward slashes."""

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        self.root = Path(location or os.environ.get(LAKE_VARIABLE) or DEFAULT_LAKE).expanduser().resolve()

    def __str__(self) -> str:
        return str(self.root)

    def path(self, key: str) -> Path:
        return self.root / key

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(entry.name for entry in os.scandir(self.path(folder)))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def modified_at(self, key: str) -> float:
        return self.path(key).stat().st_mtime

    def read(self, key: str) -> bytes:
        return self.path(key).read_bytes()

    def write(self, key: str, content: bytes) -> None:
        """Nobody sees the file until it is whole and on disk."""
        with self._staged(key) as staged, staged.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())

    def create(self, key: str, content: bytes) -> bool:
        """Writes the file only if it is absent, and says whether it did."""
        # Hard links would do this without a lock, but exFAT and SMB have none.
        with self.lock("commit"):
            if self.path(key).exists():
                return False
            self.write(key, content)
            return True

    def copy(self, key: str, new_key: str) -> None:
        with self._staged(new_key) as staged:
            try:
                os.link(self.path(key), staged)
            except OSError:
                shutil.copyfile(self.path(key), staged)

    def delete(self, key: str) -> None:
        self.path(key).unlink(missing_ok=True)

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Waits for a lock of the operating system's, which dies with its process."""
        from filelock import FileLock  # readers take no lock, and should not pay for the import

        with FileLock(self._prepared(f"locks/{name}.lock")):
            yield

    @contextmanager
    def _staged(self, key: str) -> Iterator[Path]:
        staged = self._prepared(f"staging/{uuid.uuid4().hex}")
        try:
            yield staged
            staged.replace(self._prepared(key))
        finally:
            with suppress(OSError):
                staged.unlink(missing_ok=True)

    def _prepared(self, key: str) -> Path:
        path = self.path(key)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LakeError(f"Cannot write to {self}: {error.strerror}. Choose another folder with --lake.") from error
        return path
