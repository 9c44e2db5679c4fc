"""The only step that sends anything off this machine, and only when the user chose Claude."""

from collections.abc import Sequence

from lorelake_assets.incremental.loop import BUCKETS
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.run import Run
from lorelake_assets.library.files import stored_files
from lorelake_assets.library.scan import is_under
from lorelake_assets.steps.books.pages import awaits_ocr
from lorelake_assets.steps.claude.auto_selection import doubted_books
from lorelake_assets.steps.claude.books import load_books
from lorelake_assets.steps.claude.paid import open_journal
from lorelake_core.books.claude.journal import Event, Journal
from lorelake_core.books.claude.orders import Order, Terms, place_orders
from lorelake_core.books.claude.outcomes import AccountError, ServiceBusyError
from lorelake_core.books.claude.reader import agree_cap, buy
from lorelake_core.errors import InputError
from lorelake_warehouse.tables.claude import CLAUDE_CALLS


def buy_answers(plan: Plan, run: Run) -> int:
    """Collects finished batches, then sends what the run asks for. Returns how many books it ordered."""
    settings = run.settings
    if not run.identity.is_last_range:
        return 0  # one purchase, under one cap, for all the ranges of `--buckets`
    if settings.text_first and awaits_ocr(plan.snapshot, settings):
        return 0  # the second run sends the scans with their text
    journal = open_journal(plan.snapshot)
    if journal.in_batches():
        _collect_batches(journal, run)
    orders = [] if settings.reader == "layout" else _orders(plan, run, journal)
    if orders:
        try:
            cap_usd = agree_cap(orders, settings.max_usd, run.progress.confirm)
        except InputError as error:  # declined, or refused for want of a cap: the rest of the refresh goes on
            run.progress.notice(str(error))
            return 0
        source_ids = {fingerprint: source_id for source_id, fingerprint in plan.fingerprints.items()}
        run.progress.start(CLAUDE_CALLS.name, len(orders))

        def advance(order: Order) -> None:
            run.progress.advance(CLAUDE_CALLS.name, source_ids[order.book.fingerprint])

        for message in buy(orders, journal, cap_usd, advance):
            run.progress.notice(message)
    if waiting := {call.fingerprint for call in journal.in_batches()}:
        run.progress.notice(f"Books waiting in batches: {len(waiting)}. A later `lorelake run` collects them.")
    return len(orders)


def _collect_batches(journal: Journal, run: Run) -> None:
    """Whatever the reader: these are paid for, and asking after them sends no page."""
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
    chosen = {
        file.source_id
        for file in stored_files(plan.snapshot)
        if file.source_id in plan.fingerprints and is_under(file.exact["path"], settings.named_paths or settings.paths)
    }
    rounds = {source_id: journal.latest(plan.fingerprints[source_id]) for source_id in chosen if source_id}
    source_ids = {source_id for source_id, last in rounds.items() if settings.redo or not (last and last.is_complete)}
    # A book whose drive is away cannot be drawn, and that must not count as its failure.
    source_ids = {
        one for one in source_ids if one[0] in (settings.buckets or BUCKETS) and plan.files[one].is_as_scanned()
    }
    if settings.reader == "auto":
        source_ids = doubted_books(plan, run, source_ids)
    given_up_count = sum(last.is_given_up for source_id in source_ids if (last := rounds[source_id]))
    if given_up_count and not settings.redo:
        run.progress.notice(
            f"Books not sent because they keep failing: {given_up_count}. "
            "`lorelake audit cost` gives the causes, and `run BOOK --reader claude --redo` tries one again."
        )
    terms = Terms(
        options=settings.claude,
        window_pages=settings.window_pages,
        run_id=run.identity.run_id,
        budget=run.identity.budget(has_own_cap=settings.has_own_cap or settings.max_usd is None),
        is_batch=settings.batch,
        redo_before=settings.loaded_at if settings.redo else None,
    )
    return place_orders(load_books(plan, run.workers, source_ids), journal, terms)
