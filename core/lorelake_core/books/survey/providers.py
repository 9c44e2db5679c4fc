"""The interface to whichever model answers a survey, and a provider that replays recorded answers."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol

from lorelake_core.books.survey.requests import ModelRequest
from lorelake_core.errors import ProviderError

# A validator's message quotes the offending value, which may be the whole answer.
_MAX_REASON_CHARS = 200

_TOO_LARGE = {"is_too_large": True}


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


class RecordingProvider:
    """Replays the answer recorded for a request's fingerprint. Given a `provider`, it records those that it lacks."""

    def __init__(self, folder: str | os.PathLike[str], provider: ModelProvider | None = None) -> None:
        self._folder = Path(folder)
        self._provider = provider

    def generate(self, request: ModelRequest) -> ModelResponse:
        path = self._folder / f"{request.tag}-{request.fingerprint()}.json"
        if not path.exists():
            self._record(request, path)
        try:
            recorded = json.loads(path.read_bytes())
            if recorded == _TOO_LARGE:
                raise RequestTooLargeError("The request was too large when it was recorded.")
            response = ModelResponse(**recorded)
        except (ValueError, TypeError) as error:
            raise ProviderError(f"{path} is not a recorded answer. Delete it, and record it again.") from error
        validate_answer(request, response.answer)
        return response

    def _record(self, request: ModelRequest, path: Path) -> None:
        if self._provider is None:
            raise ProviderError(
                f"{self._folder} holds no answer to this {request.tag} request. "
                "The pages or the prompts have changed: record it again."
            )
        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            response = self._provider.generate(request)
            validate_answer(request, response.answer)
            recorded = asdict(response)
        except RequestTooLargeError:
            recorded = _TOO_LARGE  # a replay must split the window in the same place
        staged = path.with_suffix(f".{os.getpid()}.part")
        staged.write_text(json.dumps(recorded, indent=2), encoding="utf-8")
        staged.replace(path)
