"""Splits text into words as a regular expression would, but several times as fast."""

import re
import unicodedata
from collections.abc import Callable

_ACCENT = re.compile("[\u0300-\u036f]")


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def _splitter(letter: str) -> Callable[[str], list[str]]:
    """A function that finds every run of characters in this class, by turning all others into spaces."""
    other_beyond_ascii = re.compile(rf"[^\x00-\x7f](?<!{letter})")
    spaces = bytes(code if code > 0x7F or re.match(letter, chr(code)) else ord(" ") for code in range(256))

    def split(text: str) -> list[str]:
        if not text.isascii():
            text = other_beyond_ascii.sub(" ", text)
        return text.encode().translate(spaces).decode().split()

    return split


letter_runs = _splitter(r"[^\W\d_]")
letter_or_digit_runs = _splitter(r"[^\W_]")
