"""Puts a drop cap, or a key as tall as several lines, at the start of the first line beside it."""

from lorelake_core.books.documents.baselines import is_marker
from lorelake_core.books.documents.fragments import Fragment

INITIAL_SCALE = 1.8  # times the size of the text beside it
CAPITAL_HEIGHT_EM = 0.8
WIDEST_GAP_EM = 2.0
LONGEST_INITIAL = 3
_QUOTES = "\"'“‘«„"


def join_initials(fragments: list[Fragment]) -> list[Fragment]:
    joined = set()
    for place, initial in enumerate(fragments):
        if len(initial.text) > LONGEST_INITIAL or not initial.is_level:
            continue
        # Drop caps may be drawn at any time, but a key that is not drawn with its text is a label on a map.
        letter = initial.text.lstrip(_QUOTES)
        is_letter = len(letter) == 1 and letter.isupper()
        following = fragments[place + 1 : place + 2]
        if not is_letter and not (following and is_marker(initial.text) and _is_beside(initial, following[0])):
            continue
        beside = [line for line in fragments if line not in joined and _is_beside(initial, line)]
        if not beside:
            continue
        first = min(beside, key=lambda line: line.baseline)
        is_drop_cap = is_letter and (first.text[0].islower() or first.text.partition(" ")[0].isupper())
        if (is_drop_cap and (len(beside) > 1 or first in following)) or (
            first in following and len(first.text) > LONGEST_INITIAL
        ):
            is_whole_word = initial.spans[-1]["text"].endswith(" ") and letter in "AI"
            _prepend(initial, first, "" if is_drop_cap and not is_whole_word else " ", is_drop_cap)
            joined.add(initial)
    return [fragment for fragment in fragments if fragment not in joined] if joined else fragments


def _is_beside(initial: Fragment, line: Fragment) -> bool:
    return (
        initial.size > INITIAL_SCALE * line.size
        and -line.size < line.x0 - initial.x1 < WIDEST_GAP_EM * line.size
        and initial.baseline - CAPITAL_HEIGHT_EM * initial.size < line.baseline < initial.baseline + line.size / 2
        and line.is_level
    )


def _prepend(initial: Fragment, line: Fragment, separator: str, is_drop_cap: bool) -> None:
    # A drop cap takes its line's style, or the paragraph would pass for a heading.
    span = (line if is_drop_cap else initial).spans[0].copy()
    span["text"] = initial.text + separator
    line.text, line.spans, line.x0 = span["text"] + line.text, [span, *line.spans], initial.x0
