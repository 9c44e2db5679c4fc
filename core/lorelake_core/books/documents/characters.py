"""Turns the characters a PDF stores into the ones a person would type."""

import re
import unicodedata

SOFT_HYPHEN = "\u00ad"
_LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆĲĳ"
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufffe\uffff"
_CONTROLS = [*range(0x20), *range(0x7F, 0xA0)]
_SURROGATES = range(0xD800, 0xE000)

_REPLACEMENTS: dict[int, str] = {
    **{code: " " if chr(code).isspace() else "" for code in _CONTROLS},
    **dict.fromkeys(_SURROGATES, "\ufffd"),
    **{ord(character): "" for character in _INVISIBLE},
    **{ord(ligature): unicodedata.normalize("NFKC", ligature) for ligature in _LIGATURES},
    ord("\u2010"): "-",
    ord("\u2011"): "-",
}
# One search for anything in the table is far cheaper than translating every line.
_NEEDS_REPLACING = re.compile(f"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2010\u2011{_INVISIBLE}{_LIGATURES}]")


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
