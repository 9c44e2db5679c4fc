"""Every dispute about one book."""

from collections.abc import Sequence
from typing import Any

from lorelake_core.disputes.doubts import layout_doubts
from lorelake_core.disputes.entries import entry_disputes
from lorelake_core.disputes.missing import missing_key_disputes
from lorelake_core.disputes.model import Dispute
from lorelake_core.disputes.placing import place_index
from lorelake_core.disputes.printed import PrintedBook
from lorelake_core.disputes.verdicts import census_verdicts
from lorelake_core.documents.model import Document
from lorelake_core.readers.answers import WindowAnswer
from lorelake_core.survey.index import SurveyIndex


def book_disputes(
    document: Document, index: SurveyIndex | None, census: dict[str, Any], answers: Sequence[WindowAnswer]
) -> list[Dispute]:
    """Check an index against the pages and against its census. `index` is None for a book with no keyed site.

    `answers` are those of the reader that made the index. Their censuses are judged window by window; the merged
    `census` stands in for them when there are none.
    """
    placed = place_index(PrintedBook(document), index)
    disputes = [*entry_disputes(placed), *missing_key_disputes(placed)]
    windows = [answer for answer in answers if answer.reading == "census"]
    for window in windows or [WindowAnswer("", "census", 1, len(document.pages), census)]:
        disputes.extend(census_verdicts(placed, index, window))
    if any(answer.reader == "layout" for answer in answers):
        disputes.extend(layout_doubts(placed, answers))
    return _without_repeats(disputes)


def _without_repeats(disputes: list[Dispute]) -> list[Dispute]:
    """Several checks can find one fault. The first to name a key has the most direct evidence, and speaks for all."""
    kept: dict[object, Dispute] = {}
    for dispute in disputes:
        area = (dispute.dungeon_id, dispute.level, dispute.key)
        kept.setdefault(area if dispute.key else dispute.identify(""), dispute)
    return sorted(kept.values(), key=lambda dispute: dispute.page or 0)
