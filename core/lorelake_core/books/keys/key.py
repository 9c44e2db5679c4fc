"""An area's key, such as `5`, `4a`, `C10`, `1.8`, `B` or `XIV`: parsing, comparing and counting."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from lorelake_core.books.survey.slugs import canonical_slug

# `name` is for a place whose heading has no key. Parsing never gives it.
Alphabet = Literal["number", "capital", "small", "roman", "name"]

# The words that books put before a key, in English, German, French, Spanish and Italian.
KEY_WORD = (
    r"(?i:rooms?|[aá]reas?|locations?|caves?|chambers?|zones?|encounter|hex|site|floor"
    r"|r[aä]ume?|bereich|ort|zimmer|kammer|turm|salles?|pi[eè]ces?|lieu"
    r"|salas?|zonas?|habitaci[oó]n|c[aá]mara|stanz[ae]|luogo)"
)

_NUMBERED = re.compile(r"(?P<series>[A-Z]{1,2}[.-]?|[A-Z]?\d{1,2}[.-]|)(?P<number>\d{1,4})(?P<part>[A-Za-z]?)")
_DRESSED = re.compile(rf"(?:{KEY_WORD}\s+)?\W*(?P<key>\w(?:[\w.–-]*\w)?)\W*")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN_VALUES = {"X" * (value // 10) + _ROMAN_UNITS[value % 10]: value for value in range(1, 40)}


@dataclass(frozen=True, order=True, slots=True)
class Key:
    """A place in a sequence of keys. `C10b` is series C, number 10, part 2, and `IV` is Roman number 4.

    Keys are equal however they are printed (`04` and `4`), and those of one sequence sort in counting order.
    """

    alphabet: Alphabet
    series: str
    number: int
    part: int = 0
    label: str = field(default="", compare=False)  # as printed; `str()` gives the standard spelling

    def __str__(self) -> str:
        if self.alphabet == "number":
            return f"{self.series}{self.number}{chr(ord('a') + self.part - 1) if self.part else ''}"
        if self.alphabet == "roman":
            return "X" * (self.number // 10) + _ROMAN_UNITS[self.number % 10]
        return chr(ord("A" if self.alphabet == "capital" else "a") + self.number - 1)

    @property
    def sequence(self) -> tuple[Alphabet, str]:
        """What keys that count together have in common."""
        return self.alphabet, self.series

    @property
    def is_hex(self) -> bool:
        """Whether this is a hex map's column and row, such as 0304. Those ascend in jumps."""
        return len(self.label) == 4 and self.label.isdigit()

    @property
    def whole(self) -> "Key":
        """The key without its part: 4 for 4a."""
        return self.with_part(0) if self.part else self

    def with_part(self, part: int) -> "Key":
        return Key(self.alphabet, self.series, self.number, part)

    def step(self, count: int) -> "Key":
        """The whole key that is `count` places on in the sequence. It has no label."""
        return Key(self.alphabet, self.series, self.number + count)

    def follows(self, earlier: "Key", skipping: int = 0) -> bool:
        """Whether this key comes next after `earlier`, with at most `skipping` keys left out between them."""
        if self.sequence != earlier.sequence:
            return False
        if self.number == earlier.number:
            return 0 < self.part - earlier.part <= 1 + skipping
        return 0 < self.number - earlier.number <= 1 + skipping and self.part <= 1 + skipping


@lru_cache(maxsize=4096)
def key_readings(label: str) -> tuple[Key, ...]:
    """Each key that a bare label can be. `I`, `V` and `X` are Roman numerals and letters, in that order."""
    if found := _NUMBERED.fullmatch(label.replace("–", "-")):
        series = found["series"]
        # `B-3` is B3, and `1-8` is 1.8.
        series = series.replace("-", ".") if series[:1].isdigit() else re.sub(r"(?<=[A-Z])-", "", series)
        return (Key("number", series, int(found["number"]), _letter_number(found["part"]), label),)
    readings = [Key("roman", "", _ROMAN_VALUES[label], 0, label)] if label in _ROMAN_VALUES else []
    if len(label) == 1 and label.isascii() and label.isalpha():
        readings.append(Key("capital" if label.isupper() else "small", "", _letter_number(label), 0, label))
    return tuple(readings)


def _letter_number(letter: str) -> int:
    return ord(letter.upper()) - ord("A") + 1 if letter else 0


@lru_cache(maxsize=4096)
def parse_key(text: str) -> Key | None:
    """The key that a reader or a user means by `5.`, `(b)`, `Room 4a` or `①`; None for a name such as `Jail Area`.

    Case is ignored. `I`, `V` and `X` are taken as letters; `parse_keys` tells them from numerals.
    """
    found = _DRESSED.fullmatch(unicodedata.normalize("NFKC", text).strip().upper())
    readings = key_readings(found["key"]) if found else ()
    return readings[-1] if readings else None


def parse_keys(texts: Iterable[str]) -> list[Key | None]:
    """Parse the keys of one list. `I`, `V` and `X` are numerals if more of the others are numerals than letters."""
    keys = list(map(parse_key, texts))
    alphabets = [key.alphabet for key in keys if key and len(key_readings(key.label)) == 1]
    if alphabets.count("roman") > alphabets.count("capital"):
        return [key and key_readings(key.label)[0] for key in keys]
    return keys


def is_same_key(one: str, other: str) -> bool:
    """Whether two labels mean one area, as `Room 4`, `4.` and `4` do. Names are compared by their slugs."""
    return not key_forms(one).isdisjoint(key_forms(other))


@lru_cache(maxsize=4096)
def key_forms(label: str) -> frozenset[Key | str]:
    """The label's key, if it is one, and its slug. Labels that share either mean one area."""
    key, slug = parse_key(label), canonical_slug(label) or label.casefold()
    return frozenset([key, slug] if key else [slug])
