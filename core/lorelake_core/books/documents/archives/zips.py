"""Reads a ZIP. No member is unpacked past the size that its header states."""

import copy
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any

from lorelake_core.books.documents.archives.members import CHUNK_BYTES, Archive, Member, by_clean_name
from lorelake_core.errors import InputError

MAX_DIRECTORY_BYTES = 2**25  # some 250,000 names

_DAMAGED = "the ZIP is damaged or cut short; let its copy finish, or download it again"
_DAMAGED_MEMBER = "its copy in the ZIP is damaged, or not of the size stated; download the ZIP again"
_FAULTS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError)
_FIRST_HEADER = b"PK\x03\x04"
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_UNICODE_NAME_FIELD = 0x7075
_UNKNOWN_SIZE = b"\xff" * 8


class _Guarded:
    """The file as `zipfile` sees it, which reads the directory in one piece and seeks wherever a header says."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.size = file.seek(0, os.SEEK_END)

    def read(self, size: int = -1) -> bytes:
        if size > MAX_DIRECTORY_BYTES:
            raise InputError("the ZIP lists too many files to look through; unpack its books")
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


@contextmanager
def open_zip(file: IO[bytes]) -> Iterator[Archive]:
    file.seek(0)
    start, guarded = file.read(len(_FIRST_HEADER)), _Guarded(file)
    try:
        archive = zipfile.ZipFile(guarded)
    except (*_FAULTS, NotImplementedError) as error:
        if start.strip(b"\0") and not start.startswith(b"PK"):
            raise InputError("the file is not a ZIP; download it again, or correct its name") from error
        raise InputError(_DAMAGED) from error
    with archive:
        infos = archive.infolist()
        offsets = [info.header_offset for info in infos] or [0]
        # Cut short just after a ZIP that it holds, it would pass for that one.
        if min(offsets) < 0 or max(offsets) > guarded.size or (start == _FIRST_HEADER and min(offsets) > 0):
            raise InputError(_DAMAGED)
        named = [(_name(info), info) for info in infos]
        files = [(name, _member(archive, info)) for name, info in named if not name.endswith(("/", "\\"))]
        yield Archive(by_clean_name(files))


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    return Member(info.compress_size, lambda _most: info.file_size, partial(_chunks, archive, info))


def _name(info: zipfile.ZipInfo) -> str:
    """The name as its maker saw it. macOS and Linux write UTF-8 without saying so, and Windows its DOS code page."""
    if info.flag_bits & _UTF8_FLAG or (info.orig_filename.isascii() and b"up" not in info.extra):
        return info.orig_filename
    written = info.orig_filename.encode("cp437")
    with suppress(UnicodeDecodeError):
        return (_unicode_name(info.extra, written) or written).decode()
    return info.orig_filename


def _unicode_name(extra: bytes, written: bytes) -> bytes | None:
    """The second name that WinZip, WinRAR and 7-Zip add, if it was made for this one."""
    position = 0
    while position + 4 <= len(extra):
        field, size = struct.unpack_from("<HH", extra, position)
        value, position = extra[position + 4 : position + 4 + size], position + 4 + size
        if field == _UNICODE_NAME_FIELD and value[:5] == struct.pack("<BL", 1, zlib.crc32(written)):
            return value[5:]
    return None


def _chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise InputError("it is locked with the ZIP's password; unpack it into the library")
    try:
        if info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            with archive.open(info) as member:
                yield from iter(partial(member.read, CHUNK_BYTES), b"")
        elif info.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
            yield from _bounded_chunks(archive, info)
        else:
            raise NotImplementedError
    except (NotImplementedError, ImportError) as error:
        method = zipfile.compressor_names.get(info.compress_type, info.compress_type)  # type: ignore[attr-defined]
        raise InputError(f"lorelake cannot undo its compression ({method}); unpack it into the library") from error
    except _FAULTS as error:
        raise InputError(_DAMAGED_MEMBER) from error


def _bounded_chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    """Unpack bzip2 or LZMA a piece at a time. `zipfile` would expand a few kilobytes of them to gigabytes at once."""
    import bz2  # some builds of Python lack these
    import lzma

    as_stored = copy.copy(info)
    as_stored.compress_type, as_stored.file_size = zipfile.ZIP_STORED, info.compress_size
    del as_stored.CRC
    is_lzma, left, crc = info.compress_type == zipfile.ZIP_LZMA, info.file_size, 0
    unpacker = lzma.LZMADecompressor(lzma.FORMAT_ALONE) if is_lzma else bz2.BZ2Decompressor()
    with archive.open(as_stored) as packed:
        # An .lzma file starts with five bytes of properties and its size. A ZIP has the five, after four of its own.
        head = packed.read(9)[4:] + _UNKNOWN_SIZE if is_lzma else b""
        while left:
            data, head = head + packed.read(CHUNK_BYTES) if unpacker.needs_input else b"", b""
            if unpacker.needs_input and not data:
                raise EOFError
            try:
                chunk = unpacker.decompress(data, min(left, CHUNK_BYTES))
            except (OSError, lzma.LZMAError) as error:
                raise zipfile.BadZipFile from error
            left, crc = left - len(chunk), zlib.crc32(chunk, crc)
            yield chunk
    if crc != info.CRC:
        raise zipfile.BadZipFile
