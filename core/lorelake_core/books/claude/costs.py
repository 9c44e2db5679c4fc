"""What a request is likely to cost, and the most that it can."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from lorelake_core.books.claude.options import ClaudeOptions, Effort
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
# A reply that is cut off gets more room for thinking. Cut off again, it also gets the lowest effort.
MAX_CUT_OFFS = 2
_MORE_ROOM_FACTOR = 4
_LAST_THINKING_TOKENS = 32_000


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


class Allowance(NamedTuple):
    effort: Effort
    max_tokens: int


class Attempt(NamedTuple):
    """A request, and how often a reply to it has been cut off."""

    request: ModelRequest
    cut_off_count: int = 0

    def allowance(self, options: ClaudeOptions) -> Allowance:
        part_count = sum(isinstance(part, TextPart) for part in self.request.parts)
        return _allowance(self.request.tag, part_count, options, self.cut_off_count)

    def most_usage(self, options: ClaudeOptions) -> Usage:
        """Return an upper bound on the bill: no token is shorter than a byte, and the higher price may apply."""
        tokens = _HIDDEN_TOKENS + _instruction_bytes(self.request)
        for part in self.request.parts:
            size = _most_image_tokens(part) if isinstance(part, ImagePart) else len(part.text.encode())
            tokens += _HIDDEN_TOKENS_PER_PART + size
        return Usage(tokens, self.allowance(options).max_tokens, is_us_only=True)


def estimate(
    pages: Sequence[PageSize],
    windows: Iterable[Window],
    options: ClaudeOptions,
    is_batch: bool,
    cut_off_count: Callable[[Window], int] = lambda window: 0,
) -> Estimate:
    return total(
        _estimate(pages[each.first_page - 1 : each.last_page], each.reading, options, is_batch, cut_off_count(each))
        for each in windows
    )


def total(estimates: Iterable[Estimate]) -> Estimate:
    return Estimate(*map(sum, zip(*estimates, strict=True)))


def _estimate(
    pages: Sequence[PageSize], reading: Reading, options: ClaudeOptions, is_batch: bool, cut_off_count: int
) -> Estimate:
    empty_request = build_window_request(Window(reading, 1, 1), [], 1)
    text_bytes = _instruction_bytes(empty_request) + sum(page.text_bytes + _MARKER_BYTES for page in pages)
    image_tokens = sum(_image_tokens(*picture_size(page.width_pt, page.height_pt)) for page in pages)
    usual = Usage(
        round(text_bytes / _USUAL_BYTES_PER_TOKEN) + image_tokens,
        _THINKING_TOKENS[options.effort] // 5 + _USUAL_TOKENS_PER_PAGE[reading] * len(pages),
    )
    hidden_tokens = 2 * (_HIDDEN_TOKENS + _HIDDEN_TOKENS_PER_PART * len(pages))  # with room for a window's preamble
    max_tokens = _allowance(reading, len(pages) + 1, options, cut_off_count).max_tokens
    most = Usage(text_bytes + image_tokens + hidden_tokens, max_tokens, is_us_only=True)
    return Estimate(usual.input_tokens, usual.output_tokens, usual.usd(options, is_batch), most.usd(options, is_batch))


def _allowance(reading: Reading, page_count: int, options: ClaudeOptions, cut_off_count: int) -> Allowance:
    """Return the effort and `max_tokens`. That grows with the pages, so a short book reserves little of the cap."""
    effort, tokens = options.effort, _THINKING_TOKENS[options.effort]
    if cut_off_count >= MAX_CUT_OFFS:
        effort, tokens = "low", max(tokens * _MORE_ROOM_FACTOR, _LAST_THINKING_TOKENS)
    elif cut_off_count:
        tokens *= _MORE_ROOM_FACTOR
    return Allowance(effort, min(tokens + _ALLOWED_TOKENS_PER_PAGE[reading] * page_count, _MODEL_OUTPUT_LIMIT))


def _instruction_bytes(request: ModelRequest) -> int:
    return len(request.system.encode()) + len(json.dumps(request.schema))


def _image_tokens(width_px: int, height_px: int) -> int:
    return min(math.ceil(width_px / _PATCH_PX) * math.ceil(height_px / _PATCH_PX), _MAX_IMAGE_TOKENS)


def _most_image_tokens(image: ImagePart) -> int:
    size = image.size_px()
    return _image_tokens(*size) if size else _MAX_IMAGE_TOKENS
