"""The kinds of export. Each is a module of this package, named after it, with a function `write`."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lorelake_core.errors import InputError
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.store import Store

DEFAULT_SHARD_SIZE = 1000
DEFAULT_FOUNDRY_VERSION = 14


class Kind(NamedTuple):
    source_kinds: tuple[Literal["module", "scene"], ...]
    options: tuple[str, ...] = ()  # the options that its `write` takes


KINDS = {
    "markdown": Kind(("module",)),
    "csv": Kind(("module", "scene"), ("decimal_comma",)),
    "foundry": Kind(("module",), ("foundry_version",)),
    "vtt": Kind(("module",)),
    "osr-forge": Kind(("module",)),
    "extracted": Kind(("scene",)),
    "trace": Kind(("scene",), ("annotation", "coordinates", "shard_size")),
}


class Exported(NamedTuple):
    counts: dict[str, int]  # keyed by the singular noun for what was counted
    skipped: list[str]  # a line for each thing left out, with the cause
    edited: Sequence[Path] = ()  # the user's edits, which stay in place of new files
    removed_count: int = 0

    @property
    def total(self) -> int:
        return sum(self.counts.values())


def export(store: Store, kind: str, out: Path, only: Sequence[str] = (), **options: Any) -> Exported:
    """Export one snapshot of the lake to `out`, replacing the last export of this kind there."""
    from lorelake._exports.sources import Selection
    from lorelake_core.saving.folder import output_folder
    from lorelake_warehouse.snapshot import Snapshot

    if kind not in KINDS:
        raise InputError(f"--to cannot be {kind!r}. Give one of: {', '.join(KINDS)}.")
    for name in options:
        if name not in KINDS[kind].options:
            raise InputError(f"--{name.replace('_', '-')} does not apply to --to {kind}. Leave it out.")
    selection = Selection(Snapshot(store, read_existing(store)), KINDS[kind].source_kinds, only)
    module = import_module(f"{__name__}.{kind.replace('-', '_')}")
    with output_folder(out, writer=f"export {kind}") as folder:
        exported: Exported = module.write(selection, folder, **options)
        if not exported.total:  # an error, so that a wrong --lake cannot empty an earlier export
            nouns, skipped = " or ".join(exported.counts), exported.skipped
            if skipped:
                raise LakeError(f"No {nouns} can be exported: {len(skipped):,} left out, such as {skipped[0]}")
            raise LakeError(f"The lake at {store} has no {nouns} to export. Add some with `lorelake run FOLDER`.")
    return exported._replace(edited=folder.edited, removed_count=folder.removed_count)
