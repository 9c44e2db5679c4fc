"""What a request is likely to cost, and the most that it can."""

import json
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lorelake_core.books.claude.options import ClaudeOptions
from lorelake_core.books.claude.outcomes import Usage
from lorelake_core.books.survey.pictures import picture_size
from lorelake_core.books.survey.requests import ImagePart, ModelRequest, TextPart, build_window_request
from lorelake_core.books.survey.windows import Reading, Window

_PATCH_PX = 28
_MAX_IMAGE_TOKENS = 4784  # the API scales a larger picture down to this
_USUAL_BYTES_PER_TOKEN = 3.5
_UNREAD_PAGE_BYTES = 3000
_MARKER_BYTES = len("[page 1000]\n")
# What the API wraps round the request and round each block. It publishes neither, so these are generous.
_HIDDEN_TOKENS, _HIDDEN_TOKENS_PER_PART = 2000, 20

# Thinking counts as output. A reply is allowed this much of it, and is expected to use a fifth.
_THINKING_TOKENS = {"low": 4000, "medium": 8000, "high": 16_000, "xhigh": 32_000, "max": 64_000}
_ALLOWED_TOKENS_PER_PAGE = {"survey": 600, "census": 100}
_USUAL_TOKENS_PER_PAGE = {"survey": 90, "census": 10}
_MODEL_OUTPUT_LIMIT = 128_000


class PageSize(NamedTuple):
    text_bytes: int
    width_pt: float
    height_pt: float

    @staticmethod
    def of(text: str, width_pt: float, height_pt: float, is_unread: bool) -> "PageSize":
        return PageSize(_UNREAD_PAGE_BYTES if is_unread else len(text.encode()), width_pt, height_pt)


class Estimate(NamedTuple):
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float = 0.0
    most_usd: float = 0.0  # the upper bound, if no request has to be sent twice


def output_limit(request: ModelRequest, options: ClaudeOptions) -> int:
    """Return the request's `max_tokens`. It grows with the pages, so a short book reserves little of the cap."""
    return _output_limit(request.tag, sum(isinstance(part, TextPart) for part in request.parts), options)


def most_usage(request: ModelRequest, options: ClaudeOptions) -> Usage:
    """Return an upper bound on a request's tokens, given that no token is shorter than a byte."""
    tokens = sum(
        _HIDDEN_TOKENS_PER_PART + (_most_image_tokens(part) if isinstance(part, ImagePart) else len(part.text.encode()))
        for part in request.parts
    )
    return Usage(_HIDDEN_TOKENS + _instruction_bytes(request) + tokens, output_limit(request, options))


def estimate(pages: Sequence[PageSize], windows: Iterable[Window], options: ClaudeOptions, is_batch: bool) -> Estimate:
    return total(
        _estimate(pages[window.first_page - 1 : window.last_page], window.reading, options, is_batch)
        for window in windows
    )


def total(estimates: Iterable[Estimate]) -> Estimate:
    return Estimate(*map(sum, zip(*estimates, strict=True)))


def _estimate(pages: Sequence[PageSize], reading: Reading, options: ClaudeOptions, is_batch: bool) -> Estimate:
    empty_request = build_window_request(Window(reading, 1, 1), [], 1)
    text_bytes = _instruction_bytes(empty_request) + sum(page.text_bytes + _MARKER_BYTES for page in pages)
    image_tokens = sum(_image_tokens(*picture_size(page.width_pt, page.height_pt)) for page in pages)
    usual = Usage(
        round(text_bytes / _USUAL_BYTES_PER_TOKEN) + image_tokens,
        _THINKING_TOKENS[options.effort] // 5 + _USUAL_TOKENS_PER_PAGE[reading] * len(pages),
    )
    hidden_tokens = 2 * (_HIDDEN_TOKENS + _HIDDEN_TOKENS_PER_PART * len(pages))  # with room for a window's preamble
    most = Usage(text_bytes + image_tokens + hidden_tokens, _output_limit(reading, len(pages) + 1, options))
    return Estimate(*usual, usual.usd(options, is_batch), most.usd(options, is_batch))


def _output_limit(reading: Reading, page_count: int, options: ClaudeOptions) -> int:
    return min(_THINKING_TOKENS[options.effort] + _ALLOWED_TOKENS_PER_PAGE[reading] * page_count, _MODEL_OUTPUT_LIMIT)


def _instruction_bytes(request: ModelRequest) -> int:
    return len(request.system.encode()) + len(json.dumps(request.schema))


def _image_tokens(width_px: int, height_px: int) -> int:
    return min(math.ceil(width_px / _PATCH_PX) * math.ceil(height_px / _PATCH_PX), _MAX_IMAGE_TOKENS)


def _most_image_tokens(image: ImagePart) -> int:
    size = image.size_px()
    return _image_tokens(*size) if size else _MAX_IMAGE_TOKENS
