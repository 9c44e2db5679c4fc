"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer

from lorelake_core.errors import InputError


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


LakeOption = Annotated[
    str | None, typer.Option("--lake", metavar="DIR", help="The lake. Default: $LORELAKE_LAKE, else ./lake.")
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
WorkersOption = Annotated[
    int | None, typer.Option(min=1, help="Worker processes; 1 works in this process. Default: one for each core.")
]
WorldSizeOption = Annotated[
    str | None, typer.Option(metavar="WxD", help="The maps' width and depth in metres, such as 120x80.")
]


def parse_world_size(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        width, depth = map(float, text.lower().replace("×", "x").split("x"))
    except ValueError:
        width = depth = 0
    if not (0 < width < float("inf") and 0 < depth < float("inf")):
        raise InputError(f"--world-size cannot be {text!r}. Give a width and a depth in metres, such as 120x80.")
    return width, depth
