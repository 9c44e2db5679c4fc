"""Finds creatures in running text, with their kind, their number and how surely they are foes."""

from collections.abc import Iterator
from typing import NamedTuple

from lorelake_core.lore.bestiary import TYPE_CHANGERS, Bestiary, Known
from lorelake_core.lore.counts import Amount, Passage, amount_of
from lorelake_core.lore.vocabulary import words

_QUALIFIERS = words("qualifier") | TYPE_CHANGERS.keys()
_TRAILING_QUALIFIERS, _RANKS, _PEOPLES = words("trailing_qualifier"), words("rank"), words("people")
_THINGS, _LIKENESSES, _FIGHTS, _FILLERS = words("thing"), words("likeness"), words("fight"), words("filler")
_MOST_QUALIFIERS = 2
_FIGHT_REACH = 6  # tokens either side: about a clause


class Mention(NamedTuple):
    name: str  # with its qualifiers and rank, as printed
    creature: Known
    amount: Amount | None
    is_qualified: bool
    is_fighting: bool


def find_mentions(passage: Passage, bestiary: Bestiary) -> Iterator[Mention]:
    """Every living creature that the passage names. Statues of dragons and wolf pelts are left out."""
    for start, end, creature in _joined(passage, _names(passage, bestiary)):
        first, last = _with_qualifiers(passage, start), _with_rank(passage, end)
        if _is_only_a_likeness(passage, first, last):
            continue
        nearby = passage.keys[max(0, first - _FIGHT_REACH) : first] + passage.keys[last : last + _FIGHT_REACH]
        name = " ".join(passage.tokens[first:last]).replace(" - ", "-").replace(" ' ", "'").replace(" ’ ", "'")
        yield Mention(
            name,
            creature,
            amount_of(passage, first, last),
            (first, last) != (start, end),
            not _FIGHTS.isdisjoint(nearby),
        )


def _names(passage: Passage, bestiary: Bestiary) -> list[tuple[int, int, Known]]:
    names = list(bestiary.find(passage.keys))
    if passage.language != "de":
        return names
    nouns = {key for key, token in zip(passage.keys, passage.tokens, strict=True) if len(key) > 6 and token.istitle()}
    compounds = {key: known for key in nouns if (key,) not in bestiary.by_keys and (known := bestiary.compound_of(key))}
    names += [(at, at + 1, compounds[key]) for at, key in enumerate(passage.keys) if key in compounds]
    return sorted(names, key=lambda name: name[0])


def _joined(passage: Passage, names: list[tuple[int, int, Known]]) -> list[tuple[int, int, Known]]:
    """Two names side by side are one creature: a "goblin zombie", a "spider-demon"."""
    joined: list[tuple[int, int, Known]] = []
    for start, end, creature in names:
        if joined:
            first, last, previous = joined[-1]
            touches = last == start or (last == start - 1 and passage.key(last) == "-")
            is_repeat = passage.keys[end - 1] in passage.keys[first:last]  # a heading, then its text
            if touches and not is_repeat and not passage.is_plural(last - 1) and passage.key(start) not in _THINGS:
                joined[-1] = first, end, previous if creature.is_everyday_word else creature
                continue
        joined.append((start, end, creature))
    return joined


def _with_qualifiers(passage: Passage, start: int) -> int:
    for _ in range(_MOST_QUALIFIERS):
        at = start - 1 - (passage.key(start - 1) == "-")
        if passage.key(at) not in _QUALIFIERS or passage.is_plural(at):
            break
        start = at
    return start


def _with_rank(passage: Passage, end: int) -> int:
    if passage.language != "en":
        return end + (passage.key(end) in _TRAILING_QUALIFIERS)
    if passage.is_plural(end - 1):
        return end
    if passage.key(end) == "-" and passage.key(end + 1) in _PEOPLES | _RANKS:
        return end + 2
    return end + (passage.key(end) in _RANKS)


def _is_only_a_likeness(passage: Passage, start: int, end: int) -> bool:
    following = passage.key(end + (passage.key(end) == "-"))
    if following in _THINGS and not passage.is_plural(end - 1):
        return True
    if passage.key(start - 1) in ("&", "and") and passage.key(start - 2) in ("dungeon", "tunnel", "donjon"):
        return True  # the name of a game
    at = start - 1
    while at > start - 4 and passage.key(at) in ("a", "an", "the", "of", "with"):
        at -= 1
    return passage.key(at) in _LIKENESSES
