"""Sentences from the templates in `text/`, in the language of one book.

In a template, `{pool}` is a draw from that pool, `{Pool}` the same in title case, `{2-9}` a number and `[a|b]` a
choice. `*bold*` and `_italic_` are kept for the typesetter, and `§` stands for a key that the caller supplies.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random

from .languages import Translator

SLOT = re.compile(r"\{([\w-]+)\}")
CHOICE = re.compile(r"\[([^\[\]]*)\]")
ARTICLE = re.compile(r"\b([Aa]) (?=[*_]?[aeiouAEIOU])")


@cache
def pools() -> dict[str, list[str]]:
    """Map each pool's name to its members, which are written one to a line or separated by commas."""
    found = {}
    for path in sorted(Path(__file__).with_name("text").glob("*.toml")):
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
        for name, text in tables.get("words", {}).items():
            found[name] = [word.strip() for word in text.split(",")]
        for name, text in tables.get("lines", {}).items():
            found[name] = text.strip().splitlines()
    return found


class Prose:
    """One book's author, who has a language and favours some templates over others."""

    def __init__(self, random: Random, language: str) -> None:
        self.random = random
        self.translate = Translator(language, random.getrandbits(32))
        self._unused: dict[str, list[str]] = {}

    def say(self, template: str) -> str:
        """Fill a template and translate it."""
        return self.translate(ARTICLE.sub(r"\1n ", self._fill(template)))

    def name(self, pool: str) -> str:
        """A heading from a pool."""
        return capitalised(self.say(f"{{{pool}}}"))

    def sentences(self, sources: Sequence[str], count: int, keys: Sequence[str] = ()) -> str:
        """Some sentences, each from one of the pools, with one of `keys` wherever a template refers to a key."""
        text = " ".join(self.name(self.random.choice(sources)) for _ in range(count))
        return re.sub("§", lambda _: self.random.choice(keys) if keys else str(self.random.randint(1, 12)), text)

    def _fill(self, template: str) -> str:
        chosen = CHOICE.sub(lambda match: self.random.choice(match[1].split("|")), template)
        return SLOT.sub(lambda match: self._draw(match[1]), chosen)

    def _draw(self, slot: str) -> str:
        if slot[0].isdigit():
            low, high = slot.split("-")
            return str(self.random.randint(int(low), int(high)))
        pool = slot.lower()
        if not self._unused.get(pool):
            members = pools()[pool]
            self._unused[pool] = self.random.sample(members, max(1, len(members) * 3 // 4))
        text = self._fill(self._unused[pool].pop())
        return " ".join(map(capitalised, text.split())) if slot[0].isupper() else text


def capitalised(text: str) -> str:
    """The text with a capital first letter and the rest unchanged."""
    return text[:1].upper() + text[1:]
