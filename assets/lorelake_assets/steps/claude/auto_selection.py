"""Which books `--reader auto` sends: those with an open dispute."""

from collections.abc import Collection

import polars as pl

from lorelake_assets.incremental.jobs import Job
from lorelake_assets.incremental.plan import Plan, is_among
from lorelake_assets.incremental.redoing import load_jobs
from lorelake_assets.incremental.step import Attachments
from lorelake_assets.steps.books.answer_rows import load_answers
from lorelake_assets.steps.books.document_rows import load_document
from lorelake_core.books.disputes.books import judge
from lorelake_core.workers.dispatch import Workers
from lorelake_io.frames import read_frame
from lorelake_warehouse.tables.audit import DISPUTES
from lorelake_warehouse.tables.books import DOCUMENT_TABLES, LAYOUT_ANSWERS, SURVEY_ANSWERS


def disputed_books(plan: Plan, workers: Workers, source_ids: Collection[str]) -> set[str]:
    """Of these books, those with an open dispute. One that the `disputes` step has yet to see is judged here."""
    disputes_step = plan.step_of(DISPUTES)
    judged = (
        plan.tasks(plan.step_of(SURVEY_ANSWERS))
        .filter(is_among(source_ids), ~pl.col("is_stale"))
        .join(plan.ledger(disputes_step), on="source_id", how="semi")
    )
    open_disputes = read_frame(plan.snapshot, DISPUTES, "source_id", "status").filter(status="open")
    # A book with corrections waits for its `disputes`, which know what the user has settled.
    unjudged = (
        plan.tasks(plan.step_of(LAYOUT_ANSWERS))
        .filter(is_among(source_ids), ~is_among(plan.attachments(disputes_step).digests), pl.col("status") != "failed")
        .join(judged, on="source_id", how="anti", maintain_order="left")
    )
    jobs = load_jobs(plan, unjudged, (*DOCUMENT_TABLES, LAYOUT_ANSWERS), Attachments())
    return {
        *judged.join(open_disputes, on="source_id", how="semi")["source_id"],
        *(job.source_id for job, is_disputed in workers.map(_has_open_dispute, jobs) if is_disputed is True),
    }


def _has_open_dispute(job: Job) -> bool:
    return bool(judge(load_document(job), load_answers(job, LAYOUT_ANSWERS)).open_messages)
