"""A whole survey and census of one book by any `ModelProvider`."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from lorelake_core.books.documents.model import Document
from lorelake_core.books.survey.census import census_disputes
from lorelake_core.books.survey.index import SurveyIndex
from lorelake_core.books.survey.merge import merge_census_answers, merge_survey_answers
from lorelake_core.books.survey.normalize import normalize_survey
from lorelake_core.books.survey.pictures import render_pages
from lorelake_core.books.survey.providers import ModelProvider, RequestTooLargeError, validate_answer
from lorelake_core.books.survey.requests import ImagePart, Part, build_window_request, page_parts
from lorelake_core.books.survey.windows import Reading, Window, survey_windows


def survey_with_provider(path: Path, document: Document, provider: ModelProvider, window_pages: int) -> SurveyIndex:
    """Survey a book with a model. The census goes last, so a book with no dungeon fails before it is paid for."""
    page_count = len(document.pages)
    parts = cache(partial(window_parts, path, document))

    def ask(window: Window) -> Iterator[dict[str, Any]]:
        request = build_window_request(window, parts(window.first_page, window.last_page), page_count)
        try:
            answer = provider.generate(request).answer
        except RequestTooLargeError:
            if len(window.pages) == 1:
                raise
            yield from (answer for half in window.halves() for answer in ask(half))
        else:
            validate_answer(request, answer)
            yield answer

    def answers(reading: Reading) -> list[dict[str, Any]]:
        return [answer for pages in survey_windows(page_count, window_pages) for answer in ask(Window(reading, *pages))]

    index = normalize_survey(merge_survey_answers(answers("survey")), page_count)
    disputes = census_disputes(index, merge_census_answers(answers("census")))
    return index.model_copy(update={"census_disputes": tuple(map(str, disputes))})


def window_parts(path: Path, document: Document, first_page: int, last_page: int) -> list[Part]:
    texts = [page.text for page in document.pages[first_page - 1 : last_page]]
    return interleave(first_page, texts, render_pages(path, range(first_page, last_page + 1)))


def interleave(first_page: int, texts: Sequence[str], pictures: Sequence[ImagePart]) -> list[Part]:
    """Return the request parts for some pages: each page's marker and text, followed by its picture."""
    pages = enumerate(zip(texts, pictures, strict=True), start=first_page)
    return [part for page, (text, picture) in pages for part in page_parts(page, text, picture)]
