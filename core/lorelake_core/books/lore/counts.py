"""How many of a creature a sentence speaks of."""

import re
from typing import NamedTuple

from lorelake_core.books.lore.vocabulary import AMOUNTS, NUMBERS, token_key, tokens_of, words
from lorelake_core.text.folding import fold

_ARTICLES, _FILLERS, _GROUPS = words("article"), words("filler"), words("group")
_LABELS, _UNITS = words("label"), words("unit")
_MOST_ADJECTIVES = 2  # as in "three large hungry rats"
_MOST_DIGITS = 3  # more is a year or a treasure
_SPACE_IN_A_WORD = re.compile(r" (?=[-'’])|(?<=[-'’]) ")
_DASHES = frozenset("-–—")
_RANGE_MARKS = _DASHES | {"to", "or", "+", "/", "bis", "oder", "ou"}


class Passage:
    """A text as tokens, as printed and as compared."""

    def __init__(self, text: str, language: str, *, is_keyed: bool = False) -> None:
        self.language = language
        self.is_keyed = is_keyed  # it opens with an area's key, which counts nothing
        self.tokens = tokens_of(text)
        self.keys = list(map(token_key, self.tokens))

    def key(self, at: int) -> str:
        return self.keys[at] if 0 <= at < len(self.keys) else ""

    def places_of(self, keys: frozenset[str]) -> list[int]:
        return [at for at, key in enumerate(self.keys) if key in keys]

    def printed(self, start: int, end: int) -> str:
        return _SPACE_IN_A_WORD.sub("", " ".join(self.tokens[start:end]))

    def is_plural(self, at: int) -> bool:
        return 0 <= at < len(self.keys) and fold(self.tokens[at]) != self.keys[at]

    def is_title(self, at: int) -> bool:
        return self.key(at).isalpha() and self.tokens[at].istitle()

    def number(self, at: int) -> int | None:
        key = self.key(at)
        if key.isdecimal():
            return int(key) if len(key) <= _MOST_DIGITS else None
        return (NUMBERS[self.language].get(fold(self.tokens[at])) or AMOUNTS.get(key)) if key else None

    def is_dice(self, at: int) -> bool:
        dice, die, sides = self.key(at).replace("w", "d").partition("d")  # German dice are "2W6"
        return bool(die) and sides.isdecimal() and (not dice or dice.isdecimal())


class Amount(NamedTuple):
    """`number` is None for dice, a range or "a pack of". An article says "one", but less surely."""

    number: int | None
    is_article: bool = False


def amount_of(passage: Passage, start: int, end: int) -> Amount | None:
    """What the text says of the number of the creature named by these tokens, if anything."""
    return _amount_after(passage, end) or _amount_before(passage, start, end)


def _amount_after(passage: Passage, end: int) -> Amount | None:
    """As in "Goblins (4)", "Goblins (2d6)" and "Goblin x4"."""
    following = passage.key(end)
    if following == "(" and passage.key(end + 2) == ")":
        number = passage.number(end + 1)
        # "the ogre (12)" points to area 12.
        is_count = number == 1 or (number and any(map(passage.is_plural, range(max(0, end - 2), end))))
        return Amount(number) if is_count or passage.is_dice(end + 1) else None
    at = end + (following == "(")
    if passage.key(at) in ("x", "×") and passage.number(at + 1):
        return Amount(passage.number(at + 1))
    times = passage.key(at).removeprefix("x")
    return Amount(int(times)) if times != passage.key(at) and times.isdecimal() else None


def _amount_before(passage: Passage, start: int, end: int) -> Amount | None:
    at = start - 1
    if passage.key(at) == "of" and passage.key(at - 1) in _GROUPS:
        return Amount(None if passage.is_plural(at - 1) else AMOUNTS.get(passage.key(at - 1)))
    if passage.key(at) == ")" and passage.key(at - 2) == "(":  # "four (4) goblins"
        return Amount(passage.number(at - 1)) if passage.number(at - 1) == passage.number(at - 3) else None
    is_plural = any(map(passage.is_plural, range(start, end)))
    for at in range(start - 1, start - 2 - _MOST_ADJECTIVES, -1):
        key = passage.key(at)
        if passage.is_dice(at) or key == "several":
            return Amount(None)
        if key.endswith("x") and key[:-1].isdecimal():
            return Amount(int(key[:-1]))
        if key in _ARTICLES:
            return None if is_plural else Amount(1, is_article=True)
        if passage.number(at):
            if passage.number(at) != 1 and not is_plural and passage.language == "en" and _is_adjective(passage, end):
                return None
            # "2 doors hide goblins": a plural between the number and the name is what is counted.
            return None if any(map(passage.is_plural, range(at + 1, start))) else _read_number(passage, at)
        if not key.isalpha() or key in _FILLERS or key in _UNITS:
            break
    return None


def _is_adjective(passage: Passage, end: int) -> bool:
    """As in "four goblin spears", but not in "four lizardfolk wait" or "4 Orc: AC 14"."""
    following = passage.key(end)
    return following.isalpha() and following not in _FILLERS and passage.is_plural(end)


def _read_number(passage: Passage, at: int) -> Amount | None:
    number, before = passage.number(at) or 0, passage.key(at - 1)
    if (
        before in _LABELS
        or (at == 0 and passage.is_keyed)
        or before == "#"
        or (before in ".," and passage.key(at - 2).isdecimal() and passage.key(at).isdecimal())
    ):
        return None
    if not passage.key(at).isdecimal():
        tens_at = at - 1 - (before in _DASHES)
        other = passage.number(tens_at) or 0
        if passage.key(at) in ("dozen", "hundred"):
            is_half = "half" in (before, passage.key(at - 2))
            return Amount(None if before in ("few", "several") else number // 2 if is_half else number * (other or 1))
        if other >= 20 and number < 10 and not passage.key(tens_at).isdecimal():
            return Amount(other + number)
    is_range = before in _RANGE_MARKS and (passage.number(at - 2) or passage.is_dice(at - 2))
    return Amount(None if is_range else number)
