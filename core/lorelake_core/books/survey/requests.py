"""What is sent to a model, in terms that suit any provider."""

import hashlib
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lorelake_core.books.survey import prompts
from lorelake_core.books.survey.windows import Reading, Window


@dataclass(frozen=True, slots=True)
class TextPart:
    """A stretch of text in a request."""

    text: str


@dataclass(frozen=True, slots=True)
class ImagePart:
    """An encoded picture in a request."""

    data: bytes = field(repr=False)
    media_type: str = "image/jpeg"

    def size_px(self) -> tuple[int, int] | None:
        """Read the picture's size from its header; None if that cannot be read."""
        from PIL import Image

        try:
            return Image.open(io.BytesIO(self.data)).size
        except OSError:
            return None


Part = TextPart | ImagePart


@dataclass(frozen=True, slots=True)
class ModelRequest:
    """One question to a model, whose answer must be valid against `schema`."""

    tag: Reading
    system: str
    parts: tuple[Part, ...]
    schema: dict[str, Any]

    @property
    def image_count(self) -> int:
        return sum(isinstance(part, ImagePart) for part in self.parts)

    @property
    def has_images(self) -> bool:
        return self.image_count > 0

    @property
    def size_bytes(self) -> int:
        """The size of the request's parts as JSON, with pictures in base64."""
        return sum(
            len(json.dumps(part.text)) if isinstance(part, TextPart) else len(part.data) * 4 // 3 for part in self.parts
        )

    def without_images(self) -> "ModelRequest":
        return replace(self, parts=tuple(part for part in self.parts if isinstance(part, TextPart)))

    def fingerprint(self) -> str:
        """A SHA-256 digest of everything in the request, the same on every machine."""
        parts = [
            ["text", part.text]
            if isinstance(part, TextPart)
            else [part.media_type, hashlib.sha256(part.data).hexdigest()]
            for part in self.parts
        ]
        content = json.dumps([self.tag, self.system, parts, self.schema], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()


def page_parts(page: int, text: str, image: ImagePart | None = None) -> list[Part]:
    """One page of a request: its marker and text, then its picture."""
    marked = TextPart(f"[page {page}]\n{text}")
    return [marked, image] if image else [marked]


def build_survey_request(parts: Sequence[Part]) -> ModelRequest:
    """The survey request for a whole book."""
    return ModelRequest("survey", prompts.SURVEY_SYSTEM, tuple(parts), prompts.SURVEY_SCHEMA)


def build_census_request(parts: Sequence[Part]) -> ModelRequest:
    """The census request for a whole book."""
    return ModelRequest("census", prompts.CENSUS_SYSTEM, tuple(parts), prompts.CENSUS_SCHEMA)


def build_chunked_survey_request(
    parts: Sequence[Part], first_page: int, last_page: int, page_count: int
) -> ModelRequest:
    """The survey request for one window. Unless that is the whole book, it opens by saying which pages it carries."""
    return build_window_request(Window("survey", first_page, last_page), parts, page_count)


def build_chunked_census_request(
    parts: Sequence[Part], first_page: int, last_page: int, page_count: int
) -> ModelRequest:
    """The census request for one window. Unless that is the whole book, it opens by saying which pages it carries."""
    return build_window_request(Window("census", first_page, last_page), parts, page_count)


def build_window_request(window: Window, parts: Sequence[Part], page_count: int) -> ModelRequest:
    reading, first_page, last_page = window
    if not 1 <= first_page <= last_page <= page_count:
        raise ValueError(f"Pages {first_page} to {last_page} are not a window of a book of {page_count} pages.")
    if (first_page, last_page) != (1, page_count):
        preamble = prompts.WINDOW_PREAMBLE.format(first_page=first_page, last_page=last_page, page_count=page_count)
        parts = [TextPart(preamble), *parts]
    return build_survey_request(parts) if reading == "survey" else build_census_request(parts)
