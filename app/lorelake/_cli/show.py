"""The `show` command."""

import shutil
import textwrap
from collections.abc import Iterator
from typing import Annotated

import typer

from lorelake._cli.options import Format, FormatOption, LakeOption
from lorelake._cli.output import print_lines, print_rows
from lorelake._values import Row
from lorelake._wording import area_heading, ocr_note, page_range, party_levels, plural
from lorelake_warehouse.store import Store

MAX_TEXT_WIDTH = 100


def show(
    dungeon: Annotated[str, typer.Argument(help="Its name or id, or part of its name or its book's.")],
    book: Annotated[str | None, typer.Option(help="Part of its book's title or file name.")] = None,
    lake: LakeOption = None,
    row_format: FormatOption = Format.TABLE,
) -> None:
    """Print one dungeon's room key.

    \b
    Examples:
      lorelake show "salt mine"
      lorelake show crypt --book harrow --format json
    """
    from lorelake._show import find_dungeon, room_key
    from lorelake_warehouse.connection import connect

    with connect(Store(lake)) as connection:
        found = find_dungeon(connection, dungeon, book)
        rows = room_key(connection, found)
    if row_format is Format.TABLE:
        print_lines(_room_key_lines(found, rows.records()))
    else:
        print_rows(*rows, row_format)


def _room_key_lines(dungeon: Row, areas: list[Row]) -> Iterator[str]:
    yield dungeon["name"] or dungeon["dungeon_id"]
    facts = [dungeon["title"], dungeon["file"], dungeon["system"], party_levels(dungeon), plural(len(areas), "area")]
    facts.append(None if dungeon["confidence"] is None else f"confidence {dungeon['confidence']:.2f}")
    yield " · ".join(filter(None, [*facts, ocr_note(dungeon["ocr_share"])]))
    level = areas[0]["level"] if len({area["level"] for area in areas}) == 1 else None
    for area in areas:
        if area["level"] != level:
            level = area["level"]
            yield from ("", f"LEVEL {level}")
        yield from ("", f"{area_heading(area['key'], area['name'])} ({page_range(area['pages'])})")
        if area["monsters"]:
            counted = (f"{m['name']} ×{m['count']}" if m["count"] else m["name"] for m in area["monsters"])
            yield from _wrapped(f"Monsters: {', '.join(counted)}")
        yield from _wrapped(area["text"] or "Its entry was not found on the page.")


def _wrapped(text: str) -> Iterator[str]:
    width = min(shutil.get_terminal_size().columns, MAX_TEXT_WIDTH)
    for paragraph in text.splitlines():
        yield from textwrap.wrap(paragraph, width, initial_indent="    ", subsequent_indent="    ")
