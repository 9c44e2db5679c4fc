"""Makes one attempt at a request through the Anthropic SDK, and classifies the reply or the error."""

import base64
from contextlib import suppress
from dataclasses import replace

import anthropic
import httpx2
from anthropic.types import ImageBlockParam, TextBlockParam
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

from lorelake_core.books.claude.costs import Attempt
from lorelake_core.books.claude.key import find_key
from lorelake_core.books.claude.options import ClaudeOptions
from lorelake_core.books.claude.outcomes import Outcome, Usage
from lorelake_core.books.claude.refusals import classify, status_of
from lorelake_core.books.claude.replies import read_message, read_usage
from lorelake_core.books.survey.requests import ImagePart, Part, TextPart

# The timeout applies between two events of a stream, not to the whole reply.
_TIMEOUT = httpx2.Timeout(300, connect=15)
# A gateway answers so when it has lost touch with the API, which may have done the work all the same.
_GATEWAY_STATUSES = (408, 499, 502, 504, 520, 524)


class Api:
    def __init__(self, options: ClaudeOptions) -> None:
        self.options = options
        self._key = key = find_key()
        api_key, token = (key.secret, None) if key.is_api_key else (None, key.secret)
        # The SDK's own retries are off, because the spending cap would not count them.
        self.client = anthropic.Anthropic(api_key=api_key, auth_token=token, max_retries=0, timeout=_TIMEOUT)

    def parameters(self, attempt: Attempt) -> MessageCreateParamsNonStreaming:
        request, allowance = attempt.request, attempt.allowance(self.options)
        return {
            "model": self.options.model,
            "max_tokens": allowance.max_tokens,
            "system": request.system,
            "messages": [{"role": "user", "content": [_block(part) for part in request.parts]}],
            "output_config": {
                "effort": allowance.effort,
                "format": {"type": "json_schema", "schema": request.schema},
            },
        }

    def send(self, attempt: Attempt) -> Outcome:
        parts, has_images = attempt.request.parts, attempt.request.has_images
        can_halve = sum(isinstance(part, TextPart) and part.text.startswith("[page ") for part in parts) > 1
        usage, has_begun, has_output = Usage(), False, False
        try:
            with self.client.messages.stream(**self.parameters(attempt)) as stream:  # type: ignore[misc]
                has_begun = True
                for event in stream:
                    if event.type == "message_start":
                        usage = read_usage(event.message)._replace(output_tokens=0)
                    else:
                        has_output = True
                outcome = read_message(stream.get_final_message(), attempt, has_images=has_images, can_halve=can_halve)
        except Exception as error:
            if not has_begun and isinstance(error, anthropic.APIError):
                return self.failure(error, has_images)
            if isinstance(error, anthropic.APIStatusError):
                # The API itself ended the stream, so it wrote nothing if it had not begun to.
                outcome = self.refusal(status_of(error.type), error.api_message, error.error_code, has_images)
                outcome = replace(outcome, usage=usage, is_usage_known=not has_output)
            else:  # a garbled stream can fail anywhere in the SDK's parser, and with any type of error
                cause = self.without_key(f"The reply broke off ({type(error).__name__}: {error}).")
                outcome = Outcome("broken", cause, usage=usage, is_usage_known=False)
        if outcome.is_usage_known or not usage.input_tokens:
            return outcome
        max_tokens = attempt.allowance(self.options).max_tokens
        return replace(outcome, most_usage=Usage(usage.input_tokens, max_tokens, is_us_only=True))

    def workspace_id(self) -> str | None:
        """Ask which workspace the key belongs to, and so whose batches it can see. None if the API does not say."""
        reply = self.client.messages.batches.with_raw_response.list(limit=1)
        return reply.workspace_id

    def refusal(self, status: int, message: str | None, code: str | None, has_images: bool) -> Outcome:
        ending, cause = classify(status, str(message or ""), code or "", has_images)
        return Outcome(ending, self.without_key(cause))

    def failure(self, error: anthropic.APIError, has_images: bool) -> Outcome:
        """Classify an error that came before any reply began. One from the API itself is not billed."""
        if isinstance(error, anthropic.APIStatusError):
            outcome = self.refusal(error.status_code, error.api_message, error.error_code, has_images)
            retry_after = None
            with suppress(KeyError, ValueError):
                retry_after = max(0.0, float(error.response.headers["retry-after"]))
            is_usage_known = error.status_code not in _GATEWAY_STATUSES
            return replace(outcome, is_usage_known=is_usage_known, retry_after_seconds=retry_after)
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
