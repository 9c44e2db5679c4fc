"""File names made from users' text, legal on Windows, macOS and Linux."""

import re
import unicodedata
from collections.abc import Iterable

from lorelake_core.text.display import clean_line

# Leaves room for a prefix, a suffix and a parent folder within Windows's 260 characters.
MAX_NAME_BYTES = 80

# What Windows forbids, and the marks that would show the rest of a name backwards.
_ILLEGAL = re.compile('[<>:"/\\\\|?*\N{REPLACEMENT CHARACTER}\u202a-\u202e\u2066-\u2069]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def safe_name(text: str) -> str:
    """Make one part of a path from text. The result is neither hidden nor empty, and keeps any alphabet."""
    name = _ILLEGAL.sub("_", unicodedata.normalize("NFC", clean_line(text)))
    name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore").strip(". ")
    return f"_{name}" if not name or _WINDOWS_DEVICE.match(name) else name


def distinct_names(texts: Iterable[str]) -> list[str]:
    """A safe name for each text, distinct even on a disk that ignores letter case."""
    return number_repeats(map(safe_name, texts))


def number_repeats(given: Iterable[str]) -> list[str]:
    """Add -2, -3 and so on to repeated names, ignoring case and skipping any name that is given itself."""
    names = list(given)
    reserved = {name.casefold() for name in names}
    last_number: dict[str, int] = {}
    for position, name in enumerate(names):
        folded = name.casefold()
        number = last_number.get(folded, 0) + 1
        if number > 1:
            while f"{folded}-{number}" in reserved:
                number += 1
            names[position] = f"{name}-{number}"
            reserved.add(f"{folded}-{number}")
        last_number[folded] = number
    return names
