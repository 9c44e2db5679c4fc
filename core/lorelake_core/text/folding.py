"""The one way to fold text for comparing: lower case, without accents or ligatures, in any script."""

import re
import unicodedata

from lorelake_core.text.word_splitting import letter_or_digit_runs

# Unicode does not split these into plain letters.
LETTER_SPELLINGS = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th"}

_ACCENT = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """`Cœur d'Été` gives `coeur d'ete`."""
    if text.isascii():
        return text.lower()
    text = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    for letter, spelling in LETTER_SPELLINGS.items():
        text = text.replace(letter, spelling)
    return text


def fold_phrase(text: str) -> str:
    """The folded words without punctuation, one space apart: `Cœur d'Été` gives `coeur d ete`."""
    return " ".join(letter_or_digit_runs(fold(text)))
