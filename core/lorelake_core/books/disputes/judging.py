"""One reader's answers about a book, merged and checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lorelake_core.books.disputes.books import book_disputes
from lorelake_core.books.disputes.merging import merge_reading
from lorelake_core.books.documents.model import Document
from lorelake_core.books.survey.answers import WindowAnswer
from lorelake_core.books.survey.index import SurveyIndex
from lorelake_core.dispute import Dispute


@dataclass(frozen=True)
class JudgedBook:
    survey: dict[str, Any]  # merged, not yet normalized
    index: SurveyIndex | None  # None if the book keys no site
    disputes: list[Dispute]

    @property
    def open_messages(self) -> tuple[str, ...]:
        return tuple(dispute.message for dispute in self.disputes if dispute.status == "open")


def judge(
    document: Document, answers: Sequence[WindowAnswer], layout_answers: Sequence[WindowAnswer] = ()
) -> JudgedBook:
    """Merges one reader's answers, and checks the index against its census, the pages and the layout reading."""
    merged = merge_reading(answers, len(document.pages))
    disputes = book_disputes(document, merged.index, merged.census, answers, layout_answers)
    return JudgedBook(merged.survey, merged.index, disputes)
