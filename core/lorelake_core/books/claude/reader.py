"""Buys the readings of some books under a cap."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from lorelake_core.books.claude.costs import PageSize, total
from lorelake_core.books.claude.journal import Journal, new_id
from lorelake_core.books.claude.options import ClaudeOptions
from lorelake_core.books.claude.orders import BookToSend, Order, Terms, place_orders, record_orders
from lorelake_core.books.claude.purchase import Purchase, Receipt
from lorelake_core.books.claude.streaming import buy_now
from lorelake_core.books.documents.model import Document
from lorelake_core.books.survey.asking import window_parts
from lorelake_core.books.survey.windows import WindowAnswer
from lorelake_core.errors import InputError, ProviderError

# Puts a question to the user. None means that nobody is there to ask.
Confirm = Callable[[str], bool | None]


def agree_cap(orders: Sequence[Order], max_usd: float | None, confirm: Confirm) -> float:
    """Return the spending cap: `max_usd`, or else the estimate's upper bound once the user has confirmed it."""
    expected = total(order.estimate for order in orders)
    if max_usd is not None:
        return max_usd
    cap_usd = round(expected.most_usd + 0.005, 2)
    books = orders[0].book.name if len(orders) == 1 else f"{len(orders):,} books"
    offer = f"Sending {books} to Claude should cost about ${expected.usd:.2f}, and at most ${cap_usd:.2f}."
    is_agreed = confirm(f"{offer} Go on?")
    if is_agreed is None:
        raise InputError(f"{offer} Nobody is here to confirm that: give --max-usd, or set `max_usd` in lorelake.toml.")
    if not is_agreed:
        raise InputError("Nothing was sent to Claude.")
    return cap_usd


def buy(orders: Sequence[Order], journal: Journal, cap_usd: float, on_done: Callable[[Order], None]) -> Receipt:
    """Buy the orders' answers under a cap. Raises `AccountError` if there is no key."""
    from lorelake_core.books.claude.api import Api
    from lorelake_core.books.claude.batches import submit

    terms = orders[0].terms
    api = Api(terms.options)
    orders = record_orders(orders, journal)
    purchase = Purchase(journal, terms, cap_usd, on_done)
    with api.client:
        (submit if terms.is_batch else buy_now)(api, purchase, orders)
    return purchase.close(orders)


def read_by_claude(
    path: Path, document: Document, options: ClaudeOptions, window_pages: int, max_usd: float | None, confirm: Confirm
) -> list[WindowAnswer]:
    """Have Claude read one book, with no lake to keep the answers. Raises `ProviderError` unless all arrive."""
    pages = [PageSize.of(page.text, page.width_pt, page.height_pt, page.is_unread) for page in document.pages]
    book = BookToSend(document.fingerprint, path.name, pages, partial(window_parts, path, document))
    journal = Journal()
    orders = place_orders(
        [book], journal, Terms(options=options, window_pages=window_pages, run_id=new_id(), budget="")
    )
    cap_usd = agree_cap(orders, max_usd, confirm)
    # Half a book would be money thrown away.
    if cap_usd < (most_usd := orders[0].estimate.most_usd):
        raise InputError(f"{path} could cost up to ${most_usd + 0.005:.2f}. Raise --max-usd, or use `lorelake run`.")
    buy(orders, journal, cap_usd, lambda order: None)
    if round := journal.in_force(book.fingerprint):
        return [call.window_answer(call.answer or {}) for call in round.answers]
    failures = sorted((call for call in journal.calls() if call.error), key=lambda call: call.happened_at)
    cause = failures[-1].error if failures else "A page is too large to send."
    raise ProviderError(f"Claude could not read {path}, after ${journal.spent_usd(''):.2f}. {cause}")
