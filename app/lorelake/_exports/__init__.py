"""The kinds of export. Each is a module of this package, named after it, with a function `write`."""

from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from lorelake_core.errors import InputError
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.store import Store

# Each kind, with the options that its `write` takes.
KINDS = {"extracted": (), "trace": ("annotation", "coordinates", "shard_size")}
DEFAULT_SHARD_SIZE = 1000


class Exported(NamedTuple):
    total: int
    noun: str  # what was counted, in the singular
    skipped: list[str]  # a line for each source left out, with the cause


def export(store: Store, kind: str, out: Path, **options: Any) -> Exported:
    """Writes one state of the lake, in place of the last export of this kind to `out`."""
    from lorelake_core.outputs.folder import output_folder
    from lorelake_warehouse.snapshot import Snapshot

    if kind not in KINDS:
        raise InputError(f"--to cannot be {kind!r}. Give one of: {', '.join(KINDS)}.")
    for name in options:
        if name not in KINDS[kind]:
            raise InputError(f"--{name.replace('_', '-')} does not apply to --to {kind}. Leave it out.")
    snapshot = Snapshot(store, read_existing(store))
    module = import_module(f"{__name__}.{kind.replace('-', '_')}")
    with output_folder(out, writer=f"export {kind}") as folder:
        exported: Exported = module.write(snapshot, folder, **options)
    return exported
