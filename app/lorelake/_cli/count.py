"""The `count` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lorelake._cli.options import Format, FormatOption, LakeOption
from lorelake._cli.output import print_rows, say
from lorelake._values import printable
from lorelake_core.errors import InputError
from lorelake_core.maps.outputs.marks import is_marked, marked_png
from lorelake_core.maps.scenes.count_words import REASONS, what_was_counted
from lorelake_warehouse.store import Store

if TYPE_CHECKING:
    from lorelake_warehouse.connection import Connection


def count(
    scene: Annotated[str, typer.Argument(help="A map in the lake: its file name, path or source id.")],
    target: Annotated[str, typer.Option(metavar="CLASS", help="The object class or family to count.")],
    side: Annotated[
        str | None, typer.Option(metavar="left|right|above|below", help="Only those on this side of the river.")
    ] = None,
    along_bank: Annotated[
        bool, typer.Option("--along-bank", help="Judge the side by the real bank, and not the box round the river.")
    ] = False,
    on_path: Annotated[bool, typer.Option("--on-path", help="Only those that stand on a path.")] = False,
    within: Annotated[str | None, typer.Option(metavar="TERRITORY", help="Only those within this territory.")] = None,
    picture: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Also draw the count here.")] = None,
    lake: LakeOption = None,
    row_format: FormatOption = Format.TABLE,
) -> None:
    """Count a map's objects, with each one's box and the reason for each that is left out.

    \b
    Examples:
      lorelake count town --target house --side left --picture left.png
      lorelake count town --target house --side right --along-bank
      lorelake count village --target tree --within orchard --format json
    """
    from lorelake import _count
    from lorelake_warehouse.connection import connect, fetch

    if picture and picture.suffix.casefold() != ".png":
        raise InputError(f"--picture cannot be {picture}. Give a file name that ends in .png.")
    if picture and (picture.exists() or picture.is_symlink()) and not is_marked(str(picture)):
        raise InputError(f"{picture} is in the way, and lorelake did not draw it. Choose another --picture.")
    with connect(Store(lake)) as connection:
        path = _count.count(connection, scene, _count.Question(target, side, along_bank, on_path, within))
        rows = fetch(connection, "from counted")
        [counted] = rows.records()
        if picture:
            _save_picture(connection, counted, path.name, picture)
    if row_format is Format.TABLE:
        _print_count(counted)
    else:
        print_rows(*rows, row_format)


def _save_picture(connection: "Connection", counted: dict[str, Any], title: str, picture: Path) -> None:
    from lorelake_assets.steps.maps.map_rows import measured_map_from_rows
    from lorelake_core.maps.outputs.count_picture import draw_count
    from lorelake_core.saving.folder import make_folder
    from lorelake_warehouse.connection import fetch

    measured = measured_map_from_rows(
        lambda table: fetch(connection, f"from {table.name} where source_id = ?", [counted["source_id"]]).records()
    )
    make_folder(picture.parent, "--picture")
    picture.write_bytes(marked_png(draw_count(measured, title, counted)))
    say(f"Drew {picture}.")


def _print_count(counted: dict[str, Any]) -> None:
    trace = counted["trace"]
    print(printable(f"{what_was_counted(trace)}: {counted['answer']}"))
    if trace["side"]:
        print(f"The river is {trace['river_orientation']}, with bounds {trace['river_bounds']}.")
    if counted["answer"]:
        print()
        witnesses = zip(counted["instance_ids"], counted["boxes"], counted["points"], strict=True)
        numbered = [(number, *witness) for number, witness in enumerate(witnesses, start=1)]
        print_rows(["#", "counted", "box", "point"], numbered, Format.TABLE)
    if trace["left_out"]:
        print()
        others = [(other["instance_id"], other["box"], REASONS[other["reason"]]) for other in trace["left_out"]]
        print_rows(["left out", "box", "why"], others, Format.TABLE)
    if any(other["reason"] == "in_bend" for other in trace["left_out"]):
        say("--along-bank gives a side to those in a bend.")
