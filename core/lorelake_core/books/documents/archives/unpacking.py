"""Opens the bytes of a book, whether it lies on a disk or in an archive."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from lorelake_core.books.documents.archives.members import Archive, Member, file_on_disk, is_zip
from lorelake_core.books.documents.archives.zips import open_zip
from lorelake_core.errors import InputError

SPOOL_BYTES = 2**26


@contextmanager
def open_bytes(path: Path, size_bytes: int | None = None) -> Iterator[IO[bytes]]:
    """Open the file at a path, which may lead into archives. Raises OSError, or InputError for a fault of theirs.

    It applies no limit: `list_archive` does, and says which paths are fit to open. For an archive that has changed
    since then, give the size that the book had, and one of another size is not unpacked.
    """
    on_disk = file_on_disk(path)
    name, rest = on_disk.name, "/".join(path.parts[len(on_disk.parts) :])
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(on_disk.open("rb"))
        while rest:
            with open_archive(file, name) as archive:
                name = _leading_member(archive, rest)
                member = archive.members[name]
                if name == rest and size_bytes is not None and member.measure(size_bytes) != size_bytes:
                    raise InputError("its archive has changed; use `lorelake run`")
                file = stack.enter_context(unpacked(member))
            rest = rest[len(name) + 1 :]
        yield file


def open_archive(file: IO[bytes], name: str) -> AbstractContextManager[Archive]:
    if is_zip(name):
        return open_zip(file)
    from lorelake_core.books.documents.archives.portfolios import open_portfolio  # a ZIP is listed without MuPDF

    return open_portfolio(file)


@contextmanager
def unpacked(member: Member) -> Iterator[IO[bytes]]:
    """The member in memory or, if it is large, in a temporary file that goes with its process."""
    with SpooledTemporaryFile(SPOOL_BYTES) as file:
        for chunk in member.chunks():
            file.write(chunk)
        file.seek(0)
        yield file


def _leading_member(archive: Archive, path: str) -> str:
    while path and path not in archive.members:
        path = path.rpartition("/")[0]
    if not path:
        raise InputError("its archive holds no file of that name; check its spelling")
    return path
