"""A folder that lorelake shares with its user."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from filelock import FileLock

from lorelake_core.errors import InputError

RECORD_NAME = ".lorelake-outputs.json"
_STAGING_NAME = ".lorelake-staging"
_LOCK_NAME = ".lorelake-lock"

# For each command that wrote here, its files' digests by their names.
Record = dict[str, dict[str, str]]


class OutputFolder:
    """Takes one command's files. They wait in a hidden folder until all are made."""

    def __init__(self, root: Path, writer: str) -> None:
        self.root = root
        self._writer = writer
        self._staging = root / _STAGING_NAME
        self._digests: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._digests)

    def write(self, name: str, content: bytes | str) -> None:
        """`name` is relative, with forward slashes. Parts made of users' text come from `safe_name`."""
        if not _is_relative(name) or name in self._digests:
            raise ValueError(f"{name!r} is not a new name inside the output folder")
        data = content.encode() if isinstance(content, str) else content
        self._staged(len(self._digests)).write_bytes(data)
        self._digests[name] = _digest(data)

    def _staged(self, number: int) -> Path:
        return self._staging / str(number)

    def _publish(self) -> None:
        record = self._read_record()
        old = record.get(self._writer, {})
        own_names = {name.casefold(): name for names in record.values() for name in names}
        for name in self._digests:
            self._check_free(name, own_names.get(name.casefold()))
        # Recorded first, so that the next run can finish whatever a crash leaves undone.
        self._write_record(record | {self._writer: old | self._digests})
        for name in old.keys() - self._digests.keys():
            self._remove_unless_edited(name, old[name])
        for number, name in enumerate(self._digests):
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            self._staged(number).replace(self.root / name)
        self._write_record(record | {self._writer: self._digests})

    def _check_free(self, name: str, own_name: str | None) -> None:
        path = self.root / name
        for parent in PurePosixPath(name).parents[:-1]:
            folder = self.root / parent
            if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
                raise _in_the_way(folder)
        if path.is_file():
            is_own = own_name is not None and (self.root / own_name).exists() and path.samefile(self.root / own_name)
            if not is_own and _digest(path.read_bytes()) != self._digests[name]:
                raise _in_the_way(path)
        elif path.exists() or path.is_symlink():
            raise _in_the_way(path)

    def _remove_unless_edited(self, name: str, digest: str) -> None:
        path = self.root / name
        if (
            path.is_file()
            and path.resolve().is_relative_to(self.root.resolve())
            and _digest(path.read_bytes()) == digest
        ):
            path.unlink()
            with suppress(OSError):  # stops at the first folder that holds something else
                for parent in PurePosixPath(name).parents[:-1]:
                    (self.root / parent).rmdir()

    def _read_record(self) -> Record:
        try:
            record = json.loads((self.root / RECORD_NAME).read_bytes())
            return {writer: {n: d for n, d in names.items() if _is_relative(n)} for writer, names in record.items()}
        except (FileNotFoundError, ValueError, AttributeError):
            return {}  # with no record, every file counts as the user's

    def _write_record(self, record: Record) -> None:
        staged = self._staging / RECORD_NAME
        staged.write_text(json.dumps(record, indent=2, sort_keys=True) + "\n", encoding="utf-8")
        staged.replace(self.root / RECORD_NAME)


@contextmanager
def output_folder(root: Path, writer: str) -> Iterator[OutputFolder]:
    """Replaces what `writer` last put in `root` with what it writes now, or changes nothing if the block fails.

    A file that lorelake did not write is never overwritten or removed.
    """
    try:
        root.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError) as error:
        raise InputError(f"{root} cannot be a folder, since a file is in its way. Choose another --out.") from error
    folder = OutputFolder(root, writer)
    with FileLock(root / _LOCK_NAME):
        folder._staging.mkdir(exist_ok=True)
        try:
            yield folder
            folder._publish()
        finally:
            shutil.rmtree(folder._staging, ignore_errors=True)


def _is_relative(name: str) -> bool:
    path = PureWindowsPath(name)  # which knows both kinds of slash, and drives
    return bool(path.parts) and not path.anchor and ".." not in path.parts


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _in_the_way(path: Path) -> InputError:
    return InputError(f"{path} is in the way, and lorelake did not write it. Move it, or choose another --out.")
