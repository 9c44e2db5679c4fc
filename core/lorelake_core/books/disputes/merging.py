"""One reader's windows as one reading of the book."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lorelake_core.books.survey.answers import WindowAnswer
from lorelake_core.books.survey.index import SurveyIndex
from lorelake_core.books.survey.merge import merge_census_answers, merge_survey_answers
from lorelake_core.books.survey.normalize import ExtractionError, normalize_survey


@dataclass(frozen=True, slots=True)
class Merged:
    survey: dict[str, Any]
    census: dict[str, Any]
    index: SurveyIndex | None  # None if the book keys no site


def merge_reading(answers: Sequence[WindowAnswer], page_count: int) -> Merged:
    in_order = sorted(answers, key=lambda answer: answer.first_page)
    survey = merge_survey_answers([answer.answer for answer in in_order if answer.reading == "survey"])
    census = merge_census_answers([answer.answer for answer in in_order if answer.reading == "census"])
    try:
        return Merged(survey, census, normalize_survey(survey, page_count))
    except ExtractionError:
        return Merged(survey, census, None)
