"""Writes a command's files into a folder without harming files that the user added or edited."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO

from filelock import FileLock

from lorelake_core.errors import InputError
from lorelake_core.saving.windows_disks import check_free, once_free, without_length_limit
from lorelake_core.text.display import clean_line

RECORD_NAME = ".lorelake-outputs.json"
_STAGING_NAME = ".lorelake-staging"
_LOCK_NAME = ".lorelake-lock"

# Maps each command that wrote here to its files' digests by name. A file that is being replaced has two digests,
# separated by a space.
Record = dict[str, dict[str, str]]


class OutputFolder:
    """Collects one command's files in a hidden staging folder, until all are ready to publish."""

    def __init__(self, root: Path, writer: str) -> None:
        self.root = root
        self.edited: list[Path] = []  # set on publishing: the user's edited files, kept in place of new ones
        self.removed_count = 0  # set on publishing: how many earlier files were removed as no longer made
        self._writer = writer
        self._on_disk = without_length_limit(root)
        self._staging = self._on_disk / _STAGING_NAME
        self._record = self._read_record()
        self.earlier = self._record.get(writer, {})  # the digests of the files that this writer made last time
        self._digests: dict[str, str] = {}
        self._kept: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._digests | self._kept)

    def write(self, name: str, content: bytes | str) -> None:
        """Stage a file. `name` is relative, with forward slashes; pass any user's text through `safe_name`."""
        with self.open(name) as file:
            file.write(content.encode() if isinstance(content, str) else content)

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        """Stage a file as `write` does, but as a stream, for content too large to hold in memory."""
        if not _is_relative(name) or name in self._digests:
            raise ValueError(f"{name!r} is not a new name inside the output folder")
        staged = self._staged(len(self._digests))
        self._digests[name] = ""
        with staged.open("wb") as file:
            yield file
        self._digests[name] = _digest(staged)

    def keep(self, name: str) -> bool:
        """Carries over a file that this writer made last time, without reading it. False if it is gone."""
        is_there = name in self.earlier and (self._on_disk / name).is_file()
        if is_there:
            self._kept[name] = self.earlier[name]
        return is_there

    def can_hold(self, name: str) -> bool:
        """Whether a file or folder here can have exactly this name. That depends on the disk, so it is tried."""
        if not _is_relative(name) or PureWindowsPath(name).name != name or clean_line(name) != name:
            return False
        trial = self.root / _STAGING_NAME / "trial"
        try:
            (trial / name).mkdir(parents=True)
            return any(trial.iterdir())
        except OSError:
            return False
        finally:
            shutil.rmtree(trial, ignore_errors=True)

    def _staged(self, number: int) -> Path:
        return self._staging / str(number)

    def _publish(self) -> None:
        owners: dict[str, list[tuple[str, str]]] = {}
        for names in self._record.values():
            for name, digests in names.items():
                owners.setdefault(name.casefold(), []).extend((name, digest) for digest in digests.split())
        final, interim, moves = self._kept | self._digests, dict(self.earlier), []
        for number, (name, digest) in enumerate(self._digests.items()):
            path, present = self._on_disk / name, self._present_digest(name)
            if present == digest and name in self.earlier:
                continue
            owned = [known for own, known in owners.get(name.casefold(), []) if _is_same(path, self._on_disk / own)]
            # A power cut can leave a file of ours empty.
            if present in (None, digest, *owned) or (owned and not path.stat().st_size):
                interim[name] = f"{present or ''} {digest}".strip()
                moves.append((self._staged(number), path))
            elif not owned:
                raise _in_the_way(self.root / name)
            else:
                final[name] = " ".join(sorted(set(owned)))
                self.edited.append(self.root / name)
        outdated = self.earlier.keys() - final.keys()
        removals = list(filter(self._is_unedited, outdated))
        for path in [*(path for _, path in moves), *(self._on_disk / name for name in removals)]:
            check_free(path)
        # Recorded first, so that the next run can finish whatever a crash leaves undone.
        self._write_record(interim)
        for name in removals:
            self._remove(name)
        for name in outdated:
            if (self._on_disk / name).is_file():  # still known, so that it is not in the way if it is made again
                final[name] = self.earlier[name]
        for staged, path in moves:
            path.parent.mkdir(parents=True, exist_ok=True)
            once_free(staged.replace, path)
        self._write_record(final)

    def _present_digest(self, name: str) -> str | None:
        path = self._on_disk / name
        for parent in PurePosixPath(name).parents[:-1]:
            folder = self._on_disk / parent
            if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
                raise _in_the_way(self.root / parent)
        if path.is_file():
            return _digest(path)
        if path.exists() or path.is_symlink():
            raise _in_the_way(self.root / name)
        return None

    def _is_unedited(self, name: str) -> bool:
        path = self._on_disk / name
        return (
            path.is_file()
            and path.resolve().is_relative_to(self._on_disk.resolve())
            and _digest(path) in self.earlier[name].split()
        )

    def _remove(self, name: str) -> None:
        with suppress(FileNotFoundError):  # on a disk that ignores letter case, two names may be one file
            once_free(os.unlink, self._on_disk / name)
            self.removed_count += 1
        with suppress(OSError):  # stops at the first folder that holds something else
            for parent in PurePosixPath(name).parents[:-1]:
                (self._on_disk / parent).rmdir()

    def _read_record(self) -> Record:
        try:
            record = json.loads((self._on_disk / RECORD_NAME).read_bytes())
            return {by: {n: str(d) for n, d in names.items() if _is_relative(n)} for by, names in record.items()}
        except (FileNotFoundError, ValueError, AttributeError):
            return {}  # with no record, every file counts as the user's

    def _write_record(self, digests: dict[str, str]) -> None:
        record = self._record | {self._writer: digests}
        staged = self._staging / RECORD_NAME
        staged.write_text(json.dumps(record, indent=2, sort_keys=True) + "\n", encoding="utf-8")
        once_free(staged.replace, self._on_disk / RECORD_NAME)


@contextmanager
def output_folder(root: Path, writer: str) -> Iterator[OutputFolder]:
    """Replaces what `writer` last put in `root` with what it writes now, or changes nothing if the block fails.

    A file that lorelake did not write, or that was edited since, is never overwritten or removed.
    """
    make_folder(root)
    with FileLock(root / _LOCK_NAME):
        folder = OutputFolder(root, writer)
        folder._staging.mkdir(exist_ok=True)
        try:
            yield folder
            folder._publish()
        finally:
            shutil.rmtree(folder._staging, ignore_errors=True)


def make_folder(path: Path, option: str = "--out") -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError) as error:
        raise InputError(f"{path} cannot be a folder, since a file is in its way. Choose another {option}.") from error


def _is_same(path: Path, other: Path) -> bool:
    return path.exists() and other.exists() and path.samefile(other)


def _is_relative(name: str) -> bool:
    path = PureWindowsPath(name)  # a Windows path recognizes both kinds of slash, and drives
    return bool(path.parts) and not path.anchor and ".." not in path.parts


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _in_the_way(path: Path) -> InputError:
    return InputError(f"{path} is in the way, and lorelake did not write it. Move it, or choose another --out.")
