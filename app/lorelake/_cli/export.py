"""`export`."""

from enum import StrEnum
from typing import Annotated

import typer

from lorelake import _exports
from lorelake._cli.options import LakeOption, OutOption, given
from lorelake._cli.output import plural, say
from lorelake._values import printable
from lorelake_warehouse.store import Store

# A lost folder of pictures would otherwise print a line for each.
_MAX_SKIPPED_LINES = 20


class Annotation(StrEnum):
    BOXES = "boxes"
    POINTS = "points"


class Coordinates(StrEnum):
    PIXELS = "pixels"
    THOUSANDTHS = "0-1000"


def export(
    kind: Annotated[str, typer.Option("--to", metavar="KIND", help=f"One of: {', '.join(_exports.KINDS)}.")],
    out: OutOption,
    annotation: Annotated[
        Annotation | None, typer.Option(help="For trace: what marks each counted object. Default: boxes.")
    ] = None,
    coordinates: Annotated[
        Coordinates | None, typer.Option(help="For trace: the annotation's scale. Default: pixels.")
    ] = None,
    shard_size: Annotated[
        int | None,
        typer.Option(min=1, max=50_000, help=f"For trace: rows in a file. Default: {_exports.DEFAULT_SHARD_SIZE}."),
    ] = None,
    lake: LakeOption = None,
) -> None:
    """Write the lake's contents as files for other tools.

    \b
    Examples:
      lorelake export --to extracted --out build/maps
      lorelake export --to trace --out build/questions --coordinates 0-1000
    """
    options = given(annotation=annotation, coordinates=coordinates, shard_size=shard_size)
    exported = _exports.export(Store(lake), kind, out, **options)
    for line in exported.skipped[:_MAX_SKIPPED_LINES]:
        say(f"Left out {line}")
    if len(exported.skipped) > _MAX_SKIPPED_LINES:
        say(f"Left out {len(exported.skipped) - _MAX_SKIPPED_LINES:,} more, {len(exported.skipped):,} in all.")
    print(printable(f"Wrote {plural(exported.total, exported.noun)} to {out}."))
