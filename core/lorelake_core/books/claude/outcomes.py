"""How one attempt at a request can end, and what it used."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from lorelake_core.books.claude.options import ClaudeOptions
from lorelake_core.errors import ProviderError

BATCH_FACTOR = 0.5

Ending = Literal[
    "answered",
    "too_large",  # the request, or the reply: halve the window
    "image_refused",  # send the text alone
    "invalid",  # an answer that does not fit its schema: try again
    "broken",  # a stream that stopped short, or an error in the API: try again
    "rejected",  # trying again would change nothing
    "busy",  # a rate limit, an overload or no connection, which is no fault of the book's
    "account",  # the key, the credit or the model: nothing more can be sent
]


class AccountError(ProviderError):
    """No request can succeed until the user fixes the key, the credit or the model."""


class ServiceBusyError(ProviderError):
    """The API cannot be reached or asks for a long wait."""


class Usage(NamedTuple):
    """The tokens that one request is billed for."""

    input_tokens: int = 0
    output_tokens: int = 0

    def usd(self, options: ClaudeOptions, is_batch: bool = False) -> float:
        price = options.price
        factor = price.long_prompt_factor if self.input_tokens > price.long_prompt_tokens else 1
        dollars = (self.input_tokens * price.input + self.output_tokens * price.output) / 1e6
        return dollars * factor * (BATCH_FACTOR if is_batch else 1)


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    error: str | None = None
    answer: dict[str, Any] | None = None
    usage: Usage = field(default_factory=Usage)
    is_usage_known: bool = True  # after a broken connection the API may have billed more than was seen
    retry_after_seconds: float | None = None
