"""Finds dungeons and areas."""

from collections.abc import Sequence

import lorelake_sql
from lorelake._values import Row
from lorelake._wording import ocr_note
from lorelake_core.errors import InputError
from lorelake_core.text.search_words import fold_words, padded, passage
from lorelake_warehouse.connection import Connection, Rows, fetch

MAX_CHOICES_LISTED = 6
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


def find_dungeon(connection: Connection, name: str, book: str | None) -> Row:
    """Find one dungeon by its id, else its whole name, else part of its name, else its book's name."""
    dungeons = fetch(connection, lorelake_sql.load("views", "dungeon_names").text).records()
    if book:
        exact = [row for row in dungeons if book in (row["source_id"], row["file"], row["title"])]
        dungeons = exact or [row for row in dungeons if _is_in_book(row, book)]
    wanted = padded(name)
    matches = (
        [row for row in dungeons if name in (row["dungeon_id"], f"{row['source_id']}/{row['dungeon_id']}")]
        or [row for row in dungeons if wanted == padded(row["name"])]
        or [row for row in dungeons if wanted in padded(row["name"])]
        or [row for row in dungeons if _is_in_book(row, name)]
    )
    if not matches:
        where = f" in a book called {book!r}" if book else ""
        raise InputError(f"No dungeon is called {name!r}{where}. `lorelake search` lists them.")
    if len(matches) > 1:
        choices = [f"{row['source_id']}/{row['dungeon_id']} ({row['file']})" for row in matches[:MAX_CHOICES_LISTED]]
        more = ", …" if len(matches) > len(choices) else "."
        raise InputError(
            f"{name!r} fits {len(matches)} dungeons. Add --book, or give one of: {', '.join(choices)}{more}"
        )
    return matches[0]


def room_key(connection: Connection, dungeon: Row) -> Rows:
    place = {name: dungeon[name] for name in ("source_id", "dungeon_id")}
    return fetch(connection, lorelake_sql.load("views", "room_key").text, place)


def _is_in_book(dungeon: Row, book: str) -> bool:
    return padded(book) in padded(dungeon["title"]) + padded(dungeon["file"])
