"""The fix that a dispute suggests, and the commands that would settle it."""

import shlex
from collections.abc import Mapping
from typing import Any, NamedTuple

from lorelake_core.books.keys.key import parse_keys
from lorelake_core.books.survey.slugs import canonical_slug

Row = Mapping[str, Any]  # of `disputes`

_FALSE_AREAS = (("key_range", "overturned"), ("entry_not_on_map", "undecided"))
_LISTS_IN_DOUBT = ("list_unconfirmed", "list_rejected")


class Fix(NamedTuple):
    action: str  # of a correction, or `drop-level` for each of a level's areas
    label: str


class Remedy(NamedTuple):
    label: str  # what the command does, as plain text
    command: str


def missing_keys(dispute: Row) -> list[str]:
    """The keys that the dispute says the index lacks, as printed."""
    kind, second, key = dispute["kind"], dispute["second_reading"], dispute["key"]
    if kind in ("key_gap", "key_without_entry"):
        first, last = parse_keys(second.split(" to ")[end] for end in (0, -1))
        return [str(first.step(step)) for step in range(last.number - first.number + 1)] if first and last else []
    if kind == "map_key_without_entry":
        return [second] if dispute["verdict"] == "overturned" else []
    if kind == "entry_missing":
        label = second.partition(" ")[0]
        return [label if canonical_slug(label) == key else key]
    return [second] if kind == "key_range" and canonical_slug(second) == key else []


def suggested_fix(dispute: Row) -> Fix | None:
    """The edit that would settle the dispute, if there is one."""
    kind, key = dispute["kind"], dispute["key"]
    if keys := missing_keys(dispute):
        return Fix("add-area", f"Add area{'s' * (len(keys) > 1)} {', '.join(keys)}")
    if kind == "entry_not_printed" or (kind, dispute["verdict"]) in _FALSE_AREAS:
        return Fix("drop-area", f"Drop area {key}")
    if kind == "wrong_page":
        return Fix("move-area", f"Move area {key} to page {dispute['page']}")
    if kind == "sites_run_together":
        return Fix("split-dungeon", f"Start a new dungeon at area {key}")
    if kind == "site_split":
        return Fix("merge-dungeon", "Merge the two dungeons")
    if kind == "doubtful_site":
        return Fix("drop-dungeon", "Drop this dungeon")
    if kind in _LISTS_IN_DOUBT:
        return Fix("drop-level", "Drop the areas of this list")
    return None


def remedies(dispute: Row, lake: str | None = None) -> list[Remedy]:
    """The commands for an open dispute: its fix, if any, then its acceptance. They hold no text from the book."""
    if dispute["status"] != "open":
        return []
    target = shlex.quote(dispute["dispute_id"]) + (f" --lake {shlex.quote(lake)}" if lake else "")
    accept = Remedy("Accept the reading as it is", f'lorelake correct accept {target} --reason "I checked it"')
    fix = suggested_fix(dispute)
    return [Remedy(fix.label, f"lorelake correct fix {target}"), accept] if fix else [accept]
