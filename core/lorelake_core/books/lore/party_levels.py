"""The character levels that a book, or one of its sites, says it is meant for."""

import re
from collections.abc import Sequence
from functools import cache

from lorelake_core.books.documents.model import Document
from lorelake_core.books.lore.vocabulary import NUMBERS
from lorelake_core.books.vocabulary.lists import word_file
from lorelake_core.text.folding import fold

Levels = tuple[int, int]

_HIGHEST_LEVEL = 36  # no edition goes further
_FRONT_PAGES = 4
_ORDINALS = word_file("meanings")["ordinal"]["en"].split()
_CARDINALS = {word: value for numbers in NUMBERS.values() for word, value in numbers.items()}
_VALUES = _CARDINALS | {word: value for value, word in enumerate(_ORDINALS, start=1)}

_LEVEL_WORD = re.compile(r"l(?:evel|vl|ivell[oi])s?|stufen?|nive(?:aux?|l(?:es)?)")
_TO = r" ?(?:-|–|—|-? ?(?:to|through|thru|and|or|bis|a|al|et|ou|y|e) ) ?"
_NUMBER = rf"(\d\d?|{'|'.join(_CARDINALS)})(?:st|nd|rd|th)?"
_ORDINAL = rf"(\d\d?(?=st|nd|rd|th|\.|er|e|°|o)|{'|'.join(_ORDINALS)})(?:st|nd|rd|th|\.|er|e|°|o)?"
# The numbers follow the word ("levels 1-3") or stand before it ("1st to 3rd level").
_AFTER = re.compile(rf":? ?(?:of |de |del |dal )?{_NUMBER}(?:{_TO}(?:level )?{_NUMBER})?\b")
_BEFORE = re.compile(rf"\b(?:{_NUMBER}{_TO}|{_ORDINAL}{_TO})?{_ORDINAL}[- ]{{1,2}}$")

# A dungeon has levels too, and so has a spell. Those of a party are known by the words beside them.
_PARTY = (
    r"(?:characters?|pcs?|party|parties|adventurers|players?|heroes|adventure|module|one-shot|scenario|"
    r"charaktere?n?|helden|abenteuer|gruppe|personnages?|pjs?|aventuriers|aventur[ea]|personajes|personaggi|avventura)"
)
_LINKING = (
    r"(?:of|for|at|from|between|the|an?|are|be|should|about|around|average|with|who|"
    r"der|die|fur|von|de|du|pour|para|di|per|dal)"
)
_PARTY_BEFORE = re.compile(
    rf"\b(?:{_PARTY},? \(?(?:{_LINKING} ){{0,3}}|"
    r"(?:recommended|suggested) |(?:designed|suitable|intended|written) for )$"
)
_PARTY_AFTER = re.compile(rf" (?:\S+ )?{_PARTY}\b")
# "If the characters reach level 3" and "a party of 3rd level bandits" recommend no level.
_RECOMMENDING = re.compile(
    r"\b(?:for|fur|pour|para|per|adventure|module|recommended|suggested|designed|should|party level|character level|"
    r"(?:characters|pcs|adventurers|heroes) of level)"
)
_REACH = 70  # characters either side of the level word


def party_levels(text: str) -> Levels | None:
    """The first range of party levels that the text recommends."""
    lowered = text.lower()
    for word in _LEVEL_WORD.finditer(lowered):
        before = " ".join(fold(lowered[max(0, word.start() - _REACH) : word.end()]).split())[: -len(word[0])]
        after = re.sub(r"\s+", " ", fold(lowered[word.end() : word.end() + _REACH]))
        if numbers := _BEFORE.search(before):
            before = before[: numbers.start()]
        elif numbers := _AFTER.match(after):
            after = after[numbers.end() :]
        else:
            continue
        of_a_party = _PARTY_BEFORE.search(before) or _PARTY_AFTER.match(after)
        values = [_VALUES.get(number) or int(number) for number in numbers.groups() if number]
        is_recommended = of_a_party and _RECOMMENDING.search(before + word[0] + after[:20])
        if is_recommended and values[0] <= values[-1] <= _HIGHEST_LEVEL:
            return values[0], values[-1]
    return None


def site_party_levels(document: Document, sites: Sequence[Sequence[int]]) -> list[Levels | None]:
    """The party levels of each site, given by its pages: from its opening pages, else from the book's first."""

    @cache
    def stated_on(page: int) -> Levels | None:
        # A tagline that every adventure of an anthology repeats looks like a running head.
        return party_levels("\n".join(line.text for line in document.pages[page - 1].lines))

    whole_book = next(filter(None, map(stated_on, range(1, min(_FRONT_PAGES, len(document.pages)) + 1))), None)
    found = []
    for pages in sites:
        first = min(pages, default=1)
        previous_end = max((max(other) for other in sites if other and min(other) < first), default=0)
        # Nearest first: an anthology's contents page gives the levels of every adventure in it.
        opening = range(first, max(min(previous_end, first - 1), first - _FRONT_PAGES), -1)
        found.append(next(filter(None, map(stated_on, opening)), whole_book))
    return found
