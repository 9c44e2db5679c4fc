"""Repairs a damaged lake before a run, and puts what was done into words."""

from collections.abc import Sequence
from contextlib import suppress

from lorelake_assets.library.corrections_file import CORRECTIONS_FILE
from lorelake_assets.library.own_files import read_own_file
from lorelake_warehouse.errors import DamagedLakeError, LakeError
from lorelake_warehouse.manifest import read_latest
from lorelake_warehouse.repair import repair_lake
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.audit import CORRECTIONS


def heal(store: Store, drop_lost_answers: bool = False) -> list[str]:
    """Returns what to tell the user. A step that has lost rows then finds them out of date, as any that are new."""
    require_corrections(store)
    repairs, notices = repair_lake(store, drop_lost_answers), []
    if repairs.has_lost_manifest:
        notices.append("The lake's newest manifest was missing or damaged. What it listed is being computed again.")
    if repairs.restored:
        notices.append(f"{_were_damaged(store, repairs.restored)} restored from another copy.")
    if repairs.dropped:
        notices.append(f"{_were_damaged(store, repairs.dropped)} being computed again from the library.")
    if repairs.has_lost_answers:
        notices.append("Some of Claude's answers are lost. A run with Claude buys them again.")
    return [f"warning: {notice}" for notice in notices]


def _were_damaged(store: Store, keys: Sequence[str]) -> str:
    first, *others = dict.fromkeys(keys)
    if not others:
        return f"{store}/{first} was missing or damaged, and is"
    return f"{len(others) + 1:,} files, such as {store}/{first}, were missing or damaged, and are"


def require_corrections(store: Store) -> None:
    """Stop if corrections.toml and its spare are both gone, since a refresh would undo every correction."""
    with suppress(FileNotFoundError):
        if read_own_file(store, CORRECTIONS_FILE):
            return
    with suppress(DamagedLakeError):
        if read_latest(store).row_count(CORRECTIONS.name):
            raise LakeError(
                f"{store}/{CORRECTIONS_FILE} is missing or empty, and has no spare. Restore it from a backup; "
                "the table `corrections` shows what it held. To drop the corrections, put one comment line in it."
            )
