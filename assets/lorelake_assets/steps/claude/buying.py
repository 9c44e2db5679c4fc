"""The only step that sends anything off this machine, and only when the user chose Claude."""

from collections.abc import Sequence

from lorelake_assets.incremental.buckets import BUCKETS
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.run import Run
from lorelake_assets.library.files import stored_files
from lorelake_assets.library.scan import is_under
from lorelake_assets.steps.claude.auto_selection import disputed_books
from lorelake_assets.steps.claude.books import load_books
from lorelake_assets.steps.claude.paid import fingerprints, open_journal
from lorelake_core.books.claude.journal import Event, Journal
from lorelake_core.books.claude.orders import Order, Terms, place_orders
from lorelake_core.books.claude.outcomes import AccountError, ServiceBusyError
from lorelake_core.books.claude.reader import agree_cap, buy
from lorelake_core.errors import InputError
from lorelake_io.writer import Batches
from lorelake_warehouse.tables.books import CLAUDE_CALLS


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
