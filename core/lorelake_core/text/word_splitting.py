"""Fast ways to split text into words, and to cache a function of one word."""

import re
from collections.abc import Callable
from typing import TypeVar

_Answer = TypeVar("_Answer")

MOST_WORDS_REMEMBERED = 100_000


def per_word(function: Callable[[str], _Answer]) -> Callable[[str], _Answer]:
    """Cache a function of one word. A hit is a bare dictionary look-up, and so quicker than `lru_cache`."""

    class Answers(dict[str, _Answer]):
        def __missing__(self, word: str) -> _Answer:
            if len(self) >= MOST_WORDS_REMEMBERED:
                self.clear()
            answer = self[word] = function(word)
            return answer

    return Answers().__getitem__


def _splitter(letter: str) -> Callable[[str], list[str]]:
    """Make a function that finds every run of this class of characters, several times as fast as `re.findall`."""
    other_beyond_ascii = re.compile(rf"[^\x00-\x7f](?<!{letter})")
    spaces = bytes(code if code > 0x7F or re.match(letter, chr(code)) else ord(" ") for code in range(256))

    def split(text: str) -> list[str]:
        if not text.isascii():
            text = other_beyond_ascii.sub(" ", text)
        return text.encode().translate(spaces).decode().split()

    return split


letter_runs = _splitter(r"[^\W\d_]")
letter_or_digit_runs = _splitter(r"[^\W_]")
