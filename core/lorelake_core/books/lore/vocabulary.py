"""Splits text into tokens, and gives the word lists of vocabulary/lore.toml in the same form."""

import re
from collections import Counter
from functools import cache

from lorelake_core.books.documents.model import Document
from lorelake_core.books.lore.creatures import creature_singular
from lorelake_core.books.vocabulary.lists import listed, word_file
from lorelake_core.text.folding import fold
from lorelake_core.text.word_splitting import per_word

_FILE = word_file("lore")

AMOUNTS: dict[str, int] = _FILE["amount"]
NUMBERS: dict[str, dict[str, int]] = {
    language: {word: value for value, word in enumerate(words.split(), start=1)}
    for language, words in _FILE["number"].items()
}

# One mark, or a possessive ending. Naming the commonest characters first halves the time of a search.
_MARK = re.compile(r"([^a-z \w\s](?:(?<=['’])[sS]\b)?)")
_MOST_DIGITS = 3  # more is a year or a treasure
_SPACE_IN_A_WORD = re.compile(r" (?=[-'’])|(?<=[-'’]) ")
_SAMPLE_PAGES, _SAMPLE_CHARS = 6, 1_200


def tokens_of(text: str) -> list[str]:
    """Split text into words, numbers, possessive endings, single marks and paragraph ends."""
    tokens = []
    for paragraph in " ".join(_MARK.split(text)).split("\n"):
        tokens += paragraph.split()
        tokens.append("\n")
    return tokens[:-1]


@per_word
def token_form(token: str) -> str:
    """The form in which tokens are compared: folded and singular."""
    return creature_singular(fold(token).replace("’", "'"))


@cache
def words(*meanings: str) -> frozenset[str]:
    """The forms of the words in these lists."""
    entries = [entry for meaning in meanings for entry in _FILE["words"][meaning].split()]
    found = [word for entry in entries for word in (listed(entry[1:]) if entry.startswith("+") else [entry])]
    return frozenset(token_form(word.lstrip("-")) for word in found)


class TokenizedText:
    """A text's `tokens` as printed, and their `forms` for comparing. An index out of range is an empty token."""

    def __init__(self, text: str, language: str, *, is_keyed: bool = False) -> None:
        self.language = language
        self.is_keyed = is_keyed  # it opens with an area's key, which counts nothing
        self.tokens = tokens_of(text.replace("_", " "))
        self.forms = list(map(token_form, self.tokens))

    def form(self, at: int) -> str:
        return self.forms[at] if 0 <= at < len(self.forms) else ""

    def places_of(self, forms: frozenset[str]) -> list[int]:
        return [at for at, form in enumerate(self.forms) if form in forms]

    def printed(self, start: int, end: int) -> str:
        return _SPACE_IN_A_WORD.sub("", " ".join(self.tokens[start:end]))

    def is_plural(self, at: int) -> bool:
        return 0 <= at < len(self.forms) and fold(self.tokens[at]) != self.forms[at]

    def is_title(self, at: int) -> bool:
        return self.form(at).isalpha() and self.tokens[at].istitle()

    def number(self, at: int) -> int | None:
        form = self.form(at)
        if form.isdecimal():
            return int(form) if len(form) <= _MOST_DIGITS else None
        return (NUMBERS[self.language].get(fold(self.tokens[at])) or AMOUNTS.get(form)) if form else None

    def is_dice(self, at: int) -> bool:
        dice, die, sides = self.form(at).replace("w", "d").partition("d")  # German dice are "2W6"
        return bool(die) and sides.isdecimal() and (not dice or dice.isdecimal())


def language_of(document: Document) -> str:
    """The book's language, judged from pages all through it, since licences and credits are often in English."""
    pages = document.pages[:: max(1, len(document.pages) // _SAMPLE_PAGES)]
    counts = Counter(" ".join(page.text[:_SAMPLE_CHARS] for page in pages).lower().split())
    commonest: dict[str, str] = _FILE["language"]
    return max(commonest, key=lambda language: sum(counts[word] for word in commonest[language].split()))
