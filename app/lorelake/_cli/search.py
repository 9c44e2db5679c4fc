"""The `search` command."""

import shutil
import textwrap
from collections.abc import Iterator
from typing import Annotated

import typer

from lorelake._cli.options import Format, FormatOption, LakeOption
from lorelake._cli.output import print_lines, print_rows, say
from lorelake._values import Row
from lorelake._wording import party_levels, plural
from lorelake_warehouse.store import Store

MAX_TEXT_WIDTH = 100


def search(
    words: Annotated[list[str] | None, typer.Argument(help="Some words, a title or a sentence.")] = None,
    monster: Annotated[list[str] | None, typer.Option(help="A creature, or a type such as undead. Repeatable.")] = None,
    max_areas: Annotated[int | None, typer.Option(min=1, max=10**6, help="The most areas a dungeon may have.")] = None,
    party_level: Annotated[
        int | None, typer.Option(min=0, max=100, help="The party's level. Dungeons that state none come last.")
    ] = None,
    system: Annotated[str | None, typer.Option(help="The game system, or some words of its name.")] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Only whole matches, with no spelling corrected.")] = False,
    limit: Annotated[int, typer.Option(min=0, max=10**9, help="The most rows to print; 0 for all.")] = 20,
    lake: LakeOption = None,
    row_format: FormatOption = Format.TABLE,
) -> None:
    """Find any text by its words, or dungeons by their monsters, size and level. The best come first.

    \b
    Examples:
      lorelake search flooded crypt
      lorelake search --monster goblins --max-areas 12 --party-level 2
    """
    from lorelake import _search
    from lorelake_warehouse.connection import connect

    with connect(Store(lake)) as connection:
        rows, total, searched_for = _search.search(
            connection, " ".join(words or []), monster or [], max_areas, party_level, system, limit or None, exact
        )
    if searched_for:
        say(f"Searched for: {searched_for}")
    if row_format is not Format.TABLE:
        print_rows(*rows, row_format)
    elif rows.values:
        print_lines(line for match in rows.records() for line in _match_lines(match))
    if total > len(rows.values):
        say(f"These are the best {len(rows.values):,} of {total:,}. --limit 0 prints them all.")
    elif not total:
        say("Nothing matches.")


def _match_lines(match: Row) -> Iterator[str]:
    if match["dungeon_id"] is None:
        yield match["book"]
    else:
        yield f"{match['book']} › {match['dungeon']} ({plural(match['area_count'], 'area')}, {party_levels(match)})"
    place = [match["key"] and f"key {match['key']}", match["page"] and f"page {match['page']}", match["file"]]
    notes = [match["ocr_note"], "some of the words" if match["match"] == "some" else None]
    yield f"  {', '.join(filter(None, [*place, *notes]))}"
    yield from _wrapped(match["passage"])
    yield ""


def _wrapped(text: str) -> Iterator[str]:
    width = min(shutil.get_terminal_size().columns, MAX_TEXT_WIDTH)
    for paragraph in text.splitlines():
        yield from textwrap.wrap(paragraph, width, initial_indent="    ", subsequent_indent="    ")
