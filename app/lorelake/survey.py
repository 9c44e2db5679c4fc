"""Index one adventure, with no lake, and the rules that every reader's answers go through."""

from os import PathLike
from pathlib import Path

from lorelake._book import file_name, open_book
from lorelake_core.books.claude.provider import ClaudeProvider
from lorelake_core.books.disputes.books import judge
from lorelake_core.books.layout.reader import read_layout
from lorelake_core.books.lore.naming import final_title, titled
from lorelake_core.books.survey.asking import survey_with_provider
from lorelake_core.books.survey.census import CensusDispute, census_disputes
from lorelake_core.books.survey.index import SurveyIndex, filter_index_to_pages
from lorelake_core.books.survey.merge import merge_census_answers, merge_survey_answers
from lorelake_core.books.survey.normalize import ExtractionError, normalize_survey
from lorelake_core.books.survey.prompts import CENSUS_SCHEMA, CENSUS_SYSTEM, SURVEY_SCHEMA, SURVEY_SYSTEM
from lorelake_core.books.survey.providers import (
    ModelProvider,
    ModelResponse,
    RecordingProvider,
    RequestTooLargeError,
    SchemaValidationError,
)
from lorelake_core.books.survey.requests import (
    ImagePart,
    ModelRequest,
    TextPart,
    build_census_request,
    build_chunked_census_request,
    build_chunked_survey_request,
    build_survey_request,
)
from lorelake_core.books.survey.slugs import canonical_slug
from lorelake_core.books.survey.windows import DEFAULT_WINDOW_PAGES, survey_windows
from lorelake_core.errors import ProviderError

__all__ = [
    "CENSUS_SCHEMA",
    "CENSUS_SYSTEM",
    "SURVEY_SCHEMA",
    "SURVEY_SYSTEM",
    "CensusDispute",
    "ClaudeProvider",
    "ExtractionError",
    "ImagePart",
    "ModelProvider",
    "ModelRequest",
    "ModelResponse",
    "ProviderError",
    "RecordingProvider",
    "RequestTooLargeError",
    "SchemaValidationError",
    "SurveyIndex",
    "TextPart",
    "build_census_request",
    "build_chunked_census_request",
    "build_chunked_survey_request",
    "build_survey_request",
    "canonical_slug",
    "census_disputes",
    "filter_index_to_pages",
    "merge_census_answers",
    "merge_survey_answers",
    "normalize_survey",
    "survey",
    "survey_windows",
]


def survey(
    pdf: str | PathLike[str], provider: ModelProvider | None = None, *, window_pages: int = DEFAULT_WINDOW_PAGES
) -> SurveyIndex:
    """The index of one adventure: its dungeons, levels and keyed areas.

    With no provider the book is read offline, from its layout, and the index's `census_disputes` are the messages of
    the disputes that its pages leave open. A provider is sent every page's text and picture, once for the survey and
    once for the census, and `census_disputes` are then all the differences between the two.

    Raises `ExtractionError` if the book keys no site, and `InputError` if the file cannot be read. A provider may also
    raise `ProviderError` or `SchemaValidationError`.
    """
    path = Path(pdf)
    document = open_book(path)
    if provider is not None:
        return survey_with_provider(path, document, provider, window_pages)
    judged = judge(document, read_layout(document, window_pages))
    index = judged.index or normalize_survey(judged.survey, len(document.pages))  # raises for a book with no site
    index = titled(index, final_title(document, file_name(path), "layout", index.title))
    return index.model_copy(update={"census_disputes": judged.open_messages})
