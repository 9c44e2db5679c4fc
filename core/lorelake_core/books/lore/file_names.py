"""The title that a file's name suggests."""

import re

from lorelake_core.books.lore.vocabulary import token_form, words

_EXTENSION = re.compile(r"(?:\.(?:pdf|docx?|odt|indd|pages|rtf|txt|md))+$", re.IGNORECASE)
_ASIDE = re.compile(
    r"\([^()]*\)|\[[^\[\]]*\]|^(?:0\d+|\d{4,})(?!\d)|^\d+(?:\. | - )"
)  # also a shop's or shelf's number
_HASH = re.compile(r"\b(?=[a-f]*\d)[\da-f]{8}[\da-f-]*\b", re.IGNORECASE)
_SEPARATOR = re.compile(r"%20|[_+\s]+")
_RUN_TOGETHER = re.compile(r"(?<=[a-zß-ÿ])(?<!Mc)(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-z]{4})(?=\d)")
# A version, a date, or a code that mixes letters and digits. "13th" and the 4 of "Level 4" are words.
_CODE = re.compile(r"(?!\d+(?:st|nd|rd|th)$)(?:(?=.*\d)(?=.*[a-z])[a-z\d.-]+|[\d.-]{4,}|\d\.\d|0\d+)", re.I)
_VERSION = re.compile(r"[ .-](?:v|ver|version|rev)[ .-]?\d.*", re.IGNORECASE)


def title_from_file_name(file_name: str) -> str:
    """`0412-TombOfAsh_v2_(web).pdf` gives `Tomb of Ash`. Empty for a name such as `download (3).pdf`."""
    stem = _ASIDE.sub(" ", _HASH.sub(" ", _EXTENSION.sub("", file_name)))
    stem = _VERSION.sub("", _SEPARATOR.sub(" ", stem).strip())
    has_spaces = " " in _ASIDE.sub("", file_name).replace(" .", ".")
    if not has_spaces:  # in a name with spaces, hyphens and capitals are meant
        stem = _RUN_TOGETHER.sub(" ", re.sub(r"[-.]", " ", stem))
    parts = [part for part in stem.split() if not _CODE.fullmatch(part)]
    while parts and (token_form(parts[-1]) in words("file_suffix") or not any(map(str.isalnum, parts[-1]))):
        if parts[:-1] and token_form(parts[-2]) in words("connective"):  # "Land of the Free"
            break
        parts.pop()
    if all(
        token_form(part) in words("file_default", "file_suffix") or len(part.encode()) < 3 or part.isdecimal()
        for part in parts
    ):
        return ""
    title = " ".join(parts).lstrip("-–— ")
    is_cased = has_spaces and not (title.islower() or title.isupper())
    return title if is_cased else " ".join(_capitalized(word, at == 0) for at, word in enumerate(title.split()))


def _capitalized(word: str, is_first: bool) -> str:
    if re.fullmatch(r"[IVX]{2,}|[ivx]{2,}", word):
        return word.upper()
    return word.lower() if token_form(word) in words("connective") and not is_first else word.capitalize()
