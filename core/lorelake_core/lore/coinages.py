"""Creatures that no list holds, known by the English words round them."""

from collections.abc import Iterator

from lorelake_core.lore.bestiary import Known
from lorelake_core.lore.counts import Passage
from lorelake_core.lore.vocabulary import words

Found = tuple[int, int, Known]

_MAKERS, _HERDS, _ASSAULTS, _QUALIFIERS = words("maker"), words("herd"), words("assault"), words("qualifier")
_NO_CREATURES = words("filler") | words("generic") | words("party") | words("unit") | words("group") | words("fight")
_THINGS = words("thing") | words("object")
_CUES = _MAKERS | _HERDS | _ASSAULTS | {"folk", "man", "giant"}


def with_coinages(passage: Passage, names: list[Found]) -> list[Found]:
    """The listed names and the coined ones, in order."""
    taken = {at for start, end, _ in names for at in range(start, end)}
    coined = []
    for start, end in _candidates(passage):
        noun = passage.key(start)
        if noun.isalpha() and len(noun) > 2 and noun not in _NO_CREATURES and taken.isdisjoint(range(start, end)):
            coined.append((start, end, Known(passage.printed(start, end), None)))
            taken.update(range(start, end))
    return sorted(names + coined, key=lambda name: name[0])


def _candidates(passage: Passage) -> Iterator[tuple[int, int]]:
    for at in [at for at, key in enumerate(passage.keys) if key in _CUES]:
        cue = passage.keys[at]
        if cue in _MAKERS:
            if _is_made(passage, at):
                yield at + 1, at + 2 + (passage.is_title(at + 1) and passage.is_title(at + 2))
        elif cue in ("folk", "man"):
            if passage.key(at - 1) == "-" and not passage.number(at - 2):
                yield at - 2, at + 1
        elif (noun := _noun_of(passage, at)) and passage.is_plural(noun) and passage.key(noun) not in _THINGS:
            yield noun, noun + 1


def _is_made(passage: Passage, at: int) -> bool:
    """True of "an animated broom", but not of "anti-undead magic" or "the undead shamble"."""
    noun = passage.key(at + 1)
    if noun in _QUALIFIERS or noun.endswith(("ed", "ing", "ly")) or passage.key(at - 1) == "-":
        return False
    return passage.keys[at] != "undead" or passage.is_plural(at + 1) or passage.key(at - 1) == "an"


def _noun_of(passage: Passage, at: int) -> int | None:
    """Where the creature stands in "a herd of 9 snarks", "2d4 giant snarks" and "the snarks attack"."""
    if passage.keys[at] in _HERDS:
        return at + 2 + _is_amount(passage, at + 2) if passage.key(at + 1) == "of" else None
    if passage.keys[at] == "giant":
        return at + 1 if passage.is_dice(at - 1) else None
    noun = at - 1 - (passage.key(at - 1) == "will")
    is_subject = passage.key(noun - 1) == "the" or _is_amount(passage, noun - 1)
    return noun if is_subject and not passage.is_plural(at) else None


def _is_amount(passage: Passage, at: int) -> bool:
    return passage.is_dice(at) or passage.number(at) is not None
