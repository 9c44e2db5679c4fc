"""Readers' answers and merged indexes as rows, and back."""

import json
from dataclasses import dataclass, fields
from typing import Any

from lorelake_assets.incremental.jobs import Job
from lorelake_core.books.survey.index import SurveyIndex
from lorelake_core.books.survey.normalize import ExtractionError, normalize_survey
from lorelake_core.books.survey.windows import WindowAnswer
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.tables.books import MERGED_INDEXES, SURVEY_ANSWERS

_JSON_COLUMNS = ("answer", "evidence")
_READERS_BY_RANK = ("claude", "layout")  # a paid answer outranks the free one


@dataclass(frozen=True)
class Reading:
    """One reader's account of a whole book."""

    reader: str
    survey: dict[str, Any]
    census: dict[str, Any]
    answers: list[WindowAnswer]

    def index(self, page_count: int) -> SurveyIndex | None:
        """The normalized survey; None for a book with no keyed site."""
        try:
            return normalize_survey(self.survey, page_count)
        except ExtractionError:
            return None


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def answer_row(answer: WindowAnswer) -> dict[str, Any]:
    row = {field.name: getattr(answer, field.name) for field in fields(WindowAnswer)}
    return row | {name: to_json(row[name]) for name in _JSON_COLUMNS}


def load_answers(job: Job, table: Table = SURVEY_ANSWERS) -> list[WindowAnswer]:
    rows = (row | {name: json.loads(row[name]) for name in _JSON_COLUMNS} for row in job.rows(table))
    return [WindowAnswer(**{field.name: row[field.name] for field in fields(WindowAnswer)}) for row in rows]


def load_readings(job: Job) -> list[Reading]:
    """Each reader's reading of the book, with the one in force first."""
    answers = load_answers(job)
    return [
        Reading(
            reader=row["reader"],
            survey=json.loads(row["survey"]),
            census=json.loads(row["census"]),
            answers=[answer for answer in answers if answer.reader == row["reader"]],
        )
        for row in sorted(job.rows(MERGED_INDEXES), key=lambda row: _READERS_BY_RANK.index(row["reader"]))
    ]
