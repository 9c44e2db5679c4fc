"""Corrections that accept a dispute, of a book or of a map."""

from collections.abc import Iterable, Sequence
from typing import Any

from lorelake_core.corrections.model import Corrections, DisputeRef, Outcomes, StaleError
from lorelake_core.text.folding import fold_phrase

Row = dict[str, Any]  # a row of `disputes`

# How far a percentage in a dispute may move, relatively, and still match. Lossy saving changes it a little.
MAX_SHARE_DRIFT = 0.05
_TIE_BREAKERS = ("dungeon_id", "level", "instance_id")


def dispute_ref(dispute: Row, others: Iterable[Row]) -> DisputeRef:
    """Build a reference to a dispute. Ids change with the reader, so they are included only to break a tie."""
    columns = {name: dispute[name] for name in DisputeRef.model_fields}
    ref = DisputeRef.model_validate(columns | dict.fromkeys(_TIE_BREAKERS))
    return DisputeRef(**columns) if sum(_fits(ref, other) for other in others) > 1 else ref


def accept_disputes(disputes: Sequence[Row], as_read: Sequence[Row], corrections: Corrections) -> Outcomes:
    """Mark accepted disputes in place. `as_read` matches those that a later correction has since moved."""
    outcomes = Outcomes()
    earlier = {row["dispute_id"]: row for row in as_read}
    for correction_id, correction in corrections.items():
        if not (ref := correction.dispute):
            continue
        with outcomes.trying(correction_id):
            found = [row for row in disputes if _fits(ref, row)]
            found = found or [row for row in disputes if _fits(ref, earlier.get(row["dispute_id"], row))]
            if len(found) != 1:
                raise StaleError(f"{len(found)} disputes fit it." if found else "That dispute is no longer raised.")
            if found[0]["status"] != "corrected":
                found[0]["status"] = "accepted"
    return outcomes


def _fits(ref: DisputeRef, dispute: Row) -> bool:
    written = ref.model_dump(exclude_none=True)
    return all(_is_same(name, value, dispute[name]) for name, value in written.items())


def _is_same(column: str, written: Any, found: Any) -> bool:
    """Whether two values agree. A reading may differ in punctuation, as it does between versions of a reader."""
    if written == found or not column.endswith("reading") or found is None:
        return bool(written == found)
    return fold_phrase(written) == fold_phrase(found) or _is_same_share(written, found)


def _is_same_share(one: Any, other: Any) -> bool:
    try:
        low, high = sorted(float(share[:-1]) for share in (one, other) if str(share).endswith("%"))
    except ValueError:
        return False
    return high - low <= MAX_SHARE_DRIFT * high
