"""Keys as things that can be counted: `5`, `4a`, `C10`, `1.8`, `B`."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

LETTERS = "letters"  # the series of keys that are a single letter

# The words that books put before a key, in English, German, French, Spanish and Italian.
KEY_WORD = (
    r"(?i:rooms?|[aá]reas?|locations?|caves?|chambers?|zones?|r[aä]ume?|bereich|salles?|pi[eè]ces?|salas?|zonas?"
    r"|habitaci[oó]n|stanz[ae])"
)
# A number with an optional series before it (`C10`, `B-2`, `1.8`) and part after it (`4a`), or one capital.
KEY = r"(?:(?:[A-Z]{1,2}-?|\d{1,2}\.)?\d{1,3}[A-Za-z]?|[A-Z])"

_WHOLE_KEY = re.compile(rf"(?:{KEY_WORD}\s+)?\W*(?:([A-Z]{{1,2}}-?|\d{{1,2}}[.-])?(\d{{1,3}})([A-Z]?)|([A-Z]))\W*")


class Key(NamedTuple):
    """A key's place in its series. `C10a` is series `C`, number 10, part 1."""

    series: str
    number: int
    part: int = 0

    def __str__(self) -> str:
        if self.series == LETTERS:
            return chr(ord("A") + self.number - 1)
        return f"{self.series}{self.number}{chr(ord('a') + self.part - 1) if self.part else ''}"

    @property
    def whole(self) -> "Key":
        """The key without its part: 4 for 4a."""
        return Key(self.series, self.number)

    def step(self, count: int) -> "Key":
        return Key(self.series, self.number + count)

    def follows(self, earlier: "Key", skipping: int = 0) -> bool:
        """Whether this key comes next after `earlier`, with at most `skipping` keys left out between them."""
        if self.series != earlier.series:
            return False
        if self.number == earlier.number:
            return 0 < self.part - earlier.part <= 1 + skipping
        return 0 < self.number - earlier.number <= 1 + skipping and self.part <= 1 + skipping


@lru_cache(maxsize=4096)
def parse_key(printed: str) -> Key | None:
    """The key that `5.`, `(B)`, `Room 4a` or `①` stands for; None for a name such as `Jail Area`."""
    found = _WHOLE_KEY.fullmatch(unicodedata.normalize("NFKC", printed).strip().upper())
    if not found:
        return None
    series, number, part, letter = found.groups()
    if letter:
        return Key(LETTERS, _alphabet_position(letter))
    series = (series or "").rstrip("-.")
    return Key(f"{series}." if series.isdigit() else series, int(number), _alphabet_position(part) if part else 0)


def _alphabet_position(capital: str) -> int:
    return ord(capital) - ord("A") + 1
