"""Makes one attempt at a request through the Anthropic SDK, and classifies the reply or the error."""

import base64
from dataclasses import replace

import anthropic
import httpx2
from anthropic.types import ImageBlockParam, TextBlockParam
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

from lorelake_core.books.claude.costs import Usage, output_limit
from lorelake_core.books.claude.key import find_key
from lorelake_core.books.claude.options import ClaudeOptions
from lorelake_core.books.claude.outcomes import Outcome
from lorelake_core.books.claude.replies import read_message, read_status_error
from lorelake_core.books.survey.requests import ImagePart, ModelRequest, Part

# The timeout applies between two events of a stream, not to the whole reply.
_TIMEOUT = httpx2.Timeout(300, connect=15)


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
        if isinstance(error, anthropic.APIStatusError):
            outcome = read_status_error(error, has_images)
            return replace(outcome, error=self.without_key(outcome.error or ""))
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
