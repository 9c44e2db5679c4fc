"""Finds dungeons and areas."""

from collections.abc import Sequence

import lorelake_sql
from lorelake._values import Row
from lorelake._wording import ocr_note
from lorelake_core.errors import InputError
from lorelake_core.text.search_words import fold_words, padded, passage
from lorelake_warehouse.connection import Connection, Rows, fetch

_NO_LIMIT = 2**62


def search(
    connection: Connection,
    words: str,
    monsters: Sequence[str],
    max_areas: int | None,
    party_level: int | None,
    system: str | None,
    limit: int | None,
) -> tuple[Rows, int]:
    """Return the best matches, and how many there were before the limit."""
    for text in (words, *monsters, system or ""):
        if text.strip() and not fold_words(text):
            raise InputError(f"{text!r} holds no word to look for. Give letters or digits.")
    parameters = {
        "words": sorted({f" {word} " for word in fold_words(words)}),
        "phrase": padded(words),
        "monsters": sorted({padded(monster) for monster in monsters if monster.strip()}),
        "max_areas": max_areas,
        "party_level": party_level,
        "system": padded(system) if system else None,
        "row_limit": _NO_LIMIT if limit is None else limit,
    }
    found = fetch(connection, lorelake_sql.load("views", "search").text, parameters)
    wanted = set(fold_words(words or " ".join(monsters)))
    columns = [name for name in found.columns if name not in ("ocr_share", "match_count")] + ["ocr_note"]
    records: list[Row] = [
        record | {"passage": passage(record["passage"], wanted), "ocr_note": ocr_note(record["ocr_share"]) or None}
        for record in found.records()
    ]
    values = [tuple(record[name] for name in columns) for record in records]
    return Rows(columns, values), int(records[0]["match_count"]) if records else 0
