"""Tells the marks that are a map's furniture: its scale bar, its compass, its legend and its symbols."""

from collections.abc import Sequence
from math import dist

from lorelake_core.books.level_maps.pixel_keys.marks import Mark

# Secret doors, traps, north, pillars and crosses. One of these is a key only if the text expects it and it is alone.
SYMBOLS = frozenset("STNOX0")
COMPASS_POINTS = frozenset("NESWO")
# In heights of their characters.
COMPASS_REACH = 9
LEGEND_REACH = 8


def without_furniture(marks: Sequence[Mark]) -> list[Mark]:
    legible = [mark for mark in marks if mark.readings[0][1] >= 0.5]
    furniture = {part for find in (_scale_bar, _compass, _legend) for mark in legible for part in find(mark, legible)}
    return [mark for mark in marks if mark not in furniture]


def _scale_bar(zero: Mark, marks: list[Mark]) -> list[Mark]:
    """The numbers in line with a zero and of its height, if two or more lie as far from it as their values say."""
    if _text(zero) not in ("0", "O"):
        return []
    along, across = (1, 0) if zero.turns % 2 else (0, 1)
    steps = {
        mark: (mark.centre[along] - zero.centre[along]) / int(_text(mark))
        for mark in marks
        if _text(mark).isdigit()
        and int(_text(mark))
        and abs(mark.height - zero.height) < zero.height / 4
        and abs(mark.centre[across] - zero.centre[across]) < zero.height / 3
    }
    bars = ([mark for mark in steps if abs(steps[mark] - step) <= 0.15 * abs(step)] for step in steps.values())
    bar = max(bars, key=len, default=[])
    return [zero, *bar] if len(bar) >= 2 else []


def _compass(north: Mark, marks: list[Mark]) -> list[Mark]:
    """The letters round an N, if an S and another point are among them."""
    if _text(north) != "N":
        return []
    points = [
        mark
        for mark in marks
        if _text(mark) in COMPASS_POINTS and dist(mark.centre, north.centre) <= COMPASS_REACH * north.height
    ]
    letters = {_text(mark) for mark in points}
    return points if "S" in letters and len(letters) >= 3 else []


def _legend(entry: Mark, marks: list[Mark]) -> list[Mark]:
    """The marks that start lines of words in one column with this one, if there are three or more."""
    if entry.among_words < 0.5:
        return []
    along, across = (1, 0) if entry.turns % 2 else (0, 1)
    column = [
        mark
        for mark in marks
        if mark.among_words >= 0.5
        and abs(mark.centre[along] - entry.centre[along]) < entry.height / 2
        and abs(mark.centre[across] - entry.centre[across]) < LEGEND_REACH * entry.height
    ]
    return column if len(column) >= 3 else []


def _text(mark: Mark) -> str:
    return mark.readings[0][0]
