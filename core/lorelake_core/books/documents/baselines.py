"""Joins the fragments that a person reads as one line, drop caps and tall keys included."""

import re
from bisect import bisect_left, bisect_right
from operator import attrgetter

from lorelake_core.books.documents.fragments import Fragment
from lorelake_core.books.grouping import split_between

# Distances are in ems: multiples of the type size.
SAME_BASELINE_EM = 0.25
LETTER_GAP_EM = 0.12  # anything closer is kerning, not a space
WORD_GAP_EM = 0.9  # narrower than the gutter between columns
STRETCHED_GAP_EM = 3.0  # justifying a narrow column can pull words this far apart
TAB_GAP_EM = 4.5  # a half-inch tab stop in small type
CHANCE_GAP_EM = 1.5
LONGEST_MARKER = 8

# Matches a marker that stands alone before a tab: "12", "3.", "A4:", "(b)", "2-10", "IV." or a bullet.
_MARKER = re.compile(
    r"""[(\[\#]? (?: [A-Za-z]{0,2} [-.]? \d{1,3} (?:[-–.]\d{1,3})? [A-Za-z]? | [A-Z] | [a-z](?=[.)]) | [IVX]{2,5} )
        [.:)\]]{0,2} | [^\w\s]""",
    re.VERBOSE,
)
_NUMBERED = re.compile(r"(?:[A-Z][a-z]+ |[A-Z]{1,2}|\()?(\d{1,3})[a-z]?(?:[.:)]| [-–—]) +[^\W\d]")
_WORD = re.compile(r"[^\W\d_]{2}")

INITIAL_SCALE = 1.8  # times the size of the text beside it
CAPITAL_HEIGHT_EM = 0.8
WIDEST_GAP_EM = 2.0
LONGEST_INITIAL = 3
_QUOTES = "\"'“‘«„"


def is_marker(text: str) -> bool:
    """Whether the text is only a key, a list number or a bullet."""
    return len(text) <= LONGEST_MARKER and _MARKER.fullmatch(text) is not None


def _has_own_key(text: str) -> bool:
    """Whether the text opens with a marked number, so that a marker beside it is a map's label."""
    first = text.partition(" ")[0]
    return not first.isalnum() and is_marker(first) and first.strip("#([.:)]").isdigit()


def opening_number(text: str) -> int:
    """The number of a line that opens as "12. Crypt", "B12: Crypt" or "Room 12) Crypt" does, or else 0."""
    found = _NUMBERED.match(text)
    return int(found[1]) if found else 0


def join_baselines(fragments: list[Fragment]) -> list[Fragment]:
    """Mend lines that were drawn in pieces, and put each key or bullet with the words that it marks."""
    return _join_markers(_join_neighbours(fragments))


def on_one_baseline(left: Fragment, right: Fragment) -> bool:
    return abs(left.baseline - right.baseline) < SAME_BASELINE_EM * left.size and left.is_level and right.is_level


def _join_neighbours(fragments: list[Fragment]) -> list[Fragment]:
    lines = fragments[:1]
    for fragment in fragments[1:]:
        line = lines[-1]
        if on_one_baseline(line, fragment):
            gap = (fragment.x0 - line.x1) / min(line.size, fragment.size)
            is_two_labels = gap > LETTER_GAP_EM and is_marker(line.text) and is_marker(fragment.text)
            if fragment.x0 > line.x0 and -1 < gap < WORD_GAP_EM and not is_two_labels:
                has_space = line.spans[-1]["text"].endswith(" ") or fragment.spans[0]["text"].startswith(" ")
                line.extend(fragment, " " if has_space or gap > LETTER_GAP_EM else "")
                continue
        lines.append(fragment)
    return _join_stretched(lines)


def _join_stretched(fragments: list[Fragment]) -> list[Fragment]:
    """Join evenly spaced words that together fill the width of the line above or below: justified text."""
    lines: list[Fragment] = []
    end = 0
    for row in split_between(fragments, _are_apart):
        end += len(row)
        if len(row) > 1 and _is_justified(row, lines[-1:] + fragments[end : end + 1]):
            for word in row[1:]:
                row[0].extend(word)
            del row[1:]
        lines += row
    return lines


def _are_apart(left: Fragment, right: Fragment) -> bool:
    return not (0 < right.x0 - left.x1 < STRETCHED_GAP_EM * left.size and on_one_baseline(left, right))


def _is_justified(row: list[Fragment], neighbours: list[Fragment]) -> bool:
    em = row[0].size
    is_single_words = sum(" " in word.text for word in row) <= len(row) // 3
    return is_single_words and any(
        abs(line.x1 - row[-1].x1) < em / 2 and abs(line.x0 - row[0].x0) < 3 * em and " " in line.text
        for line in neighbours
        if abs(line.baseline - row[0].baseline) < 2 * em
    )


def _join_markers(lines: list[Fragment]) -> list[Fragment]:
    """Join each marker to the words on its right. They are found by position, since they are often drawn apart."""
    markers = [place for place, line in enumerate(lines) if is_marker(line.text) and line.is_level]
    if not markers:
        return lines
    by_baseline = sorted(lines, key=attrgetter("baseline"))
    baselines = [line.baseline for line in by_baseline]
    joined: dict[Fragment, Fragment | None] = {}
    for place in markers:
        marker = lines[place]
        if marker.text.isdigit() and place and _ends_row(marker, lines[place - 1], lines[place + 1 : place + 2]):
            continue
        reach = SAME_BASELINE_EM * marker.size
        row = by_baseline[
            bisect_left(baselines, marker.baseline - reach) : bisect_right(baselines, marker.baseline + reach)
        ]
        words = min((line for line in row if line.x0 > marker.x0), key=attrgetter("x0"), default=None)
        if words and words not in joined and _marks(marker, words, lines[max(place - 1, 0) : place + 2]):
            marker.extend(words)
            joined[words], joined[marker] = marker, None
    return [kept for line in lines if (kept := joined.get(line, line))]


def _ends_row(number: Fragment, before: Fragment, after: list[Fragment]) -> bool:
    """Whether a number closes a row, as a page number does in a table of contents."""
    follows_words = before.x0 < number.x0 and on_one_baseline(before, number)
    return follows_words and not (after and on_one_baseline(number, after[0]))


def _marks(marker: Fragment, words: Fragment, drawn_alongside: list[Fragment]) -> bool:
    if not words.is_level or is_marker(words.text) or not _WORD.search(words.text):
        return False
    if marker.text[-1].isalnum() and _has_own_key(words.text):
        return False
    gap = (words.x0 - marker.x1) / words.size
    if words in drawn_alongside or not marker.text.isalnum():
        return gap < TAB_GAP_EM
    # A bare label on a map can share a baseline with nearby text by chance, so the test is stricter.
    return gap < CHANCE_GAP_EM and not words.text[0].islower()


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
            first in following and len(first.text) > LONGEST_INITIAL and not _has_own_key(first.text)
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
