"""What search knows of each language: its stemmer, and the words that say nothing of a subject."""

import tomllib
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import Stemmer

from lorelake_core.text.folding import fold
from lorelake_core.text.plurals import stem
from lorelake_core.text.word_splitting import letter_or_digit_runs, per_word

_LISTS = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
FUNCTION_WORDS: dict[str, list[str]] = {name: words.split() for name, words in _LISTS["function_words"].items()}
REQUEST_WORDS: dict[str, list[str]] = {name: words.split() for name, words in _LISTS["request_words"].items()}
SENTENCE_WORDS = 6


class Word(NamedTuple):
    word: str  # folded
    form: str  # also without a plural ending, as `fold_words` gives it
    stem: str  # Snowball's, folded


def printed_words(text: str) -> list[str]:
    """The text's words in lower case. They keep their accents, which the stemmers need."""
    return letter_or_digit_runs(unicodedata.normalize("NFKC", text).lower())


def likeliest_language(counts: Mapping[str, int]) -> str:
    """The language with the most function words among these counted words; English if there are none."""
    return max(FUNCTION_WORDS, key=lambda language: sum(counts.get(word, 0) for word in FUNCTION_WORDS[language]))


@cache
def analyzer(language: str) -> Callable[[str], Word]:
    """Make a function that folds and stems one printed word of this language."""
    stemmer = Stemmer.Stemmer(language, 0)

    def analyze(printed: str) -> Word:
        word = fold(printed)
        return Word(word, stem(word), fold(stemmer.stemWord(printed)))

    return per_word(analyze)


def query_language(query: str) -> str:
    return likeliest_language(Counter(map(fold, printed_words(query))))


def subject_words(query: str) -> list[str]:
    """The printed words of a query that say what it is about, or all of them if none does."""
    words = printed_words(query)
    language = query_language(query)
    filler = set(FUNCTION_WORDS[language])
    if len(words) >= SENTENCE_WORDS and not filler.isdisjoint(map(fold, words)):
        filler.update(REQUEST_WORDS.get(language, ()))
    return [word for word in words if fold(word) not in filler] or words
