"""Chooses, among a map's marks, those that are its keys."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from math import exp, log
from typing import NamedTuple

from lorelake_core.books.level_maps.pixel_keys.furniture import SYMBOLS, without_furniture
from lorelake_core.books.level_maps.pixel_keys.marks import Mark

LEAST_CONFIDENCE = 0.3
# For a key's second mark, and for a key that the text does not expect.
SURE_CONFIDENCE = 0.75
# A reading weighs this much against the others if the text has no such key, or another mark shows it better.
UNLIKELY = 0.3
# Marks are as good as one another if their confidences are within this ratio.
CLOSE = 0.85
# What is printed more often than this is a symbol.
MOST_REPEATS = 4
# Many typefaces draw these alike.
LOOKALIKES = str.maketrans("OI", "01")


class KeyMark(NamedTuple):
    key: str
    mark: Mark
    confidence: float


class ChosenKeys(NamedTuple):
    found: dict[str, list[KeyMark]]  # by expected key, as it was given, the surest mark first
    strays: list[KeyMark]  # sure marks in the keys' style that read as no expected key


def choose_keys(marks: Sequence[Mark], expected: Collection[str]) -> ChosenKeys:
    """Give the expected keys their marks, all in the one height and style that shows the most of them."""
    spellings = {key: _spelling(key) for key in sorted(expected)}
    wanted = set(spellings.values())
    marks = without_furniture([mark for mark in marks if mark.readings])
    readings = {mark: _expected_readings(mark, wanted) for mark in marks}
    matches = [KeyMark(key, mark, probability) for mark in marks for key, probability in readings[mark].items()]
    if not matches:
        return ChosenKeys({}, [])
    model = max((mark for mark in marks if readings[mark]), key=lambda mark: _support(mark, matches))
    best = _best_confidences(model, matches)
    rivals, unmatched = defaultdict(list), []
    for mark in marks:
        if match := _match(mark, readings[mark], _likeness(mark, model), best):
            rivals[match.key].append(match)
        else:
            unmatched.append(mark)
    chosen = {spelling: _settle(candidates) for spelling, candidates in rivals.items()}
    found = {
        key: [match._replace(key=key) for match in chosen[spelling]]
        for key, spelling in spellings.items()
        if chosen.get(spelling)
    }
    return ChosenKeys(found, _strays(unmatched, model, found))


def _spelling(key: str) -> str:
    """A key as a mark would read: in capitals, with no leading zero, and with a stop only between numbers."""
    parts = re.findall(r"\d+|[^\W\d_]+", key.upper())
    spelling = ".".join(part.lstrip("0") or "0" for part in parts)
    return re.sub(r"(?<!\d)\.|\.(?!\d)", "", spelling)


def _expected_readings(mark: Mark, wanted: set[str]) -> dict[str, float]:
    probabilities: dict[str, float] = defaultdict(float)
    for text, probability in mark.readings:
        forms = (_spelling(text), _spelling(text.translate(LOOKALIKES)), text.replace("0", "O").replace("1", "I"))
        if key := next((form for form in forms if form in wanted), None):
            probabilities[key] += probability
    return probabilities


def _match(mark: Mark, readings: dict[str, float], likeness: float, best: dict[str, float]) -> KeyMark | None:
    """The expected key that a mark likeliest is, unless it likelier reads as something else."""
    weights = {
        key: probability * (1 if probability * likeness >= CLOSE * best[key] else UNLIKELY)
        for key, probability in readings.items()
    }
    legible = sum(probability for _, probability in mark.readings)
    unexpected = UNLIKELY * (legible - sum(readings.values()))
    key = max(weights, key=weights.__getitem__, default=None)
    if key is None or weights[key] <= unexpected:
        return None
    probability = weights[key] / (sum(weights.values()) + unexpected + max(0, 1 - legible))
    return KeyMark(key, mark, round(probability * likeness, 3))


def _likeness(mark: Mark, model: Mark) -> float:
    """From 0 to 1: how well a mark agrees with another in height and style."""
    # Each difference, with how much of it is free and how much more costs a factor of e.
    differences = (
        (log(mark.height / model.height), 0.1, 0.2),
        (mark.lightness - model.lightness, 0.2, 0.7),
        (mark.framed - model.framed, 0.4, 1.0),  # a roomy frame may lie outside what the speller sees
        (max(0, mark.among_words - model.among_words), 0.2, 0.7),
    )
    return exp(-sum((max(0, abs(difference) - free) / unit) ** 2 for difference, free, unit in differences))


def _best_confidences(model: Mark, matches: list[KeyMark]) -> dict[str, float]:
    """How well each key is shown in one mark's style."""
    best: dict[str, float] = defaultdict(float)
    for key, mark, probability in matches:
        best[key] = max(best[key], probability * _likeness(mark, model))
    return best


def _support(model: Mark, matches: list[KeyMark]) -> float:
    """About how many different keys are in a mark's style. Those in lines of text count less."""
    keys = sum(confidence**2 for confidence in _best_confidences(model, matches).values())
    return keys * (1 - model.among_words / 2)


def _settle(candidates: list[KeyMark]) -> list[KeyMark]:
    """Of the marks that read as one key, those to trust."""
    best, *others = sorted(candidates, key=lambda match: -match.confidence)
    close = [match for match in others if match.confidence >= CLOSE * best.confidence]
    if best.confidence < LEAST_CONFIDENCE or len(close) >= MOST_REPEATS:
        return []
    if close and (best.key in SYMBOLS or best.confidence < SURE_CONFIDENCE):
        return []
    return [best, *(match for match in close if match.confidence >= SURE_CONFIDENCE)]


def _strays(marks: list[Mark], model: Mark, found: Collection[str]) -> list[KeyMark]:
    shapes = {_shape(_spelling(key)) for key in found}
    readings = (
        KeyMark(_spelling(mark.readings[0][0]), mark, round(mark.readings[0][1] * _likeness(mark, model), 3))
        for mark in marks
    )
    return [
        stray
        for stray in readings
        if stray.confidence >= SURE_CONFIDENCE and stray.key not in SYMBOLS and _shape(stray.key) in shapes
    ]


def _shape(spelling: str) -> str:
    return re.sub(r"[A-Z]", "A", re.sub(r"\d+", "1", spelling))
