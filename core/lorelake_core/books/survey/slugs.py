"""The canonical form of names and keys."""

import re
import unicodedata
from collections.abc import Sequence

from lorelake_core.saving.names import number_repeats

_SEPARATORS = re.compile(r"[^a-z0-9]+")


def canonical_slug(text: str) -> str:
    """`Château d'Été` gives `chateau-d-ete`. Text with no Latin letter or digit gives an empty slug."""
    ascii_text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return _SEPARATORS.sub("-", ascii_text.lower()).strip("-")


def unique_slugs(texts: Sequence[str], fallback: str) -> list[str]:
    """A distinct slug for each text; one that has none is called `fallback-<position>`.

    Every slug is reserved first, so a printed `5-2` keeps its key: 5, 5, 5-2 give 5, 5-3, 5-2.
    """
    return number_repeats(canonical_slug(text) or f"{fallback}-{position}" for position, text in enumerate(texts, 1))
