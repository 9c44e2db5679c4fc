"""The one set of rules for plural endings. Every function takes one folded word."""

import re
from collections.abc import Iterable

from lorelake_core.text.word_splitting import per_word

IRREGULAR_PLURALS = {
    "children": "child", "cyclopes": "cyclops", "dice": "die", "feet": "foot", "fungi": "fungus", "geese": "goose",
    "hooves": "hoof", "knives": "knife", "larvae": "larva", "leaves": "leaf", "lice": "louse", "loaves": "loaf",
    "magi": "magus", "mice": "mouse", "octopi": "octopus", "oxen": "ox", "pegasi": "pegasus",
    "sarcophagi": "sarcophagus", "staves": "staff", "succubi": "succubus", "teeth": "tooth", "thieves": "thief",
    "wives": "wife",
}  # fmt: skip

# Each is a pattern and its replacement, applied once a final s is gone.
_ENDINGS = (
    (re.compile(r"(?<=\w\w)ie$"), "y"),  # mummies
    (re.compile(r"(?<=[lr])ve$"), "f"),  # wolves, dwarves
    (re.compile(r"(ch|sh|ss|x)e$"), r"\1"),  # torches, bosses, boxes
)
_MEN = (re.compile(r"(?<!^o)men$"), "man")  # lizardmen, but not an omen
# A stem may lose more than a singular can: "heroes" must meet "hero", so "horses" and "horse" both give "hors".
STEM_ENDINGS = (*_ENDINGS, (re.compile(r"([osz])e$"), r"\1"), _MEN, (re.compile(r"(?<=au)x$"), ""))

_LAST_LETTERS = ("ie", "ve", "he", "se", "xe", "oe", "ze", "men", "aux")  # of all the endings above
# Words whose singular the endings would misspell.
_EXCEPTIONS = {"automata": "automaton", "heroes": "hero"} | {
    word: word for word in ("chaos", "specimen", "abdomen", "species", "lens", "atlas")
}


def singular(word: str) -> str:
    """The singular, spelt as a person would: `wolves` gives `wolf`, and `horses` gives `horse`."""
    if known := IRREGULAR_PLURALS.get(word) or _EXCEPTIONS.get(word):
        return known
    if _has_plural_s(word) and not word.endswith("is"):
        return _respell(word[:-1], _ENDINGS)
    return _respell(word, [_MEN]) if len(word) > 3 else word


@per_word
def stem(word: str) -> str:
    """A form that singular and plural share, for matching only: `zombie` and `zombies` both give `zomby`."""
    word = IRREGULAR_PLURALS.get(word, word)
    return _respell(word[:-1] if _has_plural_s(word) else word, STEM_ENDINGS)


def _has_plural_s(word: str) -> bool:
    return len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us"))


def _respell(word: str, endings: Iterable[tuple[re.Pattern[str], str]]) -> str:
    if word.endswith(_LAST_LETTERS):  # this spares most words the patterns
        for ending, replacement in endings:
            word = ending.sub(replacement, word)
    return word
