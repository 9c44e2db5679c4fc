"""One reader's answers about a book, merged and checked."""

from dataclasses import dataclass
from typing import Any

from lorelake_core.disputes.books import book_disputes
from lorelake_core.disputes.model import Dispute
from lorelake_core.documents.model import Document
from lorelake_core.readers.answers import WindowAnswer
from lorelake_core.survey.index import SurveyIndex
from lorelake_core.survey.merge import merge_census_answers, merge_survey_answers
from lorelake_core.survey.normalize import ExtractionError, normalize_survey


@dataclass(frozen=True)
class JudgedBook:
    survey: dict[str, Any]  # merged, not yet normalized
    index: SurveyIndex | None  # None if the book keys no site
    disputes: list[Dispute]

    @property
    def open_messages(self) -> tuple[str, ...]:
        return tuple(dispute.message for dispute in self.disputes if dispute.status == "open")


def judge(document: Document, answers: list[WindowAnswer]) -> JudgedBook:
    """Merges one reader's answers, and checks the index against its census and the pages."""
    survey = merge_survey_answers([answer.answer for answer in answers if answer.reading == "survey"])
    census = merge_census_answers([answer.answer for answer in answers if answer.reading == "census"])
    try:
        index = normalize_survey(survey, len(document.pages))
    except ExtractionError:
        index = None
    return JudgedBook(survey, index, book_disputes(document, index, census, answers))
