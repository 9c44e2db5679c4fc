"""Finds the books in an archive and hashes them, within limits that hold whatever its headers say."""

import hashlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, NamedTuple

from lorelake_core.books.documents.archives.members import CHUNK_BYTES, PDF, ZIP, Archive, Member, is_zip
from lorelake_core.books.documents.archives.unpacking import open_archive, unpacked
from lorelake_core.errors import InputError
from lorelake_core.workers.heartbeat import beat

MEGABYTE = 10**6
FREE_BYTES = 20 * MEGABYTE  # so little is unpacked at any ratio
MAX_REFUSALS = 20  # with more members over a limit, the whole archive is refused

# A portfolio's catalog may be compressed, but the heads of its embedded files cannot be.
_PORTFOLIO_SIGNS = (b"/Collection", b"/EmbeddedFile", b"#2Fpdf", b"#2fpdf")
_SIGN_BYTES = max(map(len, _PORTFOLIO_SIGNS))


class ArchiveLimits(NamedTuple):
    max_file_mb: float = 4096
    max_archive_ratio: float = 200
    max_archive_depth: int = 3
    max_archive_files: int = 10_000


class Entry(NamedTuple):
    """A book, or something that cannot be read and may hold books."""

    name: str  # its path from the archive, with forward slashes; empty for the archive itself
    sha256: str | None = None
    size_bytes: int | None = None
    error: str | None = None


class Contents(NamedTuple):
    entries: list[Entry]
    others: list[str]  # the paths of the files that are neither books nor archives
    is_opened: bool  # if not, its one entry says why


class BookDigest:
    """The SHA-256 of a PDF, which notes on the way whether it could be a portfolio."""

    def __init__(self, chunks: Iterable[bytes] = ()) -> None:
        self.size_bytes = 0
        self.may_be_portfolio = False
        self._digest = hashlib.sha256()
        self._tail = b""
        for chunk in chunks:
            self.update(chunk)
            beat()

    def update(self, chunk: bytes | memoryview) -> None:
        self._digest.update(chunk)
        self.size_bytes += len(chunk)
        if not self.may_be_portfolio:
            text = self._tail + chunk
            self.may_be_portfolio, self._tail = any(sign in text for sign in _PORTFOLIO_SIGNS), text[-_SIGN_BYTES:]

    def hexdigest(self) -> str:
        return self._digest.hexdigest()


def list_archive(path: Path, limits: ArchiveLimits, is_clutter: Callable[[str], bool]) -> Contents:
    """What a ZIP or a portfolio holds, but for the names that are clutter. Any other PDF holds only itself."""
    with path.open("rb") as file:
        lister = _Lister(limits, is_clutter, file.seek(0, os.SEEK_END))
        try:
            return Contents(lister.entries(file, path.name, "", depth=1), lister.others, is_opened=True)
        except InputError as error:
            return Contents([Entry("", error=str(error))], [], lister.is_opened)


class _Lister:
    """Goes through one file on disk. The archives within it share its allowance."""

    def __init__(self, limits: ArchiveLimits, is_clutter: Callable[[str], bool], archive_bytes: int) -> None:
        self.others: list[str] = []
        self.is_opened = False
        self._limits = limits
        self._is_clutter = is_clutter
        self._bytes_left = self._most_from(archive_bytes)
        self._files_left = limits.max_archive_files

    def entries(self, file: IO[bytes], file_name: str, place: str, depth: int) -> list[Entry]:
        """The entries of an archive, whose own path from the outermost one is `place`."""
        with open_archive(file, file_name) as archive:
            self.is_opened = True
            members = self._wanted(archive, f"{place}/" if place else "")
            is_book = archive.is_also_a_book or (not members and not is_zip(file_name))
            if members:
                self._check_depth(depth)
            entries = self._refusals(members)
            for name in sorted(members.keys() - {entry.name for entry in entries}):
                entries += self._of_member(members[name], name, depth + 1)
        if is_book:
            file.seek(0)
            digest = BookDigest(iter(lambda: file.read(CHUNK_BYTES), b""))
            return [Entry(place, digest.hexdigest(), digest.size_bytes), *entries]
        if len(entries) > 1 and entries[0].error and len({entry.error for entry in entries}) == 1:
            return [Entry(place, error=entries[0].error)]  # one line says it all
        return entries

    def _wanted(self, archive: Archive, prefix: str) -> dict[str, Member]:
        members = {prefix + name: member for name, member in archive.members.items() if not self._is_clutter(name)}
        wanted = {name: member for name, member in members.items() if name.casefold().endswith((PDF, ZIP))}
        self.others += [name for name in members if name not in wanted]
        if len(wanted) > self._files_left:
            limit = f"{self._limits.max_archive_files:,}"
            raise _over(f"it holds more books and archives than the limit of {limit}", "max_archive_files")
        self._files_left -= len(wanted)
        return wanted

    def _refusals(self, members: dict[str, Member]) -> list[Entry]:
        """The members that are too large. The rest are taken from the allowance, before any is unpacked."""
        refused, most_bytes = [], self._limits.max_file_mb * MEGABYTE
        bytes_left = self._bytes_left
        for name, member in members.items():
            most = int(min(most_bytes, self._most_from(member.packed_bytes)))
            size = member.measure(most)
            if size > most_bytes:
                fault = _over(f"unpacked, it is over the limit of {self._limits.max_file_mb:,g} MB", "max_file_mb")
                refused.append(Entry(name, error=str(fault)))
            elif size > most:
                refused.append(Entry(name, error=str(self._over_ratio())))
            elif size > bytes_left:
                raise self._over_ratio()
            else:
                bytes_left -= size
            if len(refused) > MAX_REFUSALS:  # to measure a portfolio's member is to unpack it
                raise InputError(refused[-1].error)
        self._bytes_left = bytes_left
        return refused

    def _of_member(self, member: Member, name: str, depth: int) -> list[Entry]:
        try:
            if is_zip(name):
                self._check_depth(depth)
            elif not (digest := BookDigest(member.chunks())).may_be_portfolio:
                return [Entry(name, digest.hexdigest(), digest.size_bytes)]
            with unpacked(member) as file:
                return self.entries(file, name, name, depth)
        except InputError as error:
            return [Entry(name, error=str(error))]

    def _check_depth(self, depth: int) -> None:
        if depth > self._limits.max_archive_depth:
            limit = self._limits.max_archive_depth
            raise _over(f"its archives lie in one another deeper than the limit of {limit}", "max_archive_depth")

    def _most_from(self, packed_bytes: int) -> int:
        return max(int(packed_bytes * self._limits.max_archive_ratio), FREE_BYTES)

    def _over_ratio(self) -> InputError:
        limit = f"{self._limits.max_archive_ratio:,g}"
        return _over(f"it unpacks to more than the limit of {limit} times its size", "max_archive_ratio")


def _over(cause: str, setting: str) -> InputError:
    return InputError(f"{cause}; if you trust it, raise {setting} in lorelake.toml")
