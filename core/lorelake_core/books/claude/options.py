"""The settings of the Claude reader."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from lorelake_core.errors import InputError

Effort = Literal["low", "medium", "high", "xhigh", "max"]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Price(BaseModel):
    """Dollars per million tokens. Both rise by `long_prompt_factor` above `long_prompt_tokens` of input."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    input: Dollars
    output: Dollars
    long_prompt_tokens: int = Field(default=100_000, ge=0)
    long_prompt_factor: float = Field(default=1, ge=1, allow_inf_nan=False)


DEFAULT_MODEL = "claude-sonnet-5-6"
DEFAULT_EFFORT: Effort = "medium"
LIST_PRICES = {
    "claude-sonnet-5-6": Price(input=2, output=10),
    "claude-opus-5-6": Price(input=4, output=20),
    "claude-fable-5-2": Price(input=8, output=40),
    "claude-haiku-5-5": Price(input=0.1, output=0.5, long_prompt_factor=5),
}


class ClaudeOptions(BaseModel):
    """The `[claude]` table of lorelake.toml."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    model: str = DEFAULT_MODEL
    effort: Effort = DEFAULT_EFFORT
    concurrency: int = Field(default=4, ge=1, le=64)
    prices: dict[str, Price] = Field(default_factory=dict)

    @property
    def price(self) -> Price:
        """The model's price. A model with no known price is refused, since the cap could not be enforced."""
        known = LIST_PRICES | self.prices
        if self.model not in known:
            raise InputError(
                f"The price of {self.model} is not known. Use one of {', '.join(known)}, or give it in lorelake.toml: "
                f'`[claude.prices."{self.model}"]` with `input` and `output` in dollars per million tokens.'
            )
        return known[self.model]
