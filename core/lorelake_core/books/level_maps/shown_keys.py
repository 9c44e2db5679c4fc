"""Which keys a drawing shows, given those that the text leads one to expect."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from lorelake_core.books.documents.model import Box
from lorelake_core.books.keys.key import Key, parse_key
from lorelake_core.books.level_maps.boxes import centre, holds, size
from lorelake_core.books.level_maps.model import Drawing, Label

MOST_COPIES = 4  # a label that is printed more often is a symbol
HEIGHT_RATIO = 1.5  # the most by which a key is taller or shorter than the usual one
FEWEST_REPEATS = 3


class Shown(NamedTuple):
    key: Key
    label: Label
    confidence: float = 1.0


def shown_keys(drawing: Drawing, expected: Collection[Key], headings: Sequence[Box]) -> list[Shown]:
    """The expected keys on it, and other labels in their style. An entry's own heading is no label."""

    def is_clear(box: Box) -> bool:
        return holds(drawing.box, centre(box)) and not any(holds(heading, centre(box)) for heading in headings)

    clear = drawing._replace(
        labels=tuple(label for label in drawing.labels if is_clear(label.box)),
        marks=tuple(mark for mark in drawing.marks if is_clear(mark.box)),
    )
    in_text, in_pixels = _in_text(clear, expected), _in_pixels(clear, expected)
    if evidence(in_text, expected) >= evidence(in_pixels, expected):
        return in_text
    # The text layer is exact, so it has the last word on the labels that it holds.
    return [next((own for own in in_text if holds(own.label.box, centre(one.label.box))), one) for one in in_pixels]


def evidence(shown: Sequence[Shown], expected: Collection[Key]) -> float:
    """How many of the expected keys are shown, each counted by its confidence."""
    surest = {one.key: one.confidence for one in sorted(shown, key=lambda one: one.confidence)}
    return sum(confidence for key, confidence in surest.items() if key in expected)


def floors(shown: Sequence[Shown]) -> list[list[Shown]]:
    """Cut the labels in two wherever a line has the same keys on both sides, as between floors that each start at 1."""
    if len(shown) - len({one.key for one in shown}) < FEWEST_REPEATS:
        return [list(shown)]
    repeats, _, sides = max(_cuts(shown), key=lambda cut: cut[:2])
    if repeats < max(FEWEST_REPEATS, 0.6 * min(map(len, sides))):
        return [list(shown)]
    return [floor for side in sides for floor in floors(side)]


def _cuts(shown: Sequence[Shown]) -> Iterator[tuple[int, float, tuple[list[Shown], list[Shown]]]]:
    """Each straight cut between labels: how many keys lie on both sides, how wide it is, and the sides."""
    for axis in (0, 1):
        order = sorted(shown, key=lambda one: one.label.box[axis])
        for at in range(1, len(order)):
            before, after = order[:at], order[at:]
            width = after[0].label.box[axis] - before[-1].label.box[axis]
            yield len({one.key for one in before} & {one.key for one in after}), width, (before, after)


def _in_text(drawing: Drawing, expected: Collection[Key]) -> list[Shown]:
    copies = Counter(label.text for label in drawing.labels)
    limit = MOST_COPIES * max(1, median(copies.values() or [1]))
    shown = [Shown(key, one) for one in drawing.labels if copies[one.text] <= limit and (key := parse_key(one.text))]
    known = [one for one in shown if one.key in expected]
    if not known:
        return []
    height = max(median(size(one.label.box)[1] for one in known), 0.1)
    sequences = {one.key.sequence for one in known}
    is_lower_case = 2 * sum(one.label.text.islower() for one in known) > len(known)
    return [
        one
        for one in shown
        if 1 / HEIGHT_RATIO < size(one.label.box)[1] / height < HEIGHT_RATIO
        and one.key.sequence in sequences
        and (one.key.alphabet == "number" or one.label.text.islower() == is_lower_case)
    ]


def _in_pixels(drawing: Drawing, expected: Collection[Key]) -> list[Shown]:
    if not drawing.marks:
        return []
    from lorelake_core.books.level_maps.pixel_keys import choose_keys  # numpy loads only for this

    found, strays = choose_keys(drawing.marks, [str(key) for key in expected])
    return [
        Shown(key, Label(one.key, one.mark.box, "pixels"), one.confidence)
        for one in (*(one for own in found.values() for one in own), *strays)
        if (key := parse_key(one.key))
    ]
