"""Creature names arranged for finding in running text."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cache
from typing import NamedTuple

from lorelake_core.books.lore.creatures import listed_creatures, main_word_at, plain_words
from lorelake_core.books.lore.vocabulary import token_key, words

Keys = tuple[str, ...]

TYPE_CHANGERS = {word: new_type for new_type in ("undead", "construct") for word in words(new_type)}
_RANKS = words("rank")
_PEOPLES = words("people")
_JOINERS = frozenset("-'‐‑")
_SHORTEST_COMPOUND_PART = 4  # "Riesenratte" is a rat, but "Kork" is no orc


class Known(NamedTuple):
    name: str
    creature_type: str | None
    is_everyday_word: bool = False


def name_keys(name: str) -> Keys:
    return tuple(map(token_key, plain_words(name)))


class Bestiary:
    def __init__(self, creatures: Iterable[Known], language: str) -> None:
        """Of two creatures with one name, the later counts."""
        self.language = language
        self.by_keys: dict[Keys, Known] = {}
        self._beginnings: set[Keys] = set()
        self._first_words: set[str] = set()
        self._add(creatures, ())

    def extended(self, *, over: Iterable[Known] = (), under: Iterable[Known] = ()) -> "Bestiary":
        """A copy with more creatures: those `over` replace one of their name, and those `under` do not."""
        larger = copy(self)
        larger._add(over, under)
        return larger

    def _add(self, over: Iterable[Known], under: Iterable[Known]) -> None:
        above, below = ({keys: c for c in creatures if (keys := name_keys(c.name))} for creatures in (over, under))
        self.by_keys = below | self.by_keys | above
        added = [*above, *below]
        self._beginnings = self._beginnings | {keys[:end] for keys in added for end in range(1, len(keys) + 1)}
        self._first_words = self._first_words | {keys[0] for keys in added}

    def find(self, keys: Sequence[str]) -> Iterator[tuple[int, int, Known]]:
        """The start and end of each name among these tokens, taking the longest and never overlapping."""
        taken_to = 0
        first_words = self._first_words
        for start in [at for at, key in enumerate(keys) if key in first_words]:
            if start >= taken_to and (found := self._longest_at(keys, start)):
                taken_to, creature = found
                yield start, taken_to, creature

    def _longest_at(self, keys: Sequence[str], start: int) -> tuple[int, Known] | None:
        longest = None
        so_far: Keys = ()
        for at in range(start, len(keys)):
            if keys[at] in _JOINERS or keys[at] == "'s":
                continue
            so_far = (*so_far, keys[at])
            if so_far not in self._beginnings:
                break
            if so_far in self.by_keys:
                longest = at + 1, self.by_keys[so_far]
        return longest

    def compound_of(self, key: str) -> Known | None:
        """The creature that a word such as "Riesenratten" or "hellwasp" ends in."""
        for cut in range(3, len(key) - _SHORTEST_COMPOUND_PART + 1):
            known = self.by_keys.get((token_key(key[cut:]),))
            if known and not known.is_everyday_word:
                return Known(key[:cut] + known.name, known.creature_type)
        return None

    def type_of(self, name: str) -> str | None:
        """A listed name's own type, else that of the creature it is a kind of."""
        keys = name_keys(name)
        if keys in self.by_keys:
            return self.by_keys[keys].creature_type
        if changed := next((TYPE_CHANGERS[key] for key in keys if key in TYPE_CHANGERS), None):
            return changed
        main = keys[: main_word_at(list(keys)) + 1]
        found = [(main[end - 1], known.creature_type) for _, end, known in self.find(main)]
        types = [creature_type for _, creature_type in found]
        if "undead" in types:  # a "zombie ogre" as much as an "ogre zombie"
            return "undead"
        if types and types[-1] == "beast" and main[-1] in _PEOPLES:
            return "humanoid"
        # A rank or a trade says least: a "goblin thief" is no human.
        species = [kind for word, kind in found if kind != "human" and word not in _RANKS and kind]
        if species or types:
            return (species or types)[-1]
        compound = self.compound_of(main[-1]) if main else None
        return compound.creature_type if compound else None


@cache
def built_in(language: str) -> Bestiary:
    """Books in every language borrow English monsters, but not English everyday words."""
    borrowed = [c for c in listed_creatures() if c.language == "en" and not c.is_everyday_word]
    native = [c for c in listed_creatures() if c.language == language]
    usable = [c for c in borrowed if c.creature_type != "beast"] + native
    return Bestiary([Known(c.name, c.creature_type, c.is_everyday_word) for c in usable], language)
