"""The `export` command."""

from enum import StrEnum
from typing import Annotated

import typer

from lorelake import _exports
from lorelake._cli.options import LakeOption, OnlyOption, OutOption, given
from lorelake._cli.output import print_lines, say, say_kept, warn_of_unapplied
from lorelake._wording import plural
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
    only: OnlyOption = None,
    decimal_comma: Annotated[
        bool, typer.Option("--decimal-comma", help="For csv: write 1,5 and separate cells with semicolons.")
    ] = False,
    foundry_version: Annotated[
        int | None,
        typer.Option(
            min=12, max=14, help=f"For foundry: the version that you run. Default: {_exports.DEFAULT_FOUNDRY_VERSION}."
        ),
    ] = None,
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
      lorelake export --to markdown --out ~/vault/Adventures
      lorelake export --to foundry --foundry-version 13 --out build/modules
      lorelake export --to vtt --out build/battle-maps
      lorelake export --to csv --out build/tables
      lorelake export --to osr-forge --only "salt stair" --out build/forge
      lorelake export --to extracted --out build/maps
      lorelake export --to trace --out build/questions --coordinates 0-1000
    """
    options = given(
        annotation=annotation,
        coordinates=coordinates,
        shard_size=shard_size,
        decimal_comma=decimal_comma or None,
        foundry_version=foundry_version,
    )
    store = Store(lake)
    exported = _exports.export(store, kind, out, only or (), **options)
    for line in exported.skipped[:_MAX_SKIPPED_LINES]:
        say(f"Left out {line}")
    if len(exported.skipped) > _MAX_SKIPPED_LINES:
        say(f"Left out {len(exported.skipped) - _MAX_SKIPPED_LINES:,} more, {len(exported.skipped):,} in all.")
    say_kept(exported.edited)
    warn_of_unapplied(store)
    if exported.removed_count:
        say(f"Removed {plural(exported.removed_count, 'file')} of the last export that this one does not have.")
    written = " and ".join(plural(count, noun) for noun, count in exported.counts.items() if count)
    print_lines([f"Wrote {written} to {out if out.name else out.absolute()}."])
