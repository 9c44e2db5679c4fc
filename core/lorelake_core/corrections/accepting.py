"""Corrections that accept a dispute, of a book or of a map."""

from collections.abc import Iterable, Sequence
from typing import Any

from lorelake_core.corrections.model import Corrections, DisputeRef, Outcomes, StaleError

Row = dict[str, Any]  # of `disputes`

# Of a share of a map, which lossy saving changes a little.
MAX_SHARE_DRIFT = 0.05
_TIE_BREAKERS = ("dungeon_id", "level", "instance_id")


def dispute_ref(dispute: Row, others: Iterable[Row]) -> DisputeRef:
    """Without ids, which change with the reader, unless another of the source's disputes is just the same."""
    columns = {name: dispute[name] for name in DisputeRef.model_fields}
    ref = DisputeRef.model_validate(columns | dict.fromkeys(_TIE_BREAKERS))
    return DisputeRef(**columns) if sum(_fits(ref, other) for other in others) > 1 else ref


def accept_disputes(disputes: Sequence[Row], as_read: Sequence[Row], corrections: Corrections) -> Outcomes:
    """Marks the rows in place. An acceptance may date from before a correction that has since moved its dispute."""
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
    return all(value == dispute[name] or _is_same_share(value, dispute[name]) for name, value in written.items())


def _is_same_share(one: Any, other: Any) -> bool:
    try:
        low, high = sorted(float(share[:-1]) for share in (one, other) if str(share).endswith("%"))
    except ValueError:
        return False
    return high - low <= MAX_SHARE_DRIFT * high
