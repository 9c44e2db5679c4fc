"""Makes one attempt at a request through the Anthropic SDK, and classifies the reply or the error."""

import base64
import json
import re
from contextlib import suppress
from typing import Any

import anthropic
import httpx2
from anthropic.types import ImageBlockParam, Message, TextBlockParam
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

from lorelake_core.books.claude.costs import output_limit
from lorelake_core.books.claude.key import find_key
from lorelake_core.books.claude.options import ClaudeOptions
from lorelake_core.books.claude.outcomes import Ending, Outcome, Usage
from lorelake_core.books.survey.providers import SchemaValidationError, validate_answer
from lorelake_core.books.survey.requests import ImagePart, ModelRequest, Part

# The timeout applies between two events of a stream, not to the whole reply.
_TIMEOUT = httpx2.Timeout(300, connect=15)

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


class Api:
    def __init__(self, options: ClaudeOptions) -> None:
        self.options = options
        self._key = key = find_key()
        api_key, token = (key.secret, None) if key.is_api_key else (None, key.secret)
        # The SDK's own retries are off, because the spending cap would not count them.
        self.client = anthropic.Anthropic(api_key=api_key, auth_token=token, max_retries=0, timeout=_TIMEOUT)

    def parameters(self, request: ModelRequest) -> MessageCreateParamsNonStreaming:
        return {
            "model": self.options.model,
            "max_tokens": output_limit(request, self.options),
            "system": request.system,
            "messages": [{"role": "user", "content": [_block(part) for part in request.parts]}],
            "output_config": {
                "effort": self.options.effort,
                "format": {"type": "json_schema", "schema": request.schema},
            },
        }

    def send(self, request: ModelRequest) -> Outcome:
        usage, has_begun = Usage(), False
        try:
            with self.client.messages.stream(**self.parameters(request)) as stream:  # type: ignore[misc]
                has_begun = True
                for event in stream:
                    if event.type == "message_start":
                        usage = Usage(event.message.usage.input_tokens)
                return read_message(stream.get_final_message(), request, request.has_images)
        except Exception as error:
            if not has_begun and isinstance(error, anthropic.APIError):
                return self.failure(error, request.has_images)
            # A garbled stream can fail anywhere in the SDK's parser, and with any type of error.
            cause = self.without_key(f"The reply broke off ({type(error).__name__}: {error}).")
            return Outcome("broken", cause, usage=usage, is_usage_known=False)

    def failure(self, error: anthropic.APIError, has_images: bool) -> Outcome:
        """Classify an error that came before any reply began. One with an HTTP status is not billed."""
        if isinstance(error, anthropic.APIStatusError):
            ending, cause = _classify(error.status_code, error.api_message or "", error.error_code or "", has_images)
            retry_after = None
            with suppress(KeyError, ValueError):
                retry_after = max(0.0, float(error.response.headers["retry-after"]))
            return Outcome(ending, self.without_key(cause), retry_after_seconds=retry_after)
        was_never_sent = isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
        cause = self.without_key(f"The API could not be reached ({error.__cause__ or error}).")
        return Outcome("busy" if was_never_sent else "broken", cause, is_usage_known=was_never_sent)

    def without_key(self, text: str) -> str:
        """Remove the key from an error, since a server or a proxy may quote it, and errors are stored and printed."""
        return text.replace(self._key.secret, "[key]")


def _block(part: Part) -> TextBlockParam | ImageBlockParam:
    if isinstance(part, ImagePart):
        source = {"type": "base64", "media_type": part.media_type, "data": base64.b64encode(part.data).decode()}
        return {"type": "image", "source": source}  # type: ignore[typeddict-item]
    return {"type": "text", "text": part.text}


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
