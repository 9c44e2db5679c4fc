"""Compares the names of sites as a person would, in any script."""

import re

from lorelake_core.text.folding import fold_phrase

# A name this short turns up by chance inside longer words: `Pit` in `hospital`.
MAX_SHORT_NAME_CHARS = 4

# `A.`, `(3)`, `Lair B:` or `II -` before a site's name.
_SITE_KEY = re.compile(r"^\W*(?:[^\W\d]+\s)?(?:[A-Z]|[IVX]+|[A-Z]?\d{1,3})\s?[-–—.:)]\s+(?=\S)")
_SETTLEMENT = re.compile(r"^(?:hamlet|village|town|city|map) of | (?:village|town|locations|key)$")
_ARTICLES = frozenset({"the", "a", "an", "der", "die", "das", "le", "la", "les", "l", "el", "los", "las", "il", "lo"})


def bare_name(name: str) -> str:
    """A folded name without its key or article: `A. The Orc Lair` gives `orc lair`."""
    words = fold_phrase(_SITE_KEY.sub("", name)).split()
    return " ".join(words[1:] if len(words) > 1 and words[0] in _ARTICLES else words)


def holds_name(folded_text: str, name: str) -> bool:
    """Whether the text has the name in it. Spaces are ignored, as letter-spacing and line breaks scatter them."""
    letters = bare_name(name).replace(" ", "")
    if not letters or letters not in folded_text.replace(" ", ""):
        return False
    is_short = letters.isascii() and len(letters) <= MAX_SHORT_NAME_CHARS
    return not is_short or bool(re.search(rf"(?<![a-z]){' ?'.join(letters)}s?(?![a-z])", folded_text))


def is_same_site(name: str, other: str) -> bool:
    """Whether two names are one site's: `A. Orc Lair` is `Orc Lair`, but not `B. Orc Lair`."""
    keys = {fold_phrase(key[0]) for key in map(_SITE_KEY.match, (name, other)) if key}
    return len(keys) < 2 and bare_name(name) == bare_name(other) != ""


def is_the_town(name: str, town_name: str) -> bool:
    """Whether a site's name is the town's: `Village of Ashby` is Ashby, but `Crypts beneath Ashby` is not."""
    town = bare_name(town_name)
    return bool(town) and _SETTLEMENT.sub("", bare_name(name)) == _SETTLEMENT.sub("", town)
