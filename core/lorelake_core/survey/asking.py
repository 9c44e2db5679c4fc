"""A whole survey and census of one book by any `ModelProvider`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from lorelake_core.documents.model import Document
from lorelake_core.survey.census import census_disputes
from lorelake_core.survey.index import SurveyIndex
from lorelake_core.survey.merge import merge_census_answers, merge_survey_answers
from lorelake_core.survey.normalize import normalize_survey
from lorelake_core.survey.pictures import render_pages
from lorelake_core.survey.providers import ModelProvider, validate_answer
from lorelake_core.survey.requests import (
    ModelRequest,
    Part,
    build_chunked_census_request,
    build_chunked_survey_request,
    page_parts,
)
from lorelake_core.survey.windows import survey_windows

_RequestBuilder = Callable[[Sequence[Part], int, int, int], ModelRequest]


def survey_with_provider(path: Path, document: Document, provider: ModelProvider, window_pages: int) -> SurveyIndex:
    """The census is asked for last, so a book with no dungeon raises `ExtractionError` before it is paid for twice."""
    page_count = len(document.pages)
    windows = {window: window_parts(path, document, *window) for window in survey_windows(page_count, window_pages)}

    def ask(build_request: _RequestBuilder) -> list[dict[str, Any]]:
        answers = []
        for (first_page, last_page), parts in windows.items():
            request = build_request(parts, first_page, last_page, page_count)
            answers.append(provider.generate(request).answer)
            validate_answer(request, answers[-1])
        return answers

    index = normalize_survey(merge_survey_answers(ask(build_chunked_survey_request)), page_count)
    disputes = census_disputes(index, merge_census_answers(ask(build_chunked_census_request)))
    return index.model_copy(update={"census_disputes": tuple(map(str, disputes))})


def window_parts(path: Path, document: Document, first_page: int, last_page: int) -> list[Part]:
    """Each page's marker and text, followed by its picture."""
    pages = document.pages[first_page - 1 : last_page]
    pictures = render_pages(path, [page.page for page in pages])
    return [
        part
        for page, picture in zip(pages, pictures, strict=True)
        for part in page_parts(page.page, page.text, picture)
    ]
