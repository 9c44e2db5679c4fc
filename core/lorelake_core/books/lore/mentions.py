"""Finds creatures in running text, with their kind, their number and how surely they are foes."""

from collections.abc import Iterator
from typing import NamedTuple

from lorelake_core.books.lore.bestiary import TYPE_CHANGERS, Bestiary, Known
from lorelake_core.books.lore.coinages import with_coinages
from lorelake_core.books.lore.counts import Amount, Passage, amount_of
from lorelake_core.books.lore.vocabulary import PLACES, words

_QUALIFIERS = words("qualifier") | TYPE_CHANGERS.keys()
_TRAILING_QUALIFIERS, _RANKS, _PEOPLES = words("trailing_qualifier"), words("rank"), words("people")
_THINGS, _LIKENESSES, _FIGHTS, _FILLERS = (
    words("thing") | words("object"),
    words("likeness"),
    words("fight"),
    words("filler"),
)
_OPENERS = words("article") | {"the"}
_MAKERS, _SIZES = words("maker"), words("size")
_LIVING_TYPES = frozenset({"human", "humanoid", "beast", "giant", "fiend", "fey", "aberration", "monstrosity", "ooze"})
_MOST_QUALIFIERS = 2
_FIGHT_REACH = 6  # tokens either side: about a clause


class Mention(NamedTuple):
    name: str  # with its qualifiers and rank, as printed
    word_before: str  # empty unless it could be part of the name
    creature: Known
    amount: Amount | None
    is_plural: bool
    is_fighting: bool
    is_foe: bool  # false for an everyday word that nothing marks as a creature


def find_mentions(passage: Passage, bestiary: Bestiary) -> Iterator[Mention]:
    """Every living creature that the passage names. Statues of dragons and wolf pelts are left out."""
    for start, end, creature in _joined(passage, _names(passage, bestiary)):
        first, last = _with_qualifiers(passage, start), _with_rank(passage, end)
        if _is_only_a_likeness(passage, first, last):
            continue
        nearby = passage.keys[max(0, first - _FIGHT_REACH) : first] + passage.keys[last : last + _FIGHT_REACH]
        is_fighting = not _FIGHTS.isdisjoint(nearby)
        amount = amount_of(passage, first, last)
        is_plural = any(map(passage.is_plural, range(first, last)))
        is_foe = not creature.is_everyday_word
        if not is_foe and (is_plural or _ends_a_noun_phrase(passage, last)):
            # Statues and shadows are counted and qualified without being alive; guards and bears are not.
            is_alive = creature.creature_type in _LIVING_TYPES
            is_counted = amount is not None and not amount.is_article
            is_made = not _MAKERS.isdisjoint(passage.keys[first:start])
            is_a_kind = first < start and (creature.creature_type != "human" or passage.tokens[start].istitle())
            is_foe = is_fighting or is_made or (is_alive and (is_counted or is_a_kind))
        name, word_before = passage.printed(first, last), _modifier(passage, first - 1)
        yield Mention(name, word_before, creature, amount, is_plural, is_fighting, is_foe)


def _modifier(passage: Passage, at: int) -> str:
    key = passage.key(at)
    if passage.language != "en" or not key.isalpha() or key.endswith(("ed", "ing", "ly")):
        return ""
    is_grammar = key in _FILLERS or key in _SIZES or key in _FIGHTS or key in words("group")
    return "" if is_grammar or passage.is_plural(at) or passage.number(at) else key


def _ends_a_noun_phrase(passage: Passage, end: int) -> bool:
    """True of "a giant sleeps", but not of "a giant door", "the guard room" or "they guard the door"."""
    following = passage.key(end)
    if not following.isalpha():
        return following not in ("-", "'s")
    if following in _OPENERS or following in PLACES:
        return False
    return following in _FILLERS or following in _FIGHTS or passage.tokens[end].endswith(("s", "ing", "ed"))


def _names(passage: Passage, bestiary: Bestiary) -> list[tuple[int, int, Known]]:
    names = list(bestiary.find(passage.keys))
    if passage.language == "en":
        return with_coinages(passage, names)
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
            if last == start - 1 and passage.key(last) == "," and passage.keys[start:end] == ["giant"]:
                continue  # "Rat, Giant"
            touches = last == start or (last == start - 1 and passage.key(last) == "-")
            is_repeat = passage.keys[end - 1] in passage.keys[first:last]  # a heading, then its text
            is_noun = passage.key(start) not in _THINGS and not _is_verb(passage, start)
            if touches and is_noun and not is_repeat and not passage.is_plural(last - 1):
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
    return _with_capitals(passage, start) if passage.language == "en" and passage.is_title(start) else start


def _with_capitals(passage: Passage, start: int) -> int:
    """Capitals mark a name of the book's own: "two Gloom Spiders", "a Barrel-Mimic", "4. Tar Eel - It bites"."""
    before = start - 1
    if passage.key(before) == "-" and passage.is_title(before - 1):
        return before - 1
    for first in range(before, before - _MOST_QUALIFIERS, -1):
        key = passage.key(first)
        if not passage.is_title(first) or key in _FILLERS or key in _SIZES or passage.is_plural(first):
            break
        if passage.number(first) or key.endswith("ing"):
            break
        is_counted = first > 1 and (passage.number(first - 1) or passage.is_dice(first - 1))
        if is_counted or (first > 1 and passage.key(first - 1) in _OPENERS) or _is_row_label(passage, first, start):
            return first
    return start


def _is_row_label(passage: Passage, first: int, start: int) -> bool:
    """Whether these words fill the label of a table's row, between its number and its text."""
    end = start + 1
    while passage.is_title(end) and end < start + _MOST_QUALIFIERS + 1:
        end += 1
    is_numbered = passage.key(first - 1) == "." and passage.key(first - 2).isdecimal()
    is_closed = passage.key(end) in ("-", "–", "—", ":", ".") and passage.key(end - 1) not in PLACES
    return is_numbered and is_closed and (end == start + 1 or passage.key(start) in _QUALIFIERS)


def _with_rank(passage: Passage, end: int) -> int:
    if passage.language != "en":
        return end + (passage.key(end) in _TRAILING_QUALIFIERS)
    if passage.is_plural(end - 1):
        return end
    if passage.key(end) == "-" and passage.key(end + 1) in _PEOPLES | _RANKS:
        return end + 2
    return end + (passage.key(end) in _RANKS and not _is_verb(passage, end))


def _is_verb(passage: Passage, at: int) -> bool:
    """As "guards" is in "a troll guards the bridge"."""
    has_object = passage.key(at + 1) in _OPENERS or passage.is_plural(at + 1)
    return passage.key(at) in _RANKS and passage.is_plural(at) and has_object and not passage.is_title(at)


def _is_only_a_likeness(passage: Passage, start: int, end: int) -> bool:
    following = passage.key(end + (passage.key(end) == "-"))
    if following in _THINGS and not passage.is_plural(end - 1):
        return True
    if passage.key(start - 1) in ("&", "and") and passage.key(start - 2) in ("dungeon", "tunnel", "donjon"):
        return True  # the name of a game
    at = start - 1
    while at > start - 5 and (passage.key(at) in ("a", "an", "the", "of", "with") or passage.key(at) in _SIZES):
        at -= 1
    return passage.key(at) in _LIKENESSES
