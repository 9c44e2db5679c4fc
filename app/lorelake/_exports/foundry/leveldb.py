"""Writes a LevelDB database as a log that LevelDB replays when it first opens it.

Its bindings have no wheels for every Python and system that lorelake runs on, and only this much is needed.
"""

import struct
from collections.abc import Mapping
from functools import cache

_MANIFEST_NUMBER, _LOG_NUMBER = 2, 3
_PIECE_BYTES = 32768 - 7  # a block, less a piece's header
_WHOLE, _FIRST, _MIDDLE, _LAST = 1, 2, 3, 4
_PUT = b"\x01"
_CASTAGNOLI = 0x82F63B78
_CHECKSUM_MASK = 0xA282EAD8


def database_files(entries: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files of a database that holds these values, by name."""
    manifest = f"MANIFEST-{_MANIFEST_NUMBER:06}"
    # Tagged fields: the comparator, the log's number, the next free file number and the last sequence number.
    state = b"\x01" + _sized(b"leveldb.BytewiseComparator") + bytes([2, _LOG_NUMBER, 3, _LOG_NUMBER + 1, 4, 0])
    puts = (_PUT + _sized(key.encode()) + _sized(value) for key, value in entries.items())
    batch = struct.pack("<QI", 1, len(entries)) + b"".join(puts)
    return {"CURRENT": f"{manifest}\n".encode(), manifest: _log(state), f"{_LOG_NUMBER:06}.log": _log(batch)}


def _sized(data: bytes) -> bytes:
    """The data after its length, as a varint."""
    length, prefix = len(data), bytearray()
    while length > 0x7F:
        prefix.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*prefix, length]) + data


def _log(record: bytes) -> bytes:
    """A log of one record, which is cut into a piece for each block."""
    pieces = [record[start : start + _PIECE_BYTES] for start in range(0, len(record), _PIECE_BYTES)]
    kinds = [_WHOLE] if len(pieces) == 1 else [_FIRST, *[_MIDDLE] * (len(pieces) - 2), _LAST]
    return b"".join(
        struct.pack("<IHB", _checksum(bytes([kind]) + piece), len(piece), kind) + piece
        for kind, piece in zip(kinds, pieces, strict=True)
    )


def _checksum(data: bytes) -> int:
    """CRC-32C, rotated and masked as LevelDB stores it."""
    table, crc = _crc_table(), 0xFFFFFFFF
    for byte in data:
        crc = table[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    crc ^= 0xFFFFFFFF
    return ((crc >> 15 | crc << 17) + _CHECKSUM_MASK) & 0xFFFFFFFF


@cache
def _crc_table() -> list[int]:
    table = list(range(256))
    for _ in range(8):
        table = [crc >> 1 ^ (_CASTAGNOLI if crc & 1 else 0) for crc in table]
    return table
