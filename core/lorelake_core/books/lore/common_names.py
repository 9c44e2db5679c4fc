"""The one English name under which a creature's spellings and translations meet."""

import tomllib
from functools import cache
from pathlib import Path

from lorelake_core.books.lore.creatures import creature_singular, listed_creatures, name_words, singular_name

_Forms = tuple[str, ...]


def common_name(name: str) -> str:
    """`Gobelins` gives `goblin`, `Riesenratte` `giant rat`. Any other name is made lower case and singular."""
    forms, names, qualifiers = _forms(name), _english("creature"), _english("qualifier")
    if forms in names:
        return names[forms]
    if forms[-1:] in qualifiers and forms[:-1] in names:
        return f"{qualifiers[forms[-1:]]} {names[forms[:-1]]}"
    if len(forms) == 1 and (compound := _from_compound(forms[0])):
        return compound
    return _with_parts_renamed(forms) or singular_name(name).lower()


def _forms(name: str) -> _Forms:
    return tuple(map(creature_singular, name_words(name)))


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("common_names.toml").read_text(encoding="utf-8"))


@cache
def _english(section: str) -> dict[_Forms, str]:
    """Map the forms of each name in this section of the list to the English name."""
    return {
        _forms(name): english for english, others in _lists()[section].items() for name in (english, *others.split(","))
    }


def _from_compound(word: str) -> str | None:
    for cut in range(3, len(word) - 2):
        if (creature := _english("creature").get(_forms(word[cut:]))) and (
            qualifier := _english("qualifier").get(_forms(word[:cut]))
        ):
            return f"{qualifier} {creature}"
    return None


def _with_parts_renamed(forms: _Forms) -> str | None:
    """`lizard man shaman` gives `lizardfolk shaman`; None if no part has another name."""
    names, renamed, at = _english("creature"), [], 0
    while at < len(forms):
        end = next((end for end in range(len(forms), at, -1) if forms[at:end] in names), at + 1)
        part = forms[at:end]
        # "Cane" is a dog in Italian, but a cane toad is none.
        renamed.append(names[part] if part in names and part not in _everyday_words() else " ".join(part))
        at = end
    return " ".join(renamed) if _forms(" ".join(renamed)) != forms else None


@cache
def _everyday_words() -> set[_Forms]:
    return {_forms(creature.name) for creature in listed_creatures() if creature.is_everyday_word}
