"""Guesses which key of a file a user meant."""

import re
from collections.abc import Collection
from difflib import get_close_matches

_MIN_PREFIX = 8  # `world_size` begins `world_size_meters`, but `name` is no slip for `name_of_author`


def meant_key(written: str, known: Collection[str], min_likeness: float = 0.8) -> str | None:
    """The known key that is nearly the written one, whatever their letter case and word separators."""
    keys, letters = {_letters(key): key for key in known}, _letters(written)
    close = get_close_matches(letters, keys, n=1, cutoff=min_likeness)
    longer = [key for key in keys if len(letters) >= _MIN_PREFIX and key.startswith(letters)]
    return next((keys[key] for key in (*close, *longer)), None)


def suggest_key(written: str, known: Collection[str]) -> str:
    """The remedy for a key that is refused."""
    meant = meant_key(written, known, min_likeness=0.6)
    return f"Did you mean `{meant}`?" if meant else f"Use one of: {', '.join(known)}."


def _letters(key: str) -> str:
    return re.sub(r"[\W_]", "", key.casefold())
