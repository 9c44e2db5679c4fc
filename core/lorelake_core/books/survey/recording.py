"""Answers kept in a folder, so that a survey can be repeated without a model."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from lorelake_core.books.survey.providers import ModelProvider, ModelResponse, RequestTooLargeError, validate_answer
from lorelake_core.books.survey.requests import ModelRequest
from lorelake_core.errors import ProviderError

_TOO_LARGE = {"is_too_large": True}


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
