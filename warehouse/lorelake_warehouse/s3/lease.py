"""A lock in object storage: an object that its holder keeps rewriting, and that anyone may take once it stops."""

import json
import threading
import time
import uuid
from contextlib import suppress

from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.s3.bucket import Bucket

LEASE_SECONDS = 60.0
_LONGEST_PAUSE_SECONDS = 2.0


class Lease:
    """A lock shared between machines.

    The caller already holds this machine's local lock of the same name, so a lease found in this machine's name was
    left by a dead process.
    """

    def __init__(self, bucket: Bucket, key: str, machine: str) -> None:
        self._bucket = bucket
        self._key = key
        self._machine = machine
        self._etag: str | None = None
        self._written_at = 0.0
        self._writing = threading.Lock()
        self._released = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)

    def __enter__(self) -> "Lease":
        pause_seconds = 0.05
        while not self._take():
            time.sleep(pause_seconds)
            pause_seconds = min(2 * pause_seconds, _LONGEST_PAUSE_SECONDS)
        self._renewer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._released.set()
        self._renewer.join()
        # If the server is out of reach, the lease runs out by itself.
        with suppress(LakeError):
            self._write(holder=None)

    def confirm(self) -> None:
        """Raises unless the lease is still held, with at least half of its time left."""
        with self._writing:
            # Not the monotonic clock, which stops while a laptop sleeps.
            is_fresh = 0 <= time.time() - self._written_at < LEASE_SECONDS / 2
            if not (is_fresh or self._write(self._machine)):
                raise LakeError(
                    f"This run lost touch with {self._bucket.address} for over {LEASE_SECONDS:.0f} seconds, "
                    "and another took over. What it had committed is kept. Run again."
                )

    def _take(self) -> bool:
        try:
            stored = self._bucket.get(self._key)
        except FileNotFoundError:
            self._etag = None
        else:
            if _holder(stored.content) not in (None, self._machine) and stored.age_seconds <= LEASE_SECONDS:
                return False
            self._etag = stored.etag
        return self._write(self._machine)

    def _keep_renewing(self) -> None:
        while not self._released.wait(LEASE_SECONDS / 6):
            with self._writing, suppress(LakeError):
                self._write(self._machine)

    def _write(self, holder: str | None) -> bool:
        # An ETag is a digest of the content, so every write must differ.
        content = json.dumps({"holder": holder, "write": uuid.uuid4().hex}).encode()
        started_at = time.time()
        etag = self._bucket.put_if(self._key, content, self._etag)
        self._etag, self._written_at = (etag, started_at) if etag else (self._etag, 0.0)
        return etag is not None


def _holder(content: bytes) -> object:
    """Return a lease's holder; None for a free lock, and for the empty file in a lake copied from a disk."""
    try:
        return json.loads(content)["holder"]
    except (ValueError, KeyError, TypeError):
        return None
