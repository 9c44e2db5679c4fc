"""The layout reader's small linear models. `training/fit_reader.py` fits the numbers in weights.json."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from math import exp, log
from pathlib import Path

# How fully each sign holds, mostly from 0 to 1. A name opens with "+" if its weight may only be positive, with "-"
# if only negative, and with "?" if either. The rest of it is what `--explain` shows.
Signs = dict[str, float]
Weights = Mapping[str, Mapping[str, float]]  # by model, then by sign

BASE_RATE = "?the base rate"


@cache
def fitted_weights(knows_language: bool) -> Weights:
    """The weights for a book whose words lorelake knows, or those that go by typesetting alone."""
    stored = json.loads(Path(__file__).with_name("weights.json").read_text(encoding="utf-8"))
    weights: Weights = stored["with_words" if knows_language else "without_words"]
    return weights


def points(weights: Mapping[str, float], signs: Signs) -> dict[str, float]:
    """What each sign adds to the log-odds."""
    return {name: weights.get(name, 0) * value for name, value in (signs | {BASE_RATE: 1}).items()}


def score(weights: Mapping[str, float], signs: Signs) -> float:
    """The log-odds that the signs add up to."""
    return weights[BASE_RATE] + sum([weights.get(name, 0) * value for name, value in signs.items() if value])


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-clamp(log_odds, 30)))


def log_probability(log_odds: float) -> float:
    return log(probability(log_odds))


def log_odds_of_both(one: float, other: float) -> float:
    both = probability(one) * probability(other)
    return log(both / (1 - both))


def clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


def share(flags: Iterable[object]) -> float:
    values = list(map(bool, flags))
    return sum(values) / len(values) if values else 0.0


def ramp(value: float, nothing: float, full: float) -> float:
    """Scale a value to 0 at `nothing` and 1 at `full`, and no further."""
    return max(0.0, min(1.0, (value - nothing) / (full - nothing)))
