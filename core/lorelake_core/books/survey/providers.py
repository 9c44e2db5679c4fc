"""The interface to whichever model answers a survey, and a provider that replays recorded answers."""

from dataclasses import dataclass
from typing import Any, Protocol

from lorelake_core.books.survey.requests import ModelRequest
from lorelake_core.errors import ProviderError

# A validator's message quotes the offending value, which may be the whole answer.
_MAX_REASON_CHARS = 200


class RequestTooLargeError(ProviderError):
    """The request, or the reply to it, was too large. The survey then asks for each half of the window."""


class SchemaValidationError(Exception):
    """The model's answer does not fit the request's schema, and no retries are left."""


@dataclass(frozen=True, slots=True)
class ModelResponse:
    """A model's answer, and the tokens it took."""

    answer: dict[str, Any]
    input_tokens: int = 0
    output_tokens: int = 0
    model: str | None = None


class ModelProvider(Protocol):
    """Anything that can put a request to a model."""

    def generate(self, request: ModelRequest) -> ModelResponse:
        """An answer valid against `request.schema`. Raises `ProviderError` or `SchemaValidationError`."""
        ...


def validate_answer(request: ModelRequest, answer: object) -> None:
    """Raise `SchemaValidationError`, naming the field at fault, unless the answer fits the request's schema."""
    # Imported here because it is slow to load, and offline reading never needs it.
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    if error := best_match(Draft202012Validator(request.schema).iter_errors(answer)):
        reason = error.message[:_MAX_REASON_CHARS]
        raise SchemaValidationError(f"The {request.tag} answer does not fit its schema at {error.json_path}: {reason}")
