"""How one attempt at a request can end, and what it used."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from lorelake_core.books.claude.options import ClaudeOptions
from lorelake_core.errors import ProviderError

BATCH_FACTOR = 0.5
US_ONLY_FACTOR = 1.1

Ending = Literal[
    "answered",
    "too_large",  # the request, or the answer: halve the window
    "cut_off",  # the reply ran out of room, and halving would not help: allow it more
    "image_refused",  # send the text alone
    "invalid",  # an answer that does not fit its schema: try again
    "rejected",  # trying again would change nothing
    # The rest are never held against a book.
    "broken",  # a stream that stopped short, or an error in the API: try again
    "unexplained",  # a refusal that points at neither the pages nor the account
    "busy",  # a rate limit, an overload or no connection
    "account",  # the key, the credit or the model: nothing more can be sent
]
BOOK_FAULTS = ("invalid", "rejected")
OUTSIDE_FAULTS = ("broken", "unexplained", "busy", "account")


class AccountError(ProviderError):
    """No request can succeed until the user fixes the key, the credit or the model."""


class ServiceBusyError(ProviderError):
    """The API cannot be reached or asks for a long wait."""


class Usage(NamedTuple):
    """The tokens that one request is billed for."""

    input_tokens: int = 0
    output_tokens: int = 0
    is_us_only: bool = False  # a workspace can keep inference in the US, at a higher price

    def usd(self, options: ClaudeOptions, is_batch: bool = False) -> float:
        price = options.price
        factor = price.long_prompt_factor if self.input_tokens > price.long_prompt_tokens else 1
        dollars = (self.input_tokens * price.input + self.output_tokens * price.output) / 1e6
        return dollars * factor * (BATCH_FACTOR if is_batch else 1) * (US_ONLY_FACTOR if self.is_us_only else 1)


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    error: str | None = None
    answer: dict[str, Any] | None = None
    usage: Usage = field(default_factory=Usage)
    is_usage_known: bool = True  # after a broken connection the API may have billed more than was seen
    most_usage: Usage | None = None  # a bound on that, if enough was seen to give one
    retry_after_seconds: float | None = None
