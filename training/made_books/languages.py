"""Word-for-word translation of English, by a glossary or by a seeded cipher."""

import re
import tomllib
from functools import cache
from pathlib import Path
from random import Random

KNOWN = ("de", "fr", "es", "it", "pt")
# ISO 639-2 keeps this code for private use.
UNKNOWN = "qaa"
# A word that touches a digit is dice notation or a key, and stays as it is.
WORD = re.compile(r"(?<![A-Za-z\d])[A-Za-z]+(?:’[a-z]+)?(?![A-Za-z\d])")


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).with_name("text") / "languages.toml").read_text(encoding="utf-8"))


class Translator:
    """Replaces each word by the glossary's, or by an invented one that stays the same throughout a book."""

    def __init__(self, language: str, seed: int) -> None:
        self.language = language
        self._random = Random(seed)
        self._words: dict[str, str] = {}
        if language in KNOWN:
            column = KNOWN.index(language)
            self._words = {word: row.split("|")[column] for word, row in _tables()["glossary"].items()}
            self._syllables = _tables()["syllables"][language].split()
        else:
            onsets = self._random.sample([*"bdfghjklmnprstvzšž", "kr", "st", "sz", "ch", "ng", "", "tr"], 14)
            vowels = [*"aeiou", *self._random.sample([*"yäöåøáéíú", "aa", "ij", "ei"], 2)]
            codas = ["", "", "", *self._random.sample("nrstklm", 3)]
            self._syllables = ["".join(map(self._random.choice, (onsets, vowels, codas))) for _ in range(160)]
        self._letters_per_syllable = self._random.uniform(2.2, 3.2)

    def __call__(self, text: str) -> str:
        """Translate the text, keeping capitals, digits and punctuation."""
        return text if self.language == "en" else WORD.sub(self._replace, text)

    def _replace(self, match: re.Match[str]) -> str:
        word = match[0]
        lower = word.lower()
        if lower not in self._words:
            self._words[lower] = self._invent(lower)
        new = self._words[lower]
        if word.isupper() and len(word) > 1:
            return new.upper()
        return new[0].upper() + new[1:] if word[0].isupper() else new

    def _invent(self, word: str) -> str:
        if self.language in KNOWN and word.endswith("s") and word[:-1] in self._words:
            return self._words[word[:-1]] + {"de": "e", "it": ""}.get(self.language, "s")
        count = max(1, round(len(word) / self._letters_per_syllable))
        new = "".join(self._random.choices(self._syllables, k=count))
        return new.capitalize() if self.language == "de" and len(word) > 4 and self._random.random() < 0.4 else new
