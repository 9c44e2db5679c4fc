"""Finds the Parquet files that are lost or damaged. A file is read once, and again only if it has been touched."""

import errno
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from lorelake_warehouse.errors import DamagedLakeError, LakeError
from lorelake_warehouse.manifest import Segment
from lorelake_warehouse.store import Store

VERIFIED_FILE = "verified.json"


class Shape(NamedTuple):
    rows: int
    columns: int

    @classmethod
    def of(cls, segment: Segment, table_name: str) -> "Shape":
        return cls(segment.rows[table_name], segment.widths[table_name])


def read_if_whole(store: Store, key: str, shape: Shape | None = None) -> pa.Table | None:
    """The file's rows; None if it is missing, damaged or of another shape. Being refused access is not damage."""
    try:
        content = store.read(key)
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.EIO):
            return None
        raise
    try:
        data = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True).read(use_threads=False)
    except MemoryError:
        raise
    except (OSError, ValueError, pa.ArrowException):
        return None
    return data if shape in (None, data.shape) else None


def report_damage(store: Store, segment: Segment, table_name: str) -> DamagedLakeError:
    """The error for a damaged file. The next run then reads every file, since decay leaves stamps as they are."""
    with suppress(OSError, LakeError):  # a reader may not be allowed to write
        store.delete(VERIFIED_FILE)
    return DamagedLakeError(
        f"The table `{table_name}` cannot be read, since {store}/{segment.key(table_name)} is missing or damaged. "
        "Use `lorelake run` to repair it."
    )


class Findings(NamedTuple):
    missing: set[str]
    damaged: set[str]
    once_whole: set[str]  # every file that was whole at the last look


def inspect_files(store: Store, shapes: Mapping[str, Shape]) -> Findings:
    """Look at the files with these keys, and record the stamps of the whole ones."""
    verified, stamps = _read_verified(store), store.stamps(shapes)
    whole: dict[str, str] = {}
    names_and_stamps = set()
    for key, stamp in stamps.items():
        # A link in current/ has the table, the segment and the stamp of its file in data/.
        twin = (key.partition("/")[2].removesuffix(".parquet").partition("-")[0], stamp)
        if verified.get(key) == stamp or twin in names_and_stamps or read_if_whole(store, key, shapes[key]) is not None:
            whole[key] = stamp
            names_and_stamps.add(twin)
    if whole != verified:
        with suppress(PermissionError):  # another program has it open, and it only saves time
            store.write(VERIFIED_FILE, json.dumps(whole).encode())
    return Findings(shapes.keys() - stamps.keys(), stamps.keys() - whole.keys(), set(verified))


def _read_verified(store: Store) -> dict[str, str]:
    try:
        return dict(json.loads(store.read(VERIFIED_FILE)))
    except (OSError, ValueError, TypeError):
        return {}
