"""The fix that a dispute suggests, and the commands that would settle it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lorelake_core.books.disputes import entry_texts
from lorelake_core.books.keys.key import parse_keys
from lorelake_core.books.survey.slugs import canonical_slug
from lorelake_core.text.shell import shell_word

Row = Mapping[str, Any]  # of `disputes`

_FALSE_AREAS = (("key_range", "overturned"), ("entry_not_on_map", "undecided"))
_LISTS_IN_DOUBT = ("list_unconfirmed", "list_rejected", "close_call", "level_not_printed")


class Fix(NamedTuple):
    action: str  # of a correction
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
    """The kind of edit that would settle the dispute for its second reading. It may still need the user's help."""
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
    if kind in ("rooms_without_areas", "site_missing") or (kind == "close_call" and not key):
        return Fix("add-list", "Take the list as areas")
    if kind in ("doubtful_site", "unkeyed_site", "site_not_in_census"):
        return Fix("drop-dungeon", "Drop this dungeon")
    if kind in _LISTS_IN_DOUBT:
        return Fix("drop-list", "Drop the areas of this list")
    return None


def remedies(dispute: Row, lake: str | None = None) -> list[Remedy]:
    """The commands for an open dispute, the recommended one first. They hold no text from the book."""
    if dispute["status"] != "open":
        return []
    in_lake = _in_lake(lake)
    target = shell_word(dispute["dispute_id"]) + in_lake
    accept = Remedy("Accept the reading as it is", f'lorelake correct accept {target} --reason "I checked it"')
    command, fix = f"lorelake correct fix {target}", suggested_fix(dispute)
    if dispute["fix"]:
        return [Remedy(dispute["fix"], command), accept]
    if dispute.get("other_fix"):
        other = Remedy(dispute["other_fix"], command)
        return [other, accept] if dispute["verdict"] == "overturned" else [accept, other]
    if fix and fix.action in ("add-area", "add-list"):
        label = f"{fix.label}, given the page and the first words of the entry"
        return [accept, Remedy(label, f'{command} --page PAGE --heading "WORDS"')]
    if dispute["kind"] in entry_texts.KINDS:
        area = shell_word(f"{dispute['dungeon_id']}/{dispute['level']}/{dispute['key']}")
        command = f'lorelake correct move-passage {shell_word(dispute["source_id"])} "WORDS" --to {area}{in_lake}'
        return [accept, Remedy("Give it the passage that has these words", f'{command} --reason "It belongs there"')]
    return [accept]


def undoing(correction_id: str, summary: str, lake: str | None = None) -> Remedy:
    """What a correction did, with the command that takes it back."""
    return Remedy(f"Done: {summary}. To undo it", f"lorelake correct undo {shell_word(correction_id)}{_in_lake(lake)}")


def _in_lake(lake: str | None) -> str:
    return f" --lake {shell_word(lake)}" if lake else ""
