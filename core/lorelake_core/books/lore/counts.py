"""Reads how many of a creature a sentence speaks of."""

from typing import NamedTuple

from lorelake_core.books.lore.vocabulary import AMOUNTS, TokenizedText, words

_MOST_ADJECTIVES = 2  # as in "three large hungry rats"
_DASHES = frozenset("-–—")
_RANGE_MARKS = _DASHES | {"to", "or", "+", "/", "bis", "oder", "ou"}


class Amount(NamedTuple):
    """A stated number; None for dice, a range or "a pack of". An article says "one", but less surely."""

    number: int | None
    is_article: bool = False


def amount_of(passage: TokenizedText, start: int, end: int) -> Amount | None:
    """What the text says of the number of the creature named by these tokens, if anything."""
    return _amount_after(passage, end) or _amount_before(passage, start, end)


def _amount_after(passage: TokenizedText, end: int) -> Amount | None:
    """The amount after a name, as in "Goblins (4)", "Goblins (2d6)" and "Goblin x4"."""
    following = passage.form(end)
    if following == "(" and passage.form(end + 2) == ")":
        number = passage.number(end + 1)
        # "the ogre (12)" points to area 12.
        is_count = number == 1 or (number and any(map(passage.is_plural, range(max(0, end - 2), end))))
        return Amount(number) if is_count or passage.is_dice(end + 1) else None
    at = end + (following == "(")
    if passage.form(at) in ("x", "×") and passage.number(at + 1):
        return Amount(passage.number(at + 1))
    times = passage.form(at).removeprefix("x")
    return Amount(int(times)) if times != passage.form(at) and times.isdecimal() else None


def _amount_before(passage: TokenizedText, start: int, end: int) -> Amount | None:
    """The amount before a name, as in "three hungry rats", "a rat" and "a pack of rats"."""
    at = start - 1
    if passage.form(at) == "of" and passage.form(at - 1) in words("group"):
        return Amount(None if passage.is_plural(at - 1) else AMOUNTS.get(passage.form(at - 1)))
    if passage.form(at) == ")" and passage.form(at - 2) == "(":  # "four (4) goblins"
        return Amount(passage.number(at - 1)) if passage.number(at - 1) == passage.number(at - 3) else None
    is_plural = any(map(passage.is_plural, range(start, end)))
    for at in range(start - 1, start - 2 - _MOST_ADJECTIVES, -1):
        form = passage.form(at)
        if passage.is_dice(at) or form == "several":
            return Amount(None)
        if form.endswith("x") and form[:-1].isdecimal():
            return Amount(int(form[:-1]))
        if form in words("article"):
            return None if is_plural else Amount(1, is_article=True)
        if passage.number(at):
            if passage.number(at) != 1 and not is_plural and passage.language == "en" and _is_adjective(passage, end):
                return None
            # "2 doors hide goblins": a plural between the number and the name is what is counted.
            return None if any(map(passage.is_plural, range(at + 1, start))) else _read_number(passage, at)
        if not form.isalpha() or form in words("filler", "unit"):
            break
    return None


def _is_adjective(passage: TokenizedText, end: int) -> bool:
    """Whether the name only describes the next word: "four goblin spears", but not "four lizardfolk wait"."""
    following = passage.form(end)
    return following.isalpha() and following not in words("filler") and passage.is_plural(end)


def _read_number(passage: TokenizedText, at: int) -> Amount | None:
    number, before = passage.number(at) or 0, passage.form(at - 1)
    if (
        before in words("label")
        or (at == 0 and passage.is_keyed)
        or before == "#"
        or (before in ".," and passage.form(at - 2).isdecimal() and passage.form(at).isdecimal())
    ):
        return None
    if not passage.form(at).isdecimal():
        tens_at = at - 1 - (before in _DASHES)
        other = passage.number(tens_at) or 0
        if passage.form(at) in ("dozen", "hundred"):
            is_half = "half" in (before, passage.form(at - 2))
            return Amount(None if before in ("few", "several") else number // 2 if is_half else number * (other or 1))
        if other >= 20 and number < 10 and not passage.form(tens_at).isdecimal():
            return Amount(other + number)
    is_range = before in _RANGE_MARKS and (passage.number(at - 2) or passage.is_dice(at - 2))
    return Amount(None if is_range else number)
