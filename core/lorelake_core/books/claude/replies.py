"""Reads what the API sent back, in a stream or in a batch."""

import json
import re
from contextlib import suppress
from typing import Any

import anthropic
from anthropic.types import Message

from lorelake_core.books.claude.costs import Usage
from lorelake_core.books.claude.outcomes import Ending, Outcome
from lorelake_core.books.survey.providers import SchemaValidationError, validate_answer
from lorelake_core.books.survey.requests import ModelRequest

_MAX_DIGITS = 6  # the most digits in a page or level number
_TOO_LARGE = re.compile(r"too (long|large|many|much)|context (window|limit)", re.IGNORECASE)
_ACCOUNT_REMEDIES = {
    401: "Set ANTHROPIC_API_KEY to a valid key.",
    402: "Add credit to the account.",
    403: "Use a key that may call this model.",
    404: "Check `model` under [claude] in lorelake.toml, and ANTHROPIC_BASE_URL if it is set.",
}
# A batch's results name an error's type, and have no status.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "timeout_error": 504,
    "overloaded_error": 529,
}


def read_message(message: Message, request: ModelRequest, has_images: bool) -> Outcome:
    usage = Usage(message.usage.input_tokens, message.usage.output_tokens)
    match message.stop_reason:
        case "end_turn":
            text = "".join(block.text for block in message.content if block.type == "text")
            try:
                return Outcome("answered", answer=_parse_answer(text, request), usage=usage)
            except (ValueError, RecursionError, SchemaValidationError) as error:
                return Outcome("invalid", f"The answer was not valid: {error}", usage=usage)
        case "max_tokens" | "model_context_window_exceeded":
            return Outcome("too_large", "The reply was cut off.", usage=usage)
        case "refusal":
            return Outcome("image_refused" if has_images else "rejected", "The model refused the pages.", usage=usage)
        case None:
            return Outcome("broken", "The reply stopped short.", usage=usage, is_usage_known=False)
        case reason:
            return Outcome("invalid", f"The model stopped with {reason}.", usage=usage)


def read_status_error(error: anthropic.APIStatusError, has_images: bool) -> Outcome:
    """Classify an HTTP error that came before any reply began, and so is not billed."""
    ending, cause = _classify(error.status_code, error.api_message or "", error.error_code or "", has_images)
    retry_after = None
    with suppress(KeyError, ValueError):
        retry_after = max(0.0, float(error.response.headers["retry-after"]))
    return Outcome(ending, cause, retry_after_seconds=retry_after)


def read_batch_error(error_type: str, message: str, has_images: bool) -> Outcome:
    return Outcome(*_classify(_STATUS_OF_TYPE.get(error_type, 500), message, "", has_images))


def _classify(status: int, message: str, code: str, has_images: bool) -> tuple[Ending, str]:
    cause = f"The API answered {status}: {message.rstrip('.')}." if message else f"The API answered {status}."
    if status in _ACCOUNT_REMEDIES:
        return "account", f"{cause} {_ACCOUNT_REMEDIES[status]}"
    if code.endswith("spend_limit_reached") or re.search("credit balance|spend(ing)? (limit|cap)", message):
        return "account", f"{cause} Raise the account's spending limit, or add credit."
    if status in (408, 409, 429) or status > 501:
        return "busy", cause
    if status >= 500:
        return "broken", cause
    if status == 413 or _TOO_LARGE.search(message):
        return "too_large", cause
    # The wording of a refused picture is not promised, and a second refusal costs nothing.
    return ("image_refused" if has_images else "rejected"), cause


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
