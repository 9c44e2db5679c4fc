"""Finds one dungeon, its areas and its book's text."""

import lorelake_sql
from lorelake._passages.book import BookText
from lorelake._values import Row
from lorelake._wording import plural, printed_key
from lorelake_core.books.keys.key import is_same_key
from lorelake_core.errors import InputError
from lorelake_core.text.search_words import padded
from lorelake_warehouse.connection import Connection, Rows, fetch

MAX_CHOICES_LISTED = 6
MAX_KEYS_LISTED = 30


def find_dungeon(connection: Connection, name: str, book: str | None) -> tuple[Row, BookText]:
    """Find one dungeon, and its book's text. Failing that, find a book with no keyed site: it has no `dungeon_id`."""
    dungeons = _records(connection, "dungeon_names")
    matches = _dungeons_called(_of_book(dungeons, book), name) or [
        row | {"dungeon_id": None} for row in _of_book(_of_book(_records(connection, "unkeyed_books"), book), name)
    ]
    if not matches:
        where = f" in a book called {book!r}" if book else ""
        raise InputError(f"No dungeon is called {name!r}{where}. `lorelake search` lists them.")
    if len(matches) > 1:
        choices = [f"{_address(row)} ({row['file']})" for row in matches[:MAX_CHOICES_LISTED]]
        more = ", …" if len(matches) > len(choices) else "."
        fits = plural(len(matches), "dungeon" if matches[0]["dungeon_id"] else "book")
        raise InputError(f"{name!r} fits {fits}. Add --book, or give one of: {', '.join(choices)}{more}")
    source_id = matches[0]["source_id"]
    areas, passages = (_records(connection, query, source_id=source_id) for query in ("book_areas", "book_passages"))
    return matches[0], BookText([row for row in dungeons if row["source_id"] == source_id], areas, passages)


def find_areas(areas: list[Row], key: str) -> list[Row]:
    """The areas with this key (`4`, or `2/4` on level 2), else with this name, else with these words in their name."""
    level, _, on_level = key.partition("/")
    wanted = padded(key)
    matches = (
        [area for area in areas if key == area["area_id"] or is_same_key(key, printed_key(area))]
        or [area for area in areas if level == str(area["level"]) and is_same_key(on_level, printed_key(area))]
        or [area for area in areas if wanted.strip() and wanted == padded(area["name"])]
        or [area for area in areas if wanted.strip() and not key.isdigit() and wanted in padded(area["name"])]
    )
    if not matches:
        keys = list(dict.fromkeys(map(printed_key, areas)))
        listed = ", ".join(keys[:MAX_KEYS_LISTED]) + (f", … {keys[-1]}" if len(keys) > MAX_KEYS_LISTED else "")
        remedy = f"Its keys are: {listed}." if keys else "The book has no keyed site, so leave the key out."
        raise InputError(f"There is no area {key!r}. {remedy}")
    return matches


def room_key(areas: list[Row]) -> Rows:
    """The areas as the rows that `show` gives for JSON and CSV."""
    values = []
    for area in areas:
        monsters = [{"name": monster["name"], "count": monster["count"]} for monster in area["monsters"]]
        values.append(
            (area["level"], printed_key(area), area["name"], area["kind"], area["source_pages"], monsters, area["text"])
        )
    return Rows(["level", "key", "name", "kind", "pages", "monsters", "text"], values)


def _records(connection: Connection, view: str, **parameters: str) -> list[Row]:
    return fetch(connection, lorelake_sql.load("views", view).text, parameters).records()


def _address(row: Row) -> str:
    return "/".join(filter(None, [row["source_id"], row["dungeon_id"]]))


def _dungeons_called(dungeons: list[Row], name: str) -> list[Row]:
    """The dungeons with this id, else this whole name, else these words in their name, else in their book's."""
    wanted = padded(name)
    return (
        [row for row in dungeons if name in (row["dungeon_id"], _address(row))]
        or [row for row in dungeons if wanted == padded(row["name"])]
        or [row for row in dungeons if wanted in padded(row["name"])]
        or [row for row in dungeons if _is_in_book(row, name)]
    )


def _of_book(rows: list[Row], book: str | None) -> list[Row]:
    if not book:
        return rows
    exact = [row for row in rows if book in (row["source_id"], row["file"], row["title"])]
    return exact or [row for row in rows if _is_in_book(row, book)]


def _is_in_book(dungeon: Row, book: str) -> bool:
    return padded(book) in padded(dungeon["title"]) + padded(dungeon["file"])
