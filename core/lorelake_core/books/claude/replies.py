"""Reads a message from the model: its answer or why it has none, and what it used."""

import json
from typing import Any

from anthropic.types import Message

from lorelake_core.books.claude.costs import MAX_CUT_OFFS, Attempt
from lorelake_core.books.claude.outcomes import Outcome, Usage
from lorelake_core.books.survey.providers import SchemaValidationError, validate_answer
from lorelake_core.books.survey.requests import ModelRequest

_MAX_DIGITS = 6  # the most digits in a page or level number
_GEOS_AT_LIST_PRICE = (None, "", "global", "not_available")


def read_usage(message: Message) -> Usage:
    usage = message.usage
    return Usage(usage.input_tokens, usage.output_tokens, usage.inference_geo not in _GEOS_AT_LIST_PRICE)


def read_message(message: Message, attempt: Attempt, *, has_images: bool, can_halve: bool) -> Outcome:
    usage = read_usage(message)
    text = "".join(block.text for block in message.content if block.type == "text")
    match message.stop_reason:
        case "end_turn":
            try:
                return Outcome("answered", answer=_parse_answer(text, attempt.request), usage=usage)
            except (ValueError, RecursionError, SchemaValidationError) as error:
                return Outcome("invalid", f"The answer was not valid: {error}.", usage=usage)
        case "model_context_window_exceeded":
            return Outcome("too_large", "The pages and the reply were more than the model holds.", usage=usage)
        case "max_tokens" if can_halve and text and not _is_mostly_thinking(message):
            return Outcome("too_large", "The answer was too long for one reply.", usage=usage)
        case "max_tokens" if attempt.cut_off_count < MAX_CUT_OFFS:
            return Outcome("cut_off", "The reply ran out of room.", usage=usage)
        case "max_tokens":
            return Outcome("rejected", "The reply ran out of room, even with more of it and low effort.", usage=usage)
        case "refusal":
            return Outcome("image_refused" if has_images else "rejected", "The model refused the pages.", usage=usage)
        case None:
            return Outcome("broken", "The reply stopped short.", usage=usage, is_usage_known=False)
        case reason:
            return Outcome("invalid", f"The model stopped with {reason}.", usage=usage)


def _is_mostly_thinking(message: Message) -> bool:
    details = message.usage.output_tokens_details
    return details is not None and 2 * details.thinking_tokens > message.usage.output_tokens


def _parse_answer(text: str, request: ModelRequest) -> dict[str, Any]:
    answer = json.loads(text, object_hook=_with_plain_kind, parse_int=_small_number, parse_float=_small_number)
    # Half a surrogate pair is valid JSON, but cannot be stored.
    mended: dict[str, Any] = json.loads(json.dumps(answer, ensure_ascii=False).encode(errors="replace"))
    validate_answer(request, mended)
    return mended


def _with_plain_kind(fields: dict[str, Any]) -> dict[str, Any]:
    """Lower-case an object's `kind`, since structured output may change the case of an enum's value."""
    return fields | {"kind": fields["kind"].lower()} if isinstance(fields.get("kind"), str) else fields


def _small_number(text: str) -> int:
    value = float(text)
    if not value.is_integer() or abs(value) >= 10**_MAX_DIGITS:
        raise ValueError(f"{text[:20]} is no page or level")
    return int(value)
