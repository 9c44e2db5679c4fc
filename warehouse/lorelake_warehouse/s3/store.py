"""A lake's files as objects in S3."""

import hashlib
import os
import posixpath
import socket
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.s3.bucket import Bucket
from lorelake_warehouse.s3.lease import Lease
from lorelake_warehouse.store import Location, Store, lake_address

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

HOME_VARIABLE = "LORELAKE_HOME"
_MACHINE_FILE = "machine"


def _remote_folder(address: str) -> str:
    """BUCKET/PREFIX/ under any scheme, as DuckDB has several for S3; empty for a path on a disk."""
    _, separator, rest = address.partition("://")
    return f"{posixpath.normpath(rest)}/" if separator else ""


class S3Store(Store):
    """A store in S3. `root`, `path` and `local` refer to the local folder that holds the lake's history of runs."""

    def __init__(self, location: Location = None) -> None:
        name, *folders = [part for part in lake_address(location).split("/")[1:] if part] or [""]
        if not name or {".", ".."} & set(folders):
            raise LakeError(f"{lake_address(location)} is not the address of a lake. Give s3://BUCKET/PREFIX.")
        self._bucket = Bucket(name, "/".join(folders))
        self._leases: set[Lease] = set()
        self._are_conditions_checked = False
        home = Path(os.environ.get(HOME_VARIABLE) or "~/.lorelake")
        server = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
        super().__init__(home / hashlib.sha256(f"{server} {self}".encode()).hexdigest()[:16])
        self.local = Store(self.root)

    def __str__(self) -> str:
        return self._bucket.address

    def names(self, folder: str, after: str = "") -> list[str]:
        return sorted(self._bucket.listing(folder, after))

    def modified_times(self, folder: str) -> dict[str, float]:
        return {name: modified_at for name, modified_at in self._bucket.listing(folder).items() if modified_at}

    def stamps(self, keys: Iterable[str]) -> dict[str, str]:
        wanted = list(keys)
        folders = {key.partition("/")[0] for key in wanted}
        found = {key: version for folder in folders for key, version in self._bucket.versions(folder).items()}
        return {key: found[key] for key in wanted if key in found}

    def holds(self, path: str) -> bool:
        if not (remote := _remote_folder(path)):
            return super().holds(path)
        return remote.startswith(_remote_folder(str(self)))

    def is_under(self, folder: str) -> bool:
        remote = _remote_folder(folder)
        return _remote_folder(str(self)).startswith(remote) if remote else super().is_under(folder)

    def now(self) -> float:
        return self._bucket.now()

    def read(self, key: str) -> bytes:
        return self._bucket.get(key).content

    def write(self, key: str, content: bytes) -> None:
        self._bucket.put(key, content)

    def create(self, key: str, content: bytes) -> bool:
        self._check_conditions()
        if self._bucket.put_if(key, content, etag=None) is None:
            return False
        # Leases are confirmed only after the write, so that an answer that has been paid for is kept. A request is
        # committed before it is sent, so a run that has lost its lock sends no more.
        for lease in list(self._leases):
            lease.confirm()
        return True

    def copy(self, key: str, new_key: str) -> None:
        self._bucket.copy(key, new_key)

    def delete(self, key: str) -> None:
        self._bucket.delete(key)

    def delete_together(self, keys: Collection[str]) -> None:
        for key in keys:
            self.delete(key)

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Hold a lock. A killed holder's lock is free at once on its machine, and within a minute on others."""
        self._check_conditions()
        with self.local.lock(f"lease-{name}"), Lease(self._bucket, f"locks/{name}.lock", self._machine) as lease:
            self._leases.add(lease)
            try:
                yield
            finally:
                self._leases.remove(lease)

    def mount(self, database: "DuckDBPyConnection", first_keys: Iterable[str]) -> str:
        from lorelake_warehouse.s3.filesystem import SegmentFiles

        files = SegmentFiles(self._bucket)
        files.prefetch(first_keys)
        database.register_filesystem(files)
        return f"{files.protocol}://"

    def _check_conditions(self) -> None:
        if not self._are_conditions_checked:
            self._bucket.check_conditions("locks/probe")
            self._are_conditions_checked = True

    @cached_property
    def _machine(self) -> str:
        self.local.create(_MACHINE_FILE, uuid.uuid4().hex.encode())
        return f"{socket.gethostname()} {self.local.read(_MACHINE_FILE).decode()}"
