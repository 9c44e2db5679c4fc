"""Every dispute about one book."""

from collections.abc import Sequence
from typing import Any

from lorelake_core.books.disputes.comparison import layout_comparison
from lorelake_core.books.disputes.doubts import layout_doubts
from lorelake_core.books.disputes.entries import entry_disputes
from lorelake_core.books.disputes.merging import merge_reading
from lorelake_core.books.disputes.missing import missing_key_disputes
from lorelake_core.books.disputes.placing import PlacedIndex, place_index
from lorelake_core.books.disputes.printed import PrintedBook
from lorelake_core.books.disputes.verdicts import census_verdicts
from lorelake_core.books.documents.model import Document
from lorelake_core.books.layout.explain import weighed_lists
from lorelake_core.books.survey.answers import WindowAnswer
from lorelake_core.books.survey.index import SurveyIndex
from lorelake_core.dispute import Dispute


def book_disputes(
    document: Document,
    index: SurveyIndex | None,
    census: dict[str, Any],
    answers: Sequence[WindowAnswer],
    layout_answers: Sequence[WindowAnswer] = (),
) -> list[Dispute]:
    """Check an index against the pages, its census and the layout reading. `index` is None if no site is keyed.

    `answers` are those of the reader that made the index. Their censuses are judged window by window; the merged
    `census` stands in for them when there are none. `layout_answers` matter only if another reader made the index.
    """
    book = PrintedBook(document)
    placed = place_index(book, index)
    disputes = _own_disputes(placed, index, census, answers)
    if layout_answers and not _is_layout(answers):
        other = merge_reading(layout_answers, len(document.pages))
        layout = place_index(book, other.index)
        doubts = _own_disputes(layout, other.index, other.census, layout_answers)
        town_name = index.town.name if index else ""
        disputes.extend(layout_comparison(placed, town_name, layout, doubts, weighed_lists(layout_answers)))
    return _without_repeats(disputes)


def _own_disputes(
    placed: PlacedIndex, index: SurveyIndex | None, census: dict[str, Any], answers: Sequence[WindowAnswer]
) -> list[Dispute]:
    disputes = [*entry_disputes(placed), *missing_key_disputes(placed)]
    windows = [answer for answer in answers if answer.reading == "census"]
    for window in windows or [WindowAnswer("", "census", 1, len(placed.book.all_pages), census)]:
        disputes.extend(census_verdicts(placed, index.town.name if index else "", window))
    if _is_layout(answers):
        disputes.extend(layout_doubts(placed, answers))
    return disputes


def _is_layout(answers: Sequence[WindowAnswer]) -> bool:
    return any(answer.reader == "layout" for answer in answers)


def _without_repeats(disputes: list[Dispute]) -> list[Dispute]:
    """Several checks can find one fault. The first to name it has the most direct evidence, and speaks for all.

    But a difference that was explained never hides one that is open.
    """
    kept: dict[object, Dispute] = {}
    for dispute in disputes:
        fault = _fault(dispute)
        if fault not in kept or (kept[fault].status, dispute.status) == ("explained", "open"):
            kept[fault] = dispute
    missing_sites = {dispute.page for dispute in kept.values() if _is_missing_site(dispute, "census")}
    return sorted(
        (one for one in kept.values() if not (_is_missing_site(one, "layout") and one.page in missing_sites)),
        key=lambda dispute: dispute.page or 0,
    )


def _fault(dispute: Dispute) -> object:
    return (dispute.dungeon_id, dispute.level, dispute.key) if dispute.key else dispute.identify("")


def _is_missing_site(dispute: Dispute, checked_against: str) -> bool:
    return (dispute.kind, dispute.checked_against, dispute.status) == ("site_missing", checked_against, "open")
