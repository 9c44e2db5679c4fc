"""The word lists of vocabulary.toml, and a text as the tokens that they apply to."""

import re
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

from lorelake_core.books.documents.model import Document
from lorelake_core.books.lore.creatures import creature_singular
from lorelake_core.books.vocabulary.meanings import listed
from lorelake_core.text.folding import fold
from lorelake_core.text.word_splitting import per_word

_FILE = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))

AMOUNTS: dict[str, int] = _FILE["amount"]
NUMBERS: dict[str, dict[str, int]] = {
    language: {word: value for value, word in enumerate(words.split(), start=1)}
    for language, words in _FILE["number"].items()
}

# One mark, or a possessive ending. Naming the commonest characters first halves the time of a search.
_MARK = re.compile(r"([^a-z \w\s](?:(?<=['’])[sS]\b)?)")
_SAMPLE_PAGES, _SAMPLE_CHARS = 6, 1_200


def tokens_of(text: str) -> list[str]:
    """Each is a word or number, a possessive ending, one mark, or the end of a paragraph."""
    tokens = []
    for paragraph in " ".join(_MARK.split(text)).split("\n"):
        tokens += paragraph.split()
        tokens.append("\n")
    return tokens[:-1]


@per_word
def token_key(token: str) -> str:
    """The form in which tokens are compared: plain and creature_singular."""
    return creature_singular(fold(token).replace("’", "'"))


@cache
def words(meaning: str) -> frozenset[str]:
    return frozenset(map(token_key, _FILE["words"][meaning].split()))


# After an everyday word, these show that it names a place and no creature: "the guard room".
PLACES = frozenset(token_key(word.lstrip("-")) for word in listed("room") + listed("outpost"))


def language_of(document: Document) -> str:
    """Judged from pages all through the book, since licences and credits are often in English."""
    pages = document.pages[:: max(1, len(document.pages) // _SAMPLE_PAGES)]
    counts = Counter(" ".join(page.text[:_SAMPLE_CHARS] for page in pages).lower().split())
    commonest: dict[str, str] = _FILE["language"]
    return max(commonest, key=lambda language: sum(counts[word] for word in commonest[language].split()))
