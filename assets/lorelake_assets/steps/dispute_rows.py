"""Disputes as rows, for books and maps alike."""

from collections.abc import Iterable
from dataclasses import fields

from lorelake_assets.incremental.jobs import Job, Output, Row
from lorelake_core.corrections.accepting import accept_disputes
from lorelake_core.corrections.model import Corrections, Outcomes
from lorelake_core.dispute import Dispute
from lorelake_warehouse.tables.audit import CORRECTION_OUTCOMES, DISPUTES

_COLUMNS = (*(field.name for field in fields(Dispute)), "status")


def dispute_rows(job: Job, disputes: Iterable[Dispute]) -> list[Row]:
    by_id = {dispute.identify(job.source_id): dispute for dispute in disputes}
    return [
        {name: getattr(dispute, name) for name in _COLUMNS} | {"dispute_id": dispute_id, "fix": None, "other_fix": None}
        for dispute_id, dispute in by_id.items()
    ]


def disputes_output(rows: list[Row], as_read: list[Row], corrections: Corrections, outcomes: Outcomes) -> Output:
    """The rows with the user's acceptances marked, and what became of each correction."""
    outcomes |= accept_disputes(rows, as_read, corrections)
    faults = [{"correction_id": correction_id, "fault": fault} for correction_id, fault in outcomes.items()]
    return Output({DISPUTES: rows, CORRECTION_OUTCOMES: faults})
