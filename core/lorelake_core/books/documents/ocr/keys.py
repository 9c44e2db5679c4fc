"""Mends a misread key from the keys round it, since a lone letter or figure gives an engine no word to go by."""

import re
from itertools import product

from lorelake_core.books.documents.ocr.words import Word

_KEY = re.compile(r"([^\W_]{1,2}|[^\W_]?[|!\]]|\|\w)([.,:)-])")
_LOOKALIKES = ("1Il|!]i", "0Oo", "2Zz", "5Ss", "6Gb", "8B", "9gq", "AÀÁÄ", "Cc", "Jj]", "Kk")
FEWEST_KEYS = 4


def mend_keys(lines: list[list[Word]]) -> list[list[Word]]:
    """Where a line opens with a key of no series, put the lookalike that is missing from a series on the page."""
    matches = [_KEY.fullmatch(line[0].text) if len(line) > 1 else None for line in lines]
    printed = {match[1] for match in matches if match}
    mended = []
    for line, match in zip(lines, matches, strict=True):
        if match and len(printed) >= FEWEST_KEYS:
            key, stop = match.groups()
            if not _support(key, printed):
                missing = [other for other in _readings(key) if other not in printed and _support(other, printed) > 1]
                key = max(missing, key=lambda other: _support(other, printed), default=key)
            if _support(key, printed) > 1:
                is_smudged = stop == "," and line[1].text[0].isupper()
                line = [line[0]._replace(text=key + ("." if is_smudged else stop)), *line[1:]]
        mended.append(line)
    return mended


def _readings(key: str) -> list[str]:
    choices = ("".join(alike for alike in _LOOKALIKES if letter in alike) or letter for letter in key)
    return ["".join(letters) for letters in product(*choices)]


def _support(key: str, printed: set[str]) -> int:
    """How many of the two keys before it and the two after it are printed."""
    steps = (-2, -1, 1, 2)
    if key.isdecimal():
        return sum(str(int(key) + step) in printed for step in steps)
    return sum(chr(ord(key) + step) in printed for step in steps) if len(key) == 1 and key.isalpha() else 0
