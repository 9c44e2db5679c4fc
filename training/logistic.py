"""Logistic regression with a penalty on weights that stray from their priors. Each may be held to its sign."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lorelake_core.books.layout.model import BASE_RATE, Signs

DEPARTURE_PENALTY = 2.0  # against the penalty on the weights themselves
_PRIORS = {"+": 0.5, "-": -1.0, "?": 0.0}
_BOUNDS = {"+": (0, None), "-": (None, 0), "?": (None, None)}


class Example(NamedTuple):
    signs: Signs
    is_true: bool
    weight: float
    is_made: bool = False  # from a generated book


def fit(examples: Sequence[Example], penalty: float, priors: Mapping[str, float]) -> dict[str, float]:
    """The weights by sign. Generated books may depart from them at a cost, and so fill in what real ones leave open."""
    names = list(dict.fromkeys([BASE_RATE, *priors, *(name for example in examples for name in example.signs)]))
    rows = [[example.signs.get(name, name == BASE_RATE) for name in names] for example in examples]
    x = np.array(rows, dtype=float).reshape(-1, len(names))
    y, weights, is_made = (np.array([example[column] for example in examples], dtype=float) for column in (1, 2, 3))
    x = np.hstack([x, x * is_made[:, None]])
    own = np.array([penalty / 100] + [penalty] * (len(names) - 1))
    penalties = np.concatenate([own, own * DEPARTURE_PENALTY])
    start = np.array([priors.get(name, _PRIORS[name[0]]) for name in names] + [0] * len(names))

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        odds = x @ w
        value = weights @ (np.logaddexp(0, odds) - y * odds) + penalties @ (w - start) ** 2 / 2
        return value, x.T @ (weights * (expit(odds) - y)) + penalties * (w - start)

    bounds = [_BOUNDS[name[0]] for name in names] + [_BOUNDS["?"]] * len(names)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7)
    return {name: round(float(weight), 2) + 0.0 for name, weight in zip(names, best.x, strict=False)}
