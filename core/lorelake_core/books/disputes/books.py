"""Runs every check on one book's index."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lorelake_core.books.disputes.census_verdicts import census_verdicts
from lorelake_core.books.disputes.entries import entry_disputes
from lorelake_core.books.disputes.layout_comparison import layout_comparison
from lorelake_core.books.disputes.layout_doubts import doubtful_sites, layout_doubts, upheld_if_ruled_out
from lorelake_core.books.disputes.map_against_key import Mismatch, map_disputes
from lorelake_core.books.disputes.missing_keys import missing_key_disputes
from lorelake_core.books.disputes.placing import PlacedIndex, PrintedBook, place_index
from lorelake_core.books.documents.model import Document
from lorelake_core.books.layout.explain import weighed_lists
from lorelake_core.books.survey.index import SurveyIndex
from lorelake_core.books.survey.merge import merge_census_answers, merge_survey_answers
from lorelake_core.books.survey.normalize import ExtractionError, normalize_survey
from lorelake_core.books.survey.windows import WindowAnswer
from lorelake_core.dispute import Dispute


@dataclass(frozen=True)
class JudgedBook:
    """One reader's answers about a book, merged and checked."""

    survey: dict[str, Any]  # merged, not yet normalized
    index: SurveyIndex | None  # None if the book keys no site
    disputes: list[Dispute]

    @property
    def open_messages(self) -> tuple[str, ...]:
        return tuple(dispute.message for dispute in self.disputes if dispute.status == "open")


def judge(
    document: Document, answers: Sequence[WindowAnswer], layout_answers: Sequence[WindowAnswer] = ()
) -> JudgedBook:
    """Merge one reader's answers, and check the index against its census, the pages and the layout reading."""
    survey, census, index = _merge(answers, len(document.pages))
    return JudgedBook(survey, index, book_disputes(document, index, census, answers, layout_answers))


def book_disputes(
    document: Document,
    index: SurveyIndex | None,
    census: dict[str, Any],
    answers: Sequence[WindowAnswer],
    layout_answers: Sequence[WindowAnswer] = (),
    map_mismatches: Sequence[Mismatch] = (),
) -> list[Dispute]:
    """Check an index against its pages, maps, census and layout reading. `index` is None if no site is keyed.

    `answers` are those of the reader that made the index. Their censuses are judged window by window; the merged
    `census` stands in for them when there are none. `layout_answers` matter only if another reader made the index.
    """
    book = PrintedBook(document)
    placed = place_index(book, index)
    disputes = _own_disputes(placed, census, answers)
    if layout_answers and not _is_layout(answers):
        _, layout_census, layout_index = _merge(layout_answers, len(document.pages))
        layout = place_index(book, layout_index)
        doubts = _own_disputes(layout, layout_census, layout_answers)
        disputes.extend(layout_comparison(placed, layout, doubts, weighed_lists(layout_answers)))
    doubtful = {dispute.dungeon_id for dispute in disputes if dispute.kind == "doubtful_site"}
    disputes.extend(one for one in map_disputes(placed, map_mismatches) if one.dungeon_id not in doubtful)
    return _without_repeats(disputes)


def _merge(
    answers: Sequence[WindowAnswer], page_count: int
) -> tuple[dict[str, Any], dict[str, Any], SurveyIndex | None]:
    """Join one reader's windows into its survey, its census and its index."""
    in_order = sorted(answers, key=lambda answer: answer.first_page)
    survey = merge_survey_answers([answer.answer for answer in in_order if answer.reading == "survey"])
    census = merge_census_answers([answer.answer for answer in in_order if answer.reading == "census"])
    try:
        return survey, census, normalize_survey(survey, page_count)
    except ExtractionError:
        return survey, census, None


def _own_disputes(placed: PlacedIndex, census: dict[str, Any], answers: Sequence[WindowAnswer]) -> list[Dispute]:
    """The disputes that need no other reader: against the pages and the reading's own census."""
    disputes = [*entry_disputes(placed), *missing_key_disputes(placed)]
    windows = [answer for answer in answers if answer.reading == "census"]
    for window in windows or [WindowAnswer("", "census", 1, len(placed.book.all_pages), census)]:
        disputes.extend(census_verdicts(placed, window))
    if _is_layout(answers):
        lists = weighed_lists(answers)
        disputes = [*(upheld_if_ruled_out(one, lists) for one in disputes), *layout_doubts(placed, answers)]
        # A doubtful site is looked at as a whole, so its one dispute stands for all its faults.
        doubtful = {dispute.dungeon_id: dispute for dispute in doubtful_sites(placed, answers)}
        return [*doubtful.values(), *(dispute for dispute in disputes if dispute.dungeon_id not in doubtful)]
    return disputes


def _is_layout(answers: Sequence[WindowAnswer]) -> bool:
    return any(answer.reader == "layout" for answer in answers)


def _without_repeats(disputes: list[Dispute]) -> list[Dispute]:
    """Keep one dispute for each fault, sorted by page.

    The first check to find a fault has the most direct evidence, so it wins, unless it is explained and a later one is
    open.
    """
    kept: dict[object, Dispute] = {}
    for dispute in disputes:
        fault = (dispute.dungeon_id, dispute.level, dispute.key) if dispute.key else dispute.identify("")
        if fault not in kept or (kept[fault].status, dispute.status) == ("explained", "open"):
            kept[fault] = dispute
    missing_sites = {dispute.page for dispute in kept.values() if _is_missing_site(dispute, "census")}
    return sorted(
        (one for one in kept.values() if not (_is_missing_site(one, "layout") and one.page in missing_sites)),
        key=lambda dispute: dispute.page or 0,
    )


def _is_missing_site(dispute: Dispute, checked_against: str) -> bool:
    return (dispute.kind, dispute.checked_against, dispute.status) == ("site_missing", checked_against, "open")
