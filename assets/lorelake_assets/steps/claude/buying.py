"""The only step that sends anything off this machine, and only when the user chose Claude."""

from collections.abc import Collection, Sequence

import polars as pl

from lorelake_assets.incremental.buckets import BUCKETS
from lorelake_assets.incremental.jobs import Job
from lorelake_assets.incremental.plan import Plan, is_among
from lorelake_assets.incremental.redoing import load_jobs
from lorelake_assets.incremental.run import Run
from lorelake_assets.incremental.step import Attachments
from lorelake_assets.library.files import stored_files
from lorelake_assets.library.scan import is_under
from lorelake_assets.steps.books.answer_rows import load_answers
from lorelake_assets.steps.books.document_rows import load_document
from lorelake_assets.steps.claude.books import load_books
from lorelake_assets.steps.claude.paid import fingerprints, open_journal
from lorelake_core.books.claude.journal import Event, Journal
from lorelake_core.books.claude.orders import Order, Terms, place_orders
from lorelake_core.books.claude.outcomes import AccountError, ServiceBusyError
from lorelake_core.books.claude.reader import agree_cap, buy
from lorelake_core.books.disputes.books import judge
from lorelake_core.errors import InputError
from lorelake_core.workers.dispatch import Workers
from lorelake_io.frames import read_frame
from lorelake_io.writer import Batches
from lorelake_warehouse.tables.audit import DISPUTES
from lorelake_warehouse.tables.books import CLAUDE_CALLS, DOCUMENT_TABLES, LAYOUT_ANSWERS, SURVEY_ANSWERS


def buy_answers(run: Run) -> Batches:
    """Collect finished batches, then send what the run asks for.

    It yields no rows: the journal commits each request before it is sent, and each answer the moment that it arrives.
    """
    plan = run.plan()
    # One purchase, under one cap, serves all the ranges of `--buckets`; and scans are sent once they have their text.
    if run.is_last_range and not (run.settings.text_first and plan.awaits_ocr):
        _buy(plan, run)
    yield from ()


def _buy(plan: Plan, run: Run) -> None:
    settings = run.settings
    journal = open_journal(plan.snapshot)
    if journal.in_batches():
        _collect_batches(journal, run)
    orders = [] if settings.reader == "layout" else _orders(plan, run, journal)
    if orders:
        try:
            cap_usd = agree_cap(orders, settings.max_usd, run.progress.confirm)
        except InputError as error:  # declined, or refused for want of a cap: the rest of the refresh goes on
            run.progress.notice(str(error))
            return
        source_ids = {fingerprint: source_id for source_id, fingerprint in fingerprints(plan.snapshot).items()}
        run.progress.start(CLAUDE_CALLS.name, "Asking Claude about", {"book": len(orders)})

        def advance(order: Order) -> None:
            run.progress.advance(CLAUDE_CALLS.name, source_ids[order.book.fingerprint], "book")

        for message in buy(orders, journal, cap_usd, advance):
            run.progress.notice(message)
    if waiting := {call.fingerprint for call in journal.in_batches()}:
        run.progress.notice(f"Books waiting in batches: {len(waiting)}. A later `lorelake run` collects them.")


def _collect_batches(journal: Journal, run: Run) -> None:
    """Collect batches whatever the reader, since they are paid for and asking after them sends no page."""
    from lorelake_core.books.claude.api import Api
    from lorelake_core.books.claude.batches import collect

    waiting_ids = {call.call_id for call in journal.in_batches()}
    try:
        collect(Api(run.settings.claude), journal)
    except (AccountError, ServiceBusyError) as error:
        if isinstance(error, AccountError) and run.settings.reader != "layout":
            raise
        run.progress.notice(f"Batches could not be collected. {error}")
    waiting_ids -= {call.call_id for call in journal.in_batches()}
    if ended := [call for call in journal.calls() if call.call_id in waiting_ids]:
        run.progress.notice(_collection_summary(ended))


def _collection_summary(ended: Sequence[Event]) -> str:
    errors = [call.error for call in ended if call.event != "answered"]
    cost_usd = sum(call.cost_usd for call in ended)
    summary = f"Answers collected from batches: {len(ended) - len(errors)}, for ${cost_usd:.2f}."
    if errors:
        summary += f" Requests that failed: {len(errors)}. {errors[0]} The next run with Claude tries again."
    return summary


def _orders(plan: Plan, run: Run, journal: Journal) -> list[Order]:
    settings = run.settings
    known, paths = fingerprints(plan.snapshot), settings.named_paths or settings.paths
    rounds = {
        file.source_id: journal.latest(known[file.source_id])
        for file in stored_files(plan.snapshot)
        if file.source_id in known and is_under(file.exact["path"], paths)
    }
    unpaid = [source_id for source_id, last in rounds.items() if settings.redo or not (last and last.is_complete)]
    # A book whose drive is away cannot be drawn, and that must not count as its failure.
    source_ids = {
        source_id
        for source_id, file in plan.files(unpaid).items()
        if source_id[0] in (settings.buckets or BUCKETS) and file.is_as_scanned()
    }
    if settings.reader == "auto":
        source_ids = disputed_books(plan, run.workers, source_ids)
    given_up_count = sum(last.is_given_up for source_id in source_ids if (last := rounds[source_id]))
    if given_up_count and not settings.redo:
        run.progress.notice(
            f"Books not sent because they keep failing: {given_up_count}. "
            "`lorelake audit cost` gives the causes, and `run BOOK --reader claude --redo` tries one again."
        )
    terms = Terms(
        options=settings.claude,
        window_pages=settings.window_pages,
        run_id=run.run_id,
        budget=run.budget,
        is_batch=settings.batch,
        redo_before=settings.loaded_at if settings.redo else None,
    )
    return place_orders(load_books(plan, run.workers, source_ids), journal, terms)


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
