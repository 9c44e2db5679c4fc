"""The `show` command."""

from typing import Annotated

import typer

from lorelake._cli.options import Format, FormatOption, LakeOption
from lorelake._cli.output import print_rows
from lorelake_warehouse.store import Store


def show(
    dungeon: Annotated[str, typer.Argument(help="Its name or id, or part of its name or its book's.")],
    key: Annotated[str | None, typer.Argument(help="One area's key or name; 2/4 is area 4 of level 2.")] = None,
    book: Annotated[str | None, typer.Option(help="Part of its book's title or file name.")] = None,
    key_only: Annotated[bool, typer.Option("--key-only", help="Leave out the text around the key.")] = False,
    lake: LakeOption = None,
    row_format: FormatOption = Format.TABLE,
) -> None:
    """Print one dungeon, or one of its areas.

    \b
    Examples:
      lorelake show "salt mine"
      lorelake show "salt mine" 8
      lorelake show crypt --book harrow --format json
    """
    from lorelake._show import find_areas, find_dungeon, room_key
    from lorelake_warehouse.connection import connect

    with connect(Store(lake)) as connection:
        found, text = find_dungeon(connection, dungeon, book)
    areas = [area for area in text.areas if area["dungeon_id"] == found["dungeon_id"]]
    chosen = areas if key is None else find_areas(areas, key)
    if row_format is not Format.TABLE:
        print_rows(*room_key(chosen), row_format)
        return

    from lorelake._cli.dungeon_printer import DungeonPrinter

    printer = DungeonPrinter(found, areas, text)
    if not found["dungeon_id"]:
        printer.unkeyed_book()
    elif key is None:
        printer.dungeon(key_only)
    else:
        printer.rooms(chosen)
