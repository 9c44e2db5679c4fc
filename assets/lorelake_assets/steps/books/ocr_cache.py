"""Keeps what was read from pixels in the lake, so that no picture is read twice."""

import gzip
import zlib
from contextlib import suppress
from functools import cached_property

from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.store import Store

_FOLDER = "ocr"


class LakeOcrCache:
    """The engines' answers in LAKE/ocr. Each is written at once, so a stopped run keeps the pages that it read."""

    def __init__(self, lake: str) -> None:
        self._lake = lake

    @cached_property
    def _store(self) -> Store | None:
        """None on a Dask worker that cannot see the lake."""
        with suppress(OSError, LakeError):
            if (store := Store(self._lake)).names("manifests"):
                return store
        return None

    def get(self, key: str) -> str | None:
        if self._store:
            with suppress(OSError, EOFError, zlib.error, LakeError):
                if content := self._store.read(f"{_FOLDER}/{key}.gz"):  # gzip takes an emptied file for a whole one
                    return gzip.decompress(content).decode()
        return None

    def put(self, key: str, answer: str) -> None:
        if self._store:
            with suppress(OSError, LakeError):  # a full disk is not the book's fault, and stops the run at its commit
                self._store.write(f"{_FOLDER}/{key}.gz", gzip.compress(answer.encode()))
