"""Presents a lake's objects to DuckDB as files, since DuckDB's own S3 extension would have to be downloaded."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from fsspec.spec import AbstractBufferedFile, AbstractFileSystem

from lorelake_warehouse.s3.bucket import MAX_CONNECTIONS, Bucket

# A Parquet file is read from its end, and most of a small lake's files fit in this.
_TAIL_BYTES = 256 * 2**10
_CACHED_TAILS = 256
_BLOCK_BYTES = 2**20


class SegmentFiles(AbstractFileSystem):  # type: ignore[misc]
    """A read-only file system over a bucket. It caches, so it suits only objects that never change."""

    protocol = "lorelake"
    cachable = False

    def __init__(self, bucket: Bucket) -> None:
        super().__init__()
        self._bucket = bucket
        self._tail = lru_cache(_CACHED_TAILS)(partial(bucket.get_tail, length=_TAIL_BYTES))

    def prefetch(self, keys: Iterable[str]) -> None:
        def fetch(key: str) -> None:
            with suppress(FileNotFoundError):  # that concerns only the table that it belongs to
                self._tail(key)

        with ThreadPoolExecutor(MAX_CONNECTIONS) as pool:
            list(pool.map(fetch, keys))

    def glob(self, path: str, **_: Any) -> list[str]:
        return [self._strip_protocol(path)]

    def isfile(self, path: str) -> bool:
        return path.endswith(".parquet")

    def isdir(self, path: str) -> bool:
        return not self.isfile(path)

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        key = self._strip_protocol(path)
        return {"name": key, "type": "file", "size": self._tail(key).size_bytes}

    def modified(self, path: str) -> Any:
        return self._tail(self._strip_protocol(path)).modified_at

    def cat_file(self, path: str, start: int, end: int) -> bytes:
        tail = self._tail(path)
        offset = tail.size_bytes - len(tail.content)
        if start >= offset:
            return tail.content[start - offset : end - offset]
        return self._bucket.get_range(path, start, end)

    def _open(self, path: str, mode: str = "rb", **_: Any) -> AbstractBufferedFile:
        if mode != "rb":
            raise PermissionError(f"{path} is read-only")
        return AbstractBufferedFile(self, path, block_size=_BLOCK_BYTES)
