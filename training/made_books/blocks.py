"""What a book is made of before it is laid out on pages."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

Colour = tuple[float, float, float]
# A part of the truth file. The typesetter adds the page to it.
Label = dict[str, Any]
BLACK: Colour = (0, 0, 0)
WHITE: Colour = (1, 1, 1)


@dataclass(frozen=True)
class Type:
    """A face at a size and in a colour."""

    face: str
    size: float
    bold: bool = False
    italic: bool = False
    colour: Colour = BLACK


Run = tuple[str, Type]


@dataclass
class Paragraph:
    """A heading, a paragraph, an item of a list or a row of a table."""

    runs: list[Run]
    # Narrow cells to the left of the runs, each with its width in points.
    cells: list[tuple[float, list[Run]]] = field(default_factory=list)
    space_before: float = 0
    indent: float = 0
    first_indent: float = 0
    align: str = "left"
    # One of "", "rule", "bar" and "shade".
    ornament: str = ""
    # Text set against the right edge of the first line.
    right: Run | None = None
    keeps_with_next: bool = False
    starts_page: bool = False
    spans_columns: bool = False
    bookmark: tuple[int, str] | None = None
    labels: list[Label] = field(default_factory=list)


@dataclass
class Map:
    """A drawn map, in a column or on a page of its own, where call-outs may surround it."""

    keys: list[str]
    pages: list[int]
    fills_page: bool = False
    caption: str = ""
    callouts: list[list[Paragraph]] = field(default_factory=list)


Block = Paragraph | Map


def marked_runs(text: str, plain: Type) -> list[Run]:
    """Split text into runs at its `*bold*` and `_italic_` marks."""
    runs = []
    for part in re.split(r"(\*[^*]+\*|_[^_]+_)", text):
        if part.startswith("*"):
            runs.append((part[1:-1], replace(plain, bold=True)))
        elif part.startswith("_"):
            runs.append((part[1:-1], replace(plain, italic=True)))
        elif part:
            runs.append((part, plain))
    return runs
