"""The page ranges that a book is read in, and the answer that a reader returns for each."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Reading = Literal["survey", "census"]

READINGS: tuple[Reading, ...] = ("survey", "census")
DEFAULT_WINDOW_PAGES = 50


def survey_windows(page_count: int, window_size: int = DEFAULT_WINDOW_PAGES) -> tuple[tuple[int, int], ...]:
    """The first and last page of each window: 1-based, inclusive, contiguous and never overlapping."""
    if window_size < 1:
        raise ValueError(f"A window holds at least one page, not {window_size}.")
    if page_count < 0:
        raise ValueError(f"A book cannot have {page_count} pages.")
    return tuple((first, min(first + window_size - 1, page_count)) for first in range(1, page_count + 1, window_size))


class Window(NamedTuple):
    """One reading of one range of pages."""

    reading: Reading
    first_page: int
    last_page: int

    @property
    def pages(self) -> range:
        return range(self.first_page, self.last_page + 1)

    def halves(self) -> tuple["Window", "Window"]:
        middle = (self.first_page + self.last_page) // 2
        return self._replace(last_page=middle), self._replace(first_page=middle + 1)

    def holds(self, other: "Window") -> bool:
        return self.reading == other.reading and other.first_page in self.pages and other.last_page in self.pages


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
