"""Tells which level a heading opens."""

import re

from lorelake_core.books.vocabulary.lists import listed
from lorelake_core.books.vocabulary.meanings import ORDINALS, PLACE, meanings, word_meanings, words_of

_LEVEL_WORD = "|".join(word for word in listed("level") if not word.startswith("-")) or "(?!)"
NUMBERED_LEVEL = re.compile(
    rf"(?i)\b(?:{_LEVEL_WORD})\.?\s*#?(\d{{1,2}})\b|\b(\d{{1,2}})(?:st|nd|rd|th|\.|er|e|º)\s(?:{_LEVEL_WORD})\b"
)
_DIGIT = re.compile(r"\d")
# "(Level 1)" after a title, "levels 1-3" and "for level 2 characters" speak of the party.
_PARTY_LEVEL = re.compile(r"(?i)\(\s*\w+\s\d+\s*\)|\d\s?[-–]\s?\d|\b(?:for|characters?|adventure|party)\b")


def level_number(heading: str) -> int | None:
    """The level that a heading opens: its number, 0 if it has none ("Upper Caves"), or None if it opens no level."""
    numbered = _DIGIT.search(heading) and NUMBERED_LEVEL.search(heading)
    found = meanings(heading)
    if not (numbered or "level" in found or "storey" in found) or _PARTY_LEVEL.search(heading):
        return None
    if numbered:
        return int(numbered[1] or numbered[2])
    words = words_of(heading)
    if "level" in found:
        at = next(at for at, word in enumerate(words) if "level" in word_meanings(word))
        for word in words[max(at - 1, 0) : at + 2]:
            if word in ORDINALS:
                return ORDINALS[word]
        if "storey" in found or (at and words[at] == "level"):
            return 0
    is_storey = "storey" in found and (found & PLACE or len(words) <= 2)
    return 0 if is_storey and len(words) <= 4 else None
