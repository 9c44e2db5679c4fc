"""Claude as a `ModelProvider`: attempts at a request until one succeeds or no more are worth making."""

import threading
from collections.abc import Callable

from lorelake_core.books.claude.costs import Attempt
from lorelake_core.books.claude.options import DEFAULT_EFFORT, DEFAULT_MODEL, ClaudeOptions, Effort
from lorelake_core.books.claude.outcomes import AccountError, Outcome, ServiceBusyError
from lorelake_core.books.survey.providers import ModelResponse, RequestTooLargeError, SchemaValidationError
from lorelake_core.books.survey.requests import ModelRequest
from lorelake_core.errors import ProviderError

MAX_FAILED_ATTEMPTS = 3
MAX_BUSY_ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5
MAX_WAIT_SECONDS = 90

# The lowest of the limits that the API has documented, less room for the request's own JSON.
MAX_REQUEST_BYTES = 30_000_000
MAX_IMAGES = 100

Send = Callable[[Attempt], Outcome]


class ClaudeProvider:
    """Asks Claude, with the key in $ANTHROPIC_API_KEY. It keeps no cap and stores nothing: a lake does both."""

    def __init__(self, model: str = DEFAULT_MODEL, effort: Effort = DEFAULT_EFFORT) -> None:
        from lorelake_core.books.claude.api import Api

        self._api = Api(ClaudeOptions(model=model, effort=effort))

    def generate(self, request: ModelRequest) -> ModelResponse:
        outcome = ask(self._api.send, Attempt(request), threading.Event())
        tokens = (outcome.usage.input_tokens, outcome.usage.output_tokens)
        return ModelResponse(outcome.answer or {}, *tokens, model=self._api.options.model)


def is_too_large(request: ModelRequest) -> bool:
    return request.size_bytes > MAX_REQUEST_BYTES or request.image_count > MAX_IMAGES


def backoff_seconds(failure_count: int) -> float:
    return FIRST_WAIT_SECONDS * 2.0**failure_count


def ask(send: Send, attempt: Attempt, stopping: threading.Event) -> Outcome:
    """Send a request until it gets a valid answer. Raises `ProviderError` or `SchemaValidationError` if it cannot."""
    if is_too_large(attempt.request):
        raise RequestTooLargeError("The request is larger than the API takes.")
    failed_count = busy_count = 0
    while True:
        outcome = send(attempt)
        match outcome.ending:
            case "answered":
                return outcome
            case "too_large":
                raise RequestTooLargeError(outcome.error)
            case "account":
                raise AccountError(outcome.error)
            case "cut_off":
                attempt = attempt._replace(cut_off_count=attempt.cut_off_count + 1)
            # The wording of a refused picture is not promised, and a second refusal costs nothing.
            case "image_refused" | "unexplained" if attempt.request.has_images:
                attempt = attempt._replace(request=attempt.request.without_images())
            case "rejected" | "image_refused" | "unexplained":
                raise ProviderError(outcome.error)
            case "busy":
                busy_count += 1
                wait_seconds = outcome.retry_after_seconds
                if wait_seconds is None:
                    wait_seconds = backoff_seconds(busy_count)
                if busy_count == MAX_BUSY_ATTEMPTS or wait_seconds > MAX_WAIT_SECONDS or stopping.wait(wait_seconds):
                    raise ServiceBusyError(outcome.error)
            case "invalid" | "broken":
                failed_count += 1
                if failed_count == MAX_FAILED_ATTEMPTS:
                    raise (SchemaValidationError if outcome.ending == "invalid" else ProviderError)(outcome.error)
                if outcome.ending == "broken":
                    stopping.wait(backoff_seconds(failed_count))
