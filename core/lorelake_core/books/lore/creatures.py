"""The built-in creature list, and the one spelling under which a creature is stored and looked up."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from lorelake_core.text.folding import fold
from lorelake_core.text.plurals import singular
from lorelake_core.text.word_splitting import letter_or_digit_runs, per_word

_WORD = re.compile(r"[^\W_]+")
_POSSESSIVE = re.compile(r"['’]s\b", re.IGNORECASE)
# The main word of "Hound of Chaos" stands before one of these.
LINKS = frozenset({"of", "de", "du", "des", "del", "di", "der", "von"})

# Every way in which a listed word might form its plural, as (singular ending, plural ending).
_PLURALS = {
    "en": (
        ("", "s"),
        ("s", "ses"),
        ("o", "oes"),
        ("us", "i"),
        ("a", "ae"),
        ("ch", "ches"),
        ("y", "ies"),
        ("man", "men"),
    ),
    "de": (("", "e"), ("", "en"), ("e", "en"), ("", "er"), ("", "s"), ("er", "ern"), ("el", "eln"), ("er", "e")),
    "fr": (("", "s"), ("u", "ux"), ("al", "aux")),
    "es": (("", "s"), ("", "es")),
    "it": (("o", "i"), ("a", "e"), ("e", "i"), ("co", "chi"), ("ga", "ghe"), ("go", "ghi"), ("io", "i")),
    "pt": (("", "s"), ("ao", "oes"), ("m", "ns")),
}


class Creature(NamedTuple):
    name: str
    creature_type: str | None
    language: str = ""  # only for one of the built-in list
    is_everyday_word: bool = False


@cache
def listed_creatures() -> list[Creature]:
    types = tomllib.loads(Path(__file__).with_name("creatures.toml").read_text(encoding="utf-8"))
    return [
        Creature(name.rstrip("?"), creature_type, language, name.endswith("?"))
        for creature_type, languages in types.items()
        for language, names in languages.items()
        for name in map(str.strip, names.split(","))
    ]


@lru_cache(maxsize=10_000)
def singular_slug(name: str) -> str:
    """`Dire Wolves` gives `dire-wolf`, and `Hounds of Chaos` gives `hound-of-chaos`."""
    words = name_words(name)
    main = main_word_at(words)
    # "Chaos Beasts" changes its last word only, but "araignées géantes" changes both.
    return "-".join(
        creature_singular(word) if at == main else _listed_forms().get(word, word) for at, word in enumerate(words)
    )


def singular_name(name: str) -> str:
    """`DIRE WOLVES` gives `Dire wolf`. Accents and hyphens stay."""
    singulars = iter(singular_slug(name).split("-"))

    def respell(found: re.Match[str]) -> str:
        word = found[0]
        if word in ("s", "S") and name[found.start() - 1] in "'’":
            return word
        one = next(singulars, fold(word))
        if one == fold(word):
            return word
        one = _listed_spellings().get(one, one)
        return one.capitalize() if word.istitle() else one

    name = unicodedata.normalize("NFC", name.lower() if name.isupper() else name)
    name = _WORD.sub(respell, name)
    return name[:1].upper() + name[1:]


@cache
def _listed_spellings() -> dict[str, str]:
    """Map each folded word of the list to its spelling. English wins, so `demon` does not become `démon`."""
    creatures = sorted(listed_creatures(), key=lambda creature: creature.language == "en")
    return {fold(word): word for creature in creatures for word in _WORD.findall(creature.name)}


def name_words(text: str) -> list[str]:
    """The folded words of a name, without possessive endings."""
    return letter_or_digit_runs(fold(_POSSESSIVE.sub("", text) if "'" in text or "’" in text else text))


def main_word_at(words: list[str]) -> int:
    """The index of a name's main word: the one before a link such as "of", else the last."""
    return next((at for at, word in enumerate(words) if at and word in LINKS), len(words)) - 1


@per_word
def creature_singular(word: str) -> str:
    """The singular of a folded word. The creature list comes first, as it knows other languages' plurals."""
    forms = _listed_forms()
    if known := forms.get(word):
        return known
    if (one := singular(word)) != word or word.endswith("s"):
        return forms.get(one, one)
    for cut in range(3, len(word) - 5):  # a German compound changes as its last part does: "Riesenratten"
        if known := forms.get(word[cut:]):
            return word[:cut] + known
    return word


@cache
def _listed_forms() -> dict[str, str]:
    """The singular of each form of each listed word. A word that is listed as it stands is no one's plural."""
    words = [(word, creature.language) for creature in listed_creatures() for word in name_words(creature.name)]
    # Reversed, so that the first language to claim a plural keeps it.
    forms = {
        word.removesuffix(one) + many: word
        for word, language in reversed(words)
        for one, many in _PLURALS[language]
        if word.endswith(one) and len(word) > 2
    }
    return forms | {word: word for word, _ in words}
