"""The word lists of vocabulary.toml, and a text as the tokens that they apply to."""

import re
import tomllib
from collections import Counter
from functools import lru_cache
from pathlib import Path

from lorelake_core.lore.creatures import plain, singular

_FILE = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))

AMOUNTS: dict[str, int] = _FILE["amount"]
NUMBERS: dict[str, dict[str, int]] = {
    language: {word: value for value, word in enumerate(words.split(), start=1)}
    for language, words in _FILE["number"].items()
}

# A word or number, a possessive ending, or one mark.
TOKEN = re.compile(r"\w+|['’][sS]\b|\S")
_LANGUAGE_SAMPLE_CHARS = 6_000


@lru_cache(maxsize=100_000)
def token_key(token: str) -> str:
    """The form in which tokens are compared: plain and singular."""
    return singular(plain(token).replace("’", "'"))


def words(meaning: str) -> frozenset[str]:
    return frozenset(map(token_key, _FILE["words"][meaning].split()))


def language_of(text: str) -> str:
    """Judged from the middle, since licences and credits at either end are often in English."""
    start = max(0, (len(text) - _LANGUAGE_SAMPLE_CHARS) // 2)
    counts = Counter(text[start : start + _LANGUAGE_SAMPLE_CHARS].lower().split())
    commonest: dict[str, str] = _FILE["language"]
    return max(commonest, key=lambda language: sum(counts[word] for word in commonest[language].split()))
