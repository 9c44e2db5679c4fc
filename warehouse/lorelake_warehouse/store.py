"""A lake's files on a local or mounted disk."""

import errno
import os
import re
import shutil
import time
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from stat import S_ISREG
from typing import TYPE_CHECKING

from lorelake_warehouse.errors import FileInUseError, LakeError
from lorelake_warehouse.held_files import once_free

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

DEFAULT_LAKE = "lake"
LAKE_VARIABLE = "LORELAKE_LAKE"

Location = str | os.PathLike[str] | None

# One slash is enough, since pathlib drops the second.
_SCHEME = re.compile(r"s3(?=:/)|[a-z][a-z0-9+]+(?=://)", re.IGNORECASE)


def lake_address(location: Location) -> str:
    return os.fspath(location or os.environ.get(LAKE_VARIABLE) or DEFAULT_LAKE)


def _is_within(path: Path, folder: Path) -> bool:
    real = Path(os.path.realpath(path))
    for place in (real, *real.parents):
        with suppress(OSError):
            if place.samefile(folder):
                return True
    return False


class Store:
    """Reads and writes files by key, a path relative to the lake with forward slashes.

    Given an s3:// address, it makes an `S3Store`.
    """

    def __new__(cls, location: Location = None) -> "Store":
        address = lake_address(location)
        if not (scheme := _SCHEME.match(address)):
            return super().__new__(cls)
        if scheme[0].lower() != "s3":
            raise LakeError(f"A lake cannot be kept at {address}. Give a folder, or s3://BUCKET/PREFIX.")
        try:
            from lorelake_warehouse.s3.store import S3Store
        except ModuleNotFoundError as error:
            raise LakeError(f"{address} needs {error.name}. Install lorelake with its `s3` extra.") from error
        return super().__new__(S3Store)

    def __init__(self, location: Location = None) -> None:
        self.root = Path(lake_address(location)).expanduser().resolve()
        if re.search(r"[\ud800-\udfff]", str(self.root)):  # DuckDB could not open its files
            shown = os.fsencode(self.root).decode(errors="backslashreplace")
            raise LakeError(f"A lake cannot be kept at {shown}, which is not UTF-8. Rename it, or give another --lake.")
        self.local = self  # for what must be on a disk, wherever the lake is

    def __reduce__(self) -> tuple[type["Store"], tuple[str]]:
        return Store, (str(self),)

    def __str__(self) -> str:
        return str(self.root)

    def path(self, key: str) -> Path:
        return self.root / key

    def names(self, folder: str, after: str = "") -> list[str]:
        try:
            return sorted(entry.name for entry in os.scandir(self.path(folder)) if entry.name > after)
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError:
            if self.path(folder).is_file():  # Wine has another error for this
                return []
            raise

    def modified_times(self, folder: str) -> dict[str, float]:
        """Map the name of each file in a folder to its modification time."""
        times = {}
        for name in self.names(folder):
            with suppress(FileNotFoundError):  # a writer has just moved it
                if S_ISREG((status := self.path(f"{folder}/{name}").stat()).st_mode):
                    times[name] = status.st_mtime
        return times

    def stamps(self, keys: Iterable[str]) -> dict[str, str]:
        """Map each of these files that exists to a text that changes whenever the file is written."""
        stamps = {}
        for key in keys:
            with suppress(FileNotFoundError, NotADirectoryError):
                status = os.stat(f"{self.root}/{key}")  # noqa: PTH116 (pathlib would take three times as long)
                stamps[key] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return stamps

    def holds(self, path: str) -> bool:
        """Whether the path is that of the lake or of anything in it, by any link or letter case."""
        # A folder of the lake may be a link to another disk.
        linked = (folder for name in self.local.names("") if (folder := self.path(name)).is_symlink())
        return any(_is_within(Path(path), folder) for folder in (self.root, *linked))

    def is_under(self, folder: str) -> bool:
        return _is_within(self.root, Path(folder))

    def now(self) -> float:
        """The time by the clock that dates the files."""
        return time.time()

    def read(self, key: str) -> bytes:
        return once_free(self.path(key), self.path(key).read_bytes)

    def write(self, key: str, content: bytes) -> None:
        """Write a file, which nobody sees until it is whole and on disk."""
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
        """Give the file a second name: a hard link where the disk has them, else a copy."""
        try:
            # Not by way of staging/, since Windows cannot rename a link while the file is open under any name.
            os.link(self.path(key), self._prepared(new_key))
        except OSError:
            with self._staged(new_key) as staged:
                shutil.copyfile(self.path(key), staged)

    def delete(self, key: str) -> None:
        """Delete a file that can wait for another time: one that is in use raises `PermissionError` at once."""
        try:
            self.path(key).unlink(missing_ok=True)
        except OSError as error:
            if error.errno != errno.EBUSY:
                raise
            raise PermissionError(errno.EACCES, error.strerror, error.filename) from error

    def delete_together(self, keys: Collection[str]) -> None:
        """Delete all of these files, or none if one of them stays in use."""
        moved: dict[Path, Path] = {}
        try:
            for path in map(self.path, keys):
                with suppress(FileNotFoundError):
                    moved[path] = once_free(path, partial(path.replace, self._staging_path()))
        except FileInUseError:
            for path, staged in moved.items():
                once_free(path, partial(staged.replace, path))
            raise
        for staged in moved.values():
            with suppress(OSError):  # clean-up takes it later
                staged.unlink()

    def mount(self, database: "DuckDBPyConnection", first_keys: Iterable[str]) -> str:
        """Lets the database read the lake, starting with these files. Returns what goes before a key there."""
        return f"{self.root}{os.sep}"

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Waits for a lock of the operating system's, which dies with its process."""
        from filelock import FileLock  # readers take no lock, and should not pay for the import

        with FileLock(self._prepared(f"locks/{name}.lock")):
            yield

    @contextmanager
    def _staged(self, key: str) -> Iterator[Path]:
        staged = self._staging_path()
        try:
            yield staged
            once_free(self.path(key), partial(staged.replace, self._prepared(key)))
        finally:
            with suppress(OSError):
                staged.unlink(missing_ok=True)

    def _staging_path(self) -> Path:
        return self._prepared(f"staging/{uuid.uuid4().hex}")

    def _prepared(self, key: str) -> Path:
        path = self.path(key)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LakeError(f"Cannot write to {self}: {error.strerror}. Choose another folder with --lake.") from error
        return path
