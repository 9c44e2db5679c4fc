"""Collects a lake's batches, and tells the user what came of them."""

from collections.abc import Sequence

from lorelake_assets.incremental.run import Run
from lorelake_core.books.claude.journal import Event, Journal
from lorelake_core.books.claude.outcomes import AccountError
from lorelake_core.errors import ProviderError


def collect_batches(journal: Journal, run: Run) -> set[str]:
    """Collect batches whatever the reader, since they are paid for and asking after them sends no page.

    Returns the ids of the calls that this key cannot reach. Raises `ProviderError` if a run with Claude should stop.
    """
    if not journal.in_batches():
        return set()
    from lorelake_core.books.claude.api import Api
    from lorelake_core.books.claude.collecting import collect

    is_buying = run.settings.reader != "layout"
    try:
        api = Api(run.settings.claude)
        with api.client:
            harvest = collect(api, journal)
    except AccountError as error:
        if is_buying:
            raise
        run.progress.notice(f"Batches could not be collected. {error}")
        return set()
    if harvest.ended:
        run.progress.notice(_summary(harvest.ended))
    if harvest.errors:
        run.progress.notice(f"Batches that could not be collected: {len(harvest.errors)}. {harvest.errors[0]}")
    if missed := [call for call in harvest.unreachable if journal.latest(call.fingerprint) is journal.round_of(call)]:
        run.progress.notice(_unreachable_notice(missed))
    if harvest.alike and is_buying:
        raise ProviderError(
            f"Several books failed alike in their batch, so nothing more was sent. {harvest.alike[0].error} "
            "The next run with Claude tries again."
        )
    return {call.call_id for call in harvest.unreachable}


def _summary(ended: Sequence[Event]) -> str:
    errors = [call.error for call in ended if call.event != "answered"]
    cost_usd = sum(call.cost_usd for call in ended)
    summary = f"Answers collected from batches: {len(ended) - len(errors)}, for ${cost_usd:.2f}."
    if errors:
        summary += f" Requests that failed: {len(errors)}. {errors[0]} The next run with Claude tries again."
    return summary


def _unreachable_notice(calls: Sequence[Event]) -> str:
    workspace = calls[0].workspace_id or "that made them"
    return (
        f"Books in batches that this key cannot see: {len({call.fingerprint for call in calls})}, "
        f"such as {calls[0].book}. Run with a key of the workspace {workspace}, within 29 days of sending them. "
        "If there is none, `run BOOK --reader claude --redo` buys one again."
    )
