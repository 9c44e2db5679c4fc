"""Books that fail alike, whose common cause is unlikely to lie in their pages."""

from collections import defaultdict
from collections.abc import Iterable

from lorelake_core.books.claude.journal import Event, Journal
from lorelake_core.books.claude.outcomes import BOOK_FAULTS

SEVERAL_BOOKS = 3


def failing_alike(failures: Iterable[Event]) -> list[Event]:
    """Return the calls with an ending that several books share; none if there is no such ending."""
    by_ending = defaultdict(list)
    for call in failures:
        by_ending[call.event].append(call)
    shared = (calls for calls in by_ending.values() if len({call.fingerprint for call in calls}) >= SEVERAL_BOOKS)
    return next(shared, [])


def excuse(journal: Journal, failures: Iterable[Event]) -> None:
    """Record that these calls' runs are not to be held against their books."""
    blamed = {(call.fingerprint, call.run_id): call for call in failures if call.event in BOOK_FAULTS}
    journal.record(*(call.about_its_book("excused", call.run_id, call.budget) for call in blamed.values()))
