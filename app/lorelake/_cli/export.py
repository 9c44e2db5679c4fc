"""`export`."""

from typing import Annotated

import typer

from lorelake import _exports
from lorelake._cli.options import LakeOption, OutOption
from lorelake._cli.output import plural, say
from lorelake._values import printable
from lorelake_warehouse.store import Store


def export(
    kind: Annotated[str, typer.Option("--to", metavar="KIND", help=f"One of: {', '.join(_exports.KINDS)}.")],
    out: OutOption,
    lake: LakeOption = None,
) -> None:
    """Write the lake's contents as files for other tools.

    \b
    Examples:
      lorelake export --to extracted --out build/maps
    """
    exported = _exports.export(Store(lake), kind, out)
    for line in exported.skipped:
        say(f"Left out {line}")
    print(printable(f"Wrote {plural(exported.total, exported.noun)} to {out}."))
