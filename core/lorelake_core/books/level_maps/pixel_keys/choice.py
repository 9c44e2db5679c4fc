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
    matches = [match for mark in marks if (match := _match(mark, wanted))]
    if not matches:
        return ChosenKeys({}, [])
    model = max((match.mark for match in matches), key=lambda mark: _support(mark, matches))
    rivals = defaultdict(list)
    for key, mark, probability in matches:
        rivals[key].append(KeyMark(key, mark, round(probability * _likeness(mark, model), 3)))
    chosen = {spelling: _settle(candidates) for spelling, candidates in rivals.items()}
    found = {
        key: [match._replace(key=key) for match in chosen[spelling]]
        for key, spelling in spellings.items()
        if chosen.get(spelling)
    }
    matched = {match.mark for match in matches}
    return ChosenKeys(found, _strays([mark for mark in marks if mark not in matched], model, found))


def _spelling(key: str) -> str:
    """A key as a mark would read: in capitals, with no leading zero, and with a stop only between numbers."""
    parts = re.findall(r"\d+|[^\W\d_]+", key.upper())
    spelling = ".".join(part.lstrip("0") or "0" for part in parts)
    return re.sub(r"(?<!\d)\.|\.(?!\d)", "", spelling)


def _match(mark: Mark, wanted: set[str]) -> KeyMark | None:
    """The expected key that a mark likeliest reads as, unless it clearly reads as something else."""
    probabilities: dict[str, float] = defaultdict(float)
    for text, probability in mark.readings:
        forms = (_spelling(text), _spelling(text.translate(LOOKALIKES)), text.replace("0", "O").replace("1", "I"))
        if key := next((form for form in forms if form in wanted), None):
            probabilities[key] += probability
    key = max(probabilities, key=probabilities.__getitem__, default=None)
    if key is None or probabilities[key] < mark.readings[0][1] / 3:
        return None
    return KeyMark(key, mark, min(1, probabilities[key]))


def _likeness(mark: Mark, model: Mark) -> float:
    """From 0 to 1: how well a mark agrees with another in height and style."""
    # Each difference, with how much of it is free and how much more costs a factor of e.
    differences = (
        (log(mark.height / model.height), 0.1, 0.2),
        (mark.lightness - model.lightness, 0.2, 0.7),
        (mark.framed - model.framed, 0.3, 0.7),
        (max(0, mark.among_words - model.among_words), 0.2, 0.7),
    )
    return exp(-sum((max(0, abs(difference) - free) / unit) ** 2 for difference, free, unit in differences))


def _support(model: Mark, matches: list[KeyMark]) -> float:
    """How many different keys are in a mark's style. A legend lists them all too, so lines of text count less."""
    best: dict[str, float] = defaultdict(float)
    for key, mark, probability in matches:
        best[key] = max(best[key], probability * _likeness(mark, model))
    return sum(confidence**2 for confidence in best.values()) * (1 - model.among_words / 2)


def _settle(candidates: list[KeyMark]) -> list[KeyMark]:
    """Of the marks that read as one key, those to trust."""
    best, *others = sorted(candidates, key=lambda match: -match.confidence)
    close = [match for match in others if match.confidence >= 0.85 * best.confidence]
    if best.confidence < LEAST_CONFIDENCE:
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
