"""Deletes files that no reader or writer can still need."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile

from lorelake_warehouse.errors import DamagedLakeError
from lorelake_warehouse.manifest import (
    GRACE_SECONDS,
    Manifest,
    manifest_key,
    manifest_number,
    manifest_numbers,
    read_latest,
    read_manifest,
)
from lorelake_warehouse.spares import spare_key
from lorelake_warehouse.store import Store

# A lake may be put in a folder that already has a `data` of the user's.
_OWN_FILE = re.compile(r"([0-9a-f]{32})(\.parquet)?")


def clean_up(store: Store, grace_seconds: float = GRACE_SECONDS) -> None:
    with store.lock("cleanup"):
        deadline = store.now() - grace_seconds
        times = {n: at for name, at in store.modified_times("manifests").items() if (n := manifest_number(name))}
        if not times:
            return
        numbers = sorted(times)
        # A manifest was in use until its successor appeared.
        expired_count = len(list(takewhile(lambda number: times[number] < deadline, numbers[1:])))
        # A file is committed within half the grace period or never, and once dropped is never listed again. So of the
        # files older than that, the manifests in between list none that the oldest does not, and need not be read.
        newest = read_latest(store)
        oldest = _first_whole(store, numbers[expired_count:]) or newest
        live = {segment.id for manifest in (oldest, newest) for segment in manifest.all_segments()}
        spares = manifest_numbers(store, folder=spare_key("manifests"))
        expired = [manifest_key(number) for number in numbers[:expired_count]]
        expired += [spare_key(manifest_key(number)) for number in spares if number < newest.number]
        # Windows refuses to delete a file that is open. It goes another time.
        for key in expired:
            with suppress(PermissionError):
                store.delete(key)
        tables = (f"{folder}/{name}" for folder in ("data", spare_key("data")) for name in store.names(folder))
        for folder in ["staging", *tables]:
            for name, modified_at in store.modified_times(folder).items():
                own = _OWN_FILE.fullmatch(name)
                if own and own[1] not in live and modified_at < deadline - grace_seconds / 2:
                    with suppress(PermissionError):
                        store.delete(f"{folder}/{name}")


def _first_whole(store: Store, numbers: Iterable[int]) -> Manifest | None:
    for number in numbers:
        with suppress(DamagedLakeError):
            return read_manifest(store, number)
    return None
