"""An index of creature names, for finding them in running text."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cache

from lorelake_core.books.lore.creatures import Creature, listed_creatures, main_word_at, name_words
from lorelake_core.books.lore.vocabulary import token_form, words

Forms = tuple[str, ...]

_JOINERS = frozenset("-'‐‑")
_SHORTEST_COMPOUND_PART = 4  # "Riesenratte" is a rat, but "Kork" is no orc
_TELLING_ENDING = 6  # a shorter name ends ordinary words too: "plötzlich", "Schriftrolle"


def name_forms(name: str) -> Forms:
    """The words of a name, folded and singular."""
    return tuple(map(token_form, name_words(name)))


class Bestiary:
    """Creatures by the words of their names. Of two with one name, the later counts."""

    def __init__(self, creatures: Iterable[Creature], language: str) -> None:
        self.language = language
        self.by_forms: dict[Forms, Creature] = {}
        self._beginnings: set[Forms] = set()
        self._first_words: set[str] = set()
        self._add(creatures, ())

    def extended(self, *, over: Iterable[Creature] = (), under: Iterable[Creature] = ()) -> "Bestiary":
        """A copy with more creatures: those `over` replace one of their name, and those `under` do not."""
        larger = copy(self)
        larger._add(over, under)
        return larger

    def _add(self, over: Iterable[Creature], under: Iterable[Creature]) -> None:
        above, below = ({forms: c for c in creatures if (forms := name_forms(c.name))} for creatures in (over, under))
        self.by_forms = below | self.by_forms | above
        added = [*above, *below]
        self._beginnings = self._beginnings | {forms[:end] for forms in added for end in range(1, len(forms) + 1)}
        self._first_words = self._first_words | {forms[0] for forms in added}

    def find(self, forms: Sequence[str]) -> Iterator[tuple[int, int, Creature]]:
        """The start and end of each name among these tokens, taking the longest and never overlapping."""
        taken_to = 0
        first_words = self._first_words
        for start in [at for at, form in enumerate(forms) if form in first_words]:
            if start >= taken_to and (found := self._longest_at(forms, start)):
                taken_to, creature = found
                yield start, taken_to, creature

    def _longest_at(self, forms: Sequence[str], start: int) -> tuple[int, Creature] | None:
        longest = None
        so_far: Forms = ()
        for at in range(start, len(forms)):
            if forms[at] in _JOINERS or forms[at] == "'s":
                continue
            so_far = (*so_far, forms[at])
            if so_far not in self._beginnings:
                break
            if so_far in self.by_forms:
                longest = at + 1, self.by_forms[so_far]
        return longest

    def compound_of(self, form: str) -> Creature | None:
        """The creature that a word such as "Riesenratten" or "hellwasp" ends in."""
        for cut in range(3, len(form) - _SHORTEST_COMPOUND_PART + 1):
            known = self.by_forms.get((token_form(form[cut:]),))
            if (
                known
                and not known.is_everyday_word
                and (len(known.name) >= _TELLING_ENDING or self._opens_compounds(form[:cut]))
            ):
                return Creature(form[:cut] + known.name, known.creature_type)
        return None

    def _opens_compounds(self, start: str) -> bool:
        stems = {start, start.removesuffix("s"), start.removesuffix("n"), start.removesuffix("en")}
        return any(stem in words("qualifier", "compound_start") or (stem,) in self.by_forms for stem in stems)

    def type_of(self, name: str) -> str | None:
        """A listed name's own type, else that of the creature it is a kind of."""
        forms = name_forms(name)
        if forms in self.by_forms:
            return self.by_forms[forms].creature_type
        if changed := next((new for form in forms for new in ("undead", "construct") if form in words(new)), None):
            return changed
        main = forms[: main_word_at(list(forms)) + 1]
        found = [(main[end - 1], known.creature_type) for _, end, known in self.find(main)]
        types = [creature_type for _, creature_type in found]
        if "undead" in types:  # a "zombie ogre" as much as an "ogre zombie"
            return "undead"
        if types and types[-1] == "beast" and main[-1] in words("people"):
            return "humanoid"
        # A rank or a trade says least: a "goblin thief" is no human.
        species = [kind for word, kind in found if kind != "human" and word not in words("rank") and kind]
        if species or types:
            return (species or types)[-1]
        compound = self.compound_of(main[-1]) if main else None
        return compound.creature_type if compound else None


@cache
def built_in(language: str) -> Bestiary:
    """The bestiary for a language. It borrows English monsters, but not English beasts or everyday words."""
    english = [c for c in listed_creatures() if c.language == "en"]
    borrowed = [c for c in english if not c.is_everyday_word and c.creature_type != "beast"]
    return Bestiary(borrowed + [c for c in listed_creatures() if c.language == language], language)
