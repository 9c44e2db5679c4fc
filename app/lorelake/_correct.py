"""Makes corrections and removes them. One that is refused changes nothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from lorelake._source_lookup import chosen_sources
from lorelake._values import Row
from lorelake_assets.launch.correcting import CorrectedSource, apply_corrections
from lorelake_assets.library.corrections_file import CORRECTIONS_FILE, editing
from lorelake_assets.library.own_files import keep_own_files
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.scan import NOUNS, Kind
from lorelake_assets.library.settings_file import load_settings
from lorelake_assets.steps.matching import Matcher
from lorelake_core.books.corrections.fixes import fix_requests
from lorelake_core.books.corrections.remedies import suggested_fix
from lorelake_core.books.corrections.resolving import Request
from lorelake_core.corrections.accepting import dispute_ref
from lorelake_core.corrections.file import Entry, with_added, without
from lorelake_core.errors import InputError
from lorelake_warehouse.connection import connect
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.audit import DISPUTES

_SILENT = Progress()


def correct(store: Store, name: str, request: Request, progress: Progress = _SILENT) -> list[Entry]:
    kind: Kind = "scene" if "object" in request else "module"
    with connect(store) as connection:
        source_ids = chosen_sources(connection, [name], [kind])
    if len(set(map(Matcher(Snapshot(store)).fingerprint, source_ids))) > 1:
        raise InputError(f"{name!r} fits {len(source_ids)} {NOUNS[kind]}s. Give the path of one.")
    apply_corrections(store, progress)  # any made by hand, since the request names things as the tables will
    return _add(store, min(source_ids), lambda _: [request], progress)


def accept(store: Store, dispute_id: str, reason: str, progress: Progress = _SILENT) -> list[Entry]:
    dispute, siblings = _unsettled_dispute(store, dispute_id, progress)
    request = {"action": "accept", "dispute": dispute_ref(dispute, siblings).model_dump(), "reason": reason}
    return _add(store, dispute["source_id"], lambda _: [request], progress)


def fix(store: Store, dispute_id: str, hints: Mapping[str, Any], reason: str | None, progress: Progress) -> list[Entry]:
    dispute, _ = _unsettled_dispute(store, dispute_id, progress)
    if suggested_fix(dispute) is None:
        raise InputError(
            f"A {dispute['kind']} dispute suggests no fix. Accept it, or see `lorelake correct --help` for an edit."
        )
    source_id, why = dispute["source_id"], {"reason": reason or dispute["message"]}
    return _add(
        store, source_id, lambda book: (one | why for one in fix_requests(book.draft, dispute, hints)), progress
    )


def remove(store: Store, correction_ids: Sequence[str], progress: Progress) -> tuple[list[Entry], list[str]]:
    """Remove these entries from the file, or its last one if no id is given. Returns them, and the lines they had."""
    read_existing(store)
    load_settings(store)  # a mistake there would keep the tables from following
    keep_own_files(store, progress)
    with editing(store) as file:
        entries = {entry.correction_id: entry for entry in file.entries}
        if not entries:
            raise InputError("The lake has no corrections to undo.")
        if unknown := [one for one in correction_ids if one not in entries]:
            raise InputError(f"There is no correction {unknown[0]!r}. `lorelake correct list` gives their ids.")
        gone = [entries[one] for one in dict.fromkeys(correction_ids)] or file.entries[-1:]
        lines = file.text.split("\n")
        file.text = without(file.text, gone)
    return gone, [line for entry in gone for number in entry.lines if (line := lines[number - 1]).strip()]


def _add(
    store: Store, source_id: str, requests: Callable[[CorrectedSource], Iterable[Request]], progress: Progress
) -> list[Entry]:
    with editing(store) as file:
        subject, count = CorrectedSource(Snapshot(store), source_id, file.entries), len(file.entries)
        for request in requests(subject):
            file.text = with_added(file.text, subject.propose(request))
    try:
        apply_corrections(store, progress)
    except LakeError as error:
        raise LakeError(f"The correction is saved in {CORRECTIONS_FILE}, but not yet applied. {error}") from error
    return file.entries[count:]


def _unsettled_dispute(store: Store, dispute_id: str, progress: Progress) -> tuple[Row, list[Row]]:
    """The dispute with this id, and all the disputes of its source."""
    apply_corrections(store, progress)
    disputes: list[Row] = Snapshot(store).read(DISPUTES).to_pylist()
    dispute = next((row for row in disputes if row["dispute_id"] == dispute_id), None)
    if dispute is None:
        raise InputError(f"There is no dispute {dispute_id!r}. `lorelake audit disputes` gives their ids.")
    if dispute["status"] in ("accepted", "corrected"):
        raise InputError(f"That dispute is {dispute['status']} already. See `lorelake correct list`.")
    return dispute, [row for row in disputes if row["source_id"] == dispute["source_id"]]
