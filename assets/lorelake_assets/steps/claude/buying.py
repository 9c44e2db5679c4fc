"""The only step that sends anything off this machine, and only when the user chose Claude."""

from collections.abc import Collection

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
from lorelake_assets.steps.claude.collecting import collect_batches
from lorelake_assets.steps.claude.paid import fingerprints, open_journal
from lorelake_core.books.claude.journal import Journal
from lorelake_core.books.claude.orders import Order, Terms, place_orders, want_again
from lorelake_core.books.claude.reader import agree_cap, buy
from lorelake_core.books.disputes.books import judge
from lorelake_core.errors import InputError, ProviderError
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
    if run.settings.retry and run.settings.reader != "layout":
        journal = open_journal(plan.snapshot)
        want_again(journal, set(_chosen_books(plan).values()), run.run_id, run.budget)
        plan = run.plan()
    # One purchase, under one cap, serves all the ranges of `--buckets`; and scans are sent once they have their text.
    if run.is_last_range and not (run.settings.text_first and plan.awaits_ocr):
        try:
            _buy(plan, run)
        except ProviderError as error:  # what was bought, and what is read offline, still reach the tables
            run.progress.fail_at_end(error)
    yield from ()


def _buy(plan: Plan, run: Run) -> None:
    journal = open_journal(plan.snapshot)
    unreachable_calls = collect_batches(journal, run)
    try:
        if run.settings.reader != "layout" and (orders := _orders(plan, run, journal, unreachable_calls)):
            _send(plan, run, journal, orders)
    finally:
        if waiting := {call.fingerprint for call in journal.in_batches() if call.call_id not in unreachable_calls}:
            run.progress.notice(f"Books waiting in batches: {len(waiting)}. A later `lorelake run` collects them.")


def _send(plan: Plan, run: Run, journal: Journal, orders: list[Order]) -> None:
    try:
        cap_usd = agree_cap(orders, run.settings.max_usd, run.progress.confirm)
    except InputError as error:  # declined, or refused for want of a cap: the rest of the refresh goes on
        run.progress.notice(str(error))
        return
    source_ids = {fingerprint: source_id for source_id, fingerprint in fingerprints(plan.snapshot).items()}
    run.progress.start(CLAUDE_CALLS.name, "Asking Claude about", {"book": len(orders)})

    def advance(order: Order) -> None:
        run.progress.advance(CLAUDE_CALLS.name, source_ids[order.book.fingerprint], "book")

    receipt = buy(orders, journal, cap_usd, advance)
    for message in receipt.messages:
        run.progress.notice(message)
    if receipt.error:
        raise receipt.error


def _chosen_books(plan: Plan) -> dict[str, str]:
    """Map the source id of each book under the run's paths, and in its buckets, to its fingerprint."""
    settings, known = plan.settings, fingerprints(plan.snapshot)
    return {
        file.source_id: known[file.source_id]
        for file in stored_files(plan.snapshot)
        if file.source_id in known
        and file.source_id[0] in (settings.buckets or BUCKETS)
        and is_under(file.exact["path"], settings.named_paths or settings.paths)
    }


def _orders(plan: Plan, run: Run, journal: Journal, unreachable_calls: Collection[str]) -> list[Order]:
    settings = run.settings
    rounds = {source_id: journal.latest(fingerprint) for source_id, fingerprint in _chosen_books(plan).items()}
    unpaid = [source_id for source_id, last in rounds.items() if settings.redo or not (last and last.is_complete)]
    # A book whose drive is away cannot be drawn, and that must not count as its failure.
    source_ids = {source_id for source_id, file in plan.files(unpaid).items() if file.is_as_scanned()}
    if settings.reader == "auto":
        source_ids = disputed_books(plan, run.workers, source_ids)
    given_up_count = sum(last.is_given_up for source_id in source_ids if (last := rounds[source_id]))
    if given_up_count and not settings.redo:
        run.progress.notice(
            f"Books not sent because they keep failing: {given_up_count}. "
            "`lorelake audit cost` gives the causes, and `run BOOK --reader claude --retry` tries one again."
        )
    terms = Terms(
        options=settings.claude,
        window_pages=settings.window_pages,
        run_id=run.run_id,
        budget=run.budget,
        is_batch=settings.batch,
        redo_before=settings.loaded_at if settings.redo else None,
        unreachable_calls=unreachable_calls,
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
