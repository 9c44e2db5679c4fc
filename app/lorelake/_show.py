"""Finds one dungeon and its room key."""

import lorelake_sql
from lorelake._values import Row
from lorelake_core.errors import InputError
from lorelake_core.text.search_words import padded
from lorelake_warehouse.connection import Connection, Rows, fetch

MAX_CHOICES_LISTED = 6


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
