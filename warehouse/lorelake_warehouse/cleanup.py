"""Deletes files that no reader or writer can still need."""

import time
from contextlib import suppress

from lorelake_warehouse.manifest import manifest_key, manifest_numbers, read_manifest
from lorelake_warehouse.store import Store

# Readers take no lock, so this is how long a query may go on using the manifest that it started with.
GRACE_SECONDS = 24 * 60 * 60


def clean_up(store: Store, grace_seconds: float = GRACE_SECONDS) -> None:
    deadline = time.time() - grace_seconds
    with store.lock("cleanup"):
        numbers = manifest_numbers(store)
        # A manifest was in use until its successor appeared.
        while len(numbers) > 1 and store.modified_at(manifest_key(numbers[1])) < deadline:
            store.delete(manifest_key(numbers.pop(0)))
        if not numbers:
            return
        live = {segment.id for number in numbers for segment in read_manifest(store, number).all_segments()}
        for folder in ["staging", *(f"data/{name}" for name in store.names("data"))]:
            for name in store.names(folder):
                # A writer may have just moved the file, and Windows refuses to delete one that is open.
                with suppress(FileNotFoundError, PermissionError):
                    if name.removesuffix(".parquet") not in live and store.modified_at(f"{folder}/{name}") < deadline:
                        store.delete(f"{folder}/{name}")
