"""Cleans the characters that a PDF stores, and spots a text layer that does not match what the page shows."""

import re
import unicodedata
from collections import Counter

SOFT_HYPHEN = "\u00ad"
_LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆĲĳ"
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufffe\uffff"
_CONTROLS = [*range(0x20), *range(0x7F, 0xA0)]
_SURROGATES = range(0xD800, 0xE000)
# Adobe's fonts keep small capitals and old-style figures at private codes, this far above the plain characters.
_VARIANT_OFFSET = 0xF700
_VARIANTS = "!$&0123456789?abcdefghijklmnopqrstuvwxyz¡¢¿àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿ"

_REPLACEMENTS: dict[int, str] = {
    **{code: " " if chr(code).isspace() else "" for code in _CONTROLS},
    **dict.fromkeys(_SURROGATES, "\ufffd"),
    **{ord(character): "" for character in _INVISIBLE},
    **{ord(ligature): unicodedata.normalize("NFKC", ligature) for ligature in _LIGATURES},
    **{_VARIANT_OFFSET + ord(character): character for character in _VARIANTS},
    ord("\u2010"): "-",
    ord("\u2011"): "-",
}
# One search for anything in the table is far cheaper than translating every line.
_NEEDS_REPLACING = re.compile(f"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2010\u2011\uf721-\uf7ff{_INVISIBLE}{_LIGATURES}]")

SAMPLE_CHARS = 600
FEWEST_CHARS = 20
FEWEST_LETTERS = 150
# Languages in the Latin alphabet have 33 to 48 vowels in 100 letters; a font's wrong table gives about 20.
FEWEST_VOWELS = 0.24
MOST_VOWELLESS_WORDS = 0.1  # even a language rich in consonants puts a vowel in nearly every word
VOWELS = "aeiouyàáâãäåæèéêëìíîïòóôõöøùúûüý"
# Leader dots and maps drawn in characters use a few signs very often; a wrong table uses them all.
FAVOURITE_SIGNS = 6
MOST_OTHER_SIGNS = 0.15

_UNMAPPED = re.compile("[\ufffd\ue000-\uf8ff]")
_LONG_WORD = re.compile(r"[a-zß-ý]{5,}")  # short ones may be abbreviations: HD, STR, XP
_SIGN = re.compile(r"[!-/:-@\[-`{-~]")


def clean_text(text: str) -> str:
    """Spell out ligatures, compose accents, drop what is invisible, and leave single spaces between words."""
    if not text.isascii():
        if _NEEDS_REPLACING.search(text):
            # A soft hyphen is printed only where the line breaks at it.
            ending = "-" if text.rstrip().endswith(SOFT_HYPHEN) else ""
            text = text.translate(_REPLACEMENTS).rstrip().removesuffix(ending) + ending
        return " ".join(unicodedata.normalize("NFC", text).split())
    if not text.isprintable():
        text = text.translate(_REPLACEMENTS)
    return " ".join(text.split()) if "  " in text else text.strip()


def is_garbled(text: str) -> bool:
    start = max(len(text) - SAMPLE_CHARS, 0) // 2
    sample = text[start : start + SAMPLE_CHARS].lower()
    if len(sample) < FEWEST_CHARS or not _looks_garbled(sample):
        return False
    return _looks_garbled(text.lower())


def _is_varied(letters: str) -> bool:
    """Whether no letter dominates. A map drawn in letters repeats one far more than any language does."""
    return max(map(letters.count, set(letters))) < len(letters) / 4


def _looks_garbled(text: str) -> bool:
    unmapped = _UNMAPPED.findall(text)
    # Tick boxes and dice from a symbol font are unmapped too, but never make up this much of a page.
    if len(unmapped) > 2 * len(text.replace(" ", "")) / 3:
        return True
    words = _LONG_WORD.findall(text)
    letters = "".join(words)
    if len(letters) >= FEWEST_LETTERS:
        return (
            sum(map(letters.count, VOWELS)) < FEWEST_VOWELS * len(letters)
            and sum(map(set(VOWELS).isdisjoint, words)) > MOST_VOWELLESS_WORDS * len(words)
            and _is_varied(letters)
        )
    rarer_signs = Counter(_SIGN.findall(text)).most_common()[FAVOURITE_SIGNS:]
    return len(text) >= FEWEST_LETTERS and sum(count for _, count in rarer_signs) > MOST_OTHER_SIGNS * len(text)
