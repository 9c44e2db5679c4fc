"""What every reader returns."""

from dataclasses import dataclass, field
from typing import Any

from lorelake_core.books.survey.windows import Reading


@dataclass(frozen=True, slots=True)
class WindowAnswer:
    """One reading of one window of pages. Every field is a column of `survey_answers`."""

    reader: str
    reading: Reading
    first_page: int
    last_page: int
    answer: dict[str, Any]  # valid against SURVEY_SCHEMA or CENSUS_SCHEMA
    evidence: dict[str, Any] = field(default_factory=dict)  # what only this reader knows, as plain JSON
    model: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0
