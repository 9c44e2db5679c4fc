"""Spots a text layer whose characters are not the ones that the page shows."""

import re
from collections import Counter

SAMPLE_CHARS = 600
FEWEST_CHARS = 20
FEWEST_LETTERS = 150
# Languages in the Latin alphabet have 33 to 48 vowels in 100 letters; a font's wrong table gives about 20.
FEWEST_VOWELS = 0.24
MOST_VOWELLESS_WORDS = 0.1  # even a language rich in consonants puts a vowel in nearly every word
VOWELS = "aeiouyàáâãäåæèéêëìíîïòóôõöøùúûüý"
# Leader dots and maps drawn in characters use a few signs very often; a wrong table uses them all.
FAVOURITE_SIGNS = 6
MOST_OTHER_SIGNS = 0.15

_UNMAPPED = re.compile("[\ufffd\ue000-\uf8ff]")
_LONG_WORD = re.compile(r"[a-zß-ý]{5,}")  # short ones may be abbreviations: HD, STR, XP
_SIGN = re.compile(r"[!-/:-@\[-`{-~]")


def is_garbled(text: str) -> bool:
    start = max(len(text) - SAMPLE_CHARS, 0) // 2
    sample = text[start : start + SAMPLE_CHARS].lower()
    if len(sample) < FEWEST_CHARS or not _looks_garbled(sample):
        return False
    return _looks_garbled(text.lower())


def _is_varied(letters: str) -> bool:
    """Whether no letter dominates. A map drawn in letters repeats one far more than any language does."""
    return max(map(letters.count, set(letters))) < len(letters) / 4


def _looks_garbled(text: str) -> bool:
    unmapped = _UNMAPPED.findall(text)
    # Tick boxes and dice from a symbol font are unmapped too, but never make up this much of a page.
    if len(unmapped) > 2 * len(text.replace(" ", "")) / 3:
        return True
    words = _LONG_WORD.findall(text)
    letters = "".join(words)
    if len(letters) >= FEWEST_LETTERS:
        return (
            sum(map(letters.count, VOWELS)) < FEWEST_VOWELS * len(letters)
            and sum(map(set(VOWELS).isdisjoint, words)) > MOST_VOWELLESS_WORDS * len(words)
            and _is_varied(letters)
        )
    rarer_signs = Counter(_SIGN.findall(text)).most_common()[FAVOURITE_SIGNS:]
    return len(text) >= FEWEST_LETTERS and sum(count for _, count in rarer_signs) > MOST_OTHER_SIGNS * len(text)
