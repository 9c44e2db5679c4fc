"""Options that several commands share."""

import math
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from lorelake_core.errors import InputError


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


class Effort(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    XHIGH = "xhigh"
    MAX = "max"


def _finite(dollars: float | None) -> float | None:
    if dollars is not None and not math.isfinite(dollars):
        raise typer.BadParameter("Give a number of dollars.")
    return dollars


LakeOption = Annotated[
    str | None, typer.Option("--lake", metavar="DIR", help="The lake. Default: $LORELAKE_LAKE, else ./lake.")
]
OutOption = Annotated[
    Path,
    typer.Option("--out", metavar="DIR", help="Where to write. Earlier outputs are replaced; your own files stay."),
]
OnlyOption = Annotated[
    list[str] | None,
    typer.Option("--only", metavar="NAME", help="Only this book or map: its title, file, folder or id. Repeatable."),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
WorkersOption = Annotated[
    int | None, typer.Option(min=1, help="Worker processes; 1 works in this process. Default: one for each core.")
]
WorldSizeOption = Annotated[
    str | None, typer.Option(metavar="WxD", help="The maps' width and depth in metres, such as 120x80.")
]
WindowPagesOption = Annotated[int | None, typer.Option(min=1, help="Pages in one reading window. Default: 50.")]
MaxUsdOption = Annotated[
    float | None, typer.Option(min=0, callback=_finite, help="The most to spend on Claude, in dollars.")
]
ModelOption = Annotated[str | None, typer.Option(help="Claude's model. Default: claude-sonnet-5-6.")]
EffortOption = Annotated[Effort | None, typer.Option(help="How hard Claude thinks. Default: medium.")]
BatchOption = Annotated[
    bool | None, typer.Option("--batch/--no-batch", help="Half price: submit now, and collect on a later run.")
]


def given(**flags: Any) -> dict[str, Any]:
    """Return the flags that the user gave, as settings."""
    return {
        name: value.value if isinstance(value, StrEnum) else value for name, value in flags.items() if value is not None
    }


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
