"""Lays rows out as a table, or one by one as records if its columns would be too narrow to read."""

from collections.abc import Iterator, Sequence
from numbers import Number
from typing import Any

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lorelake._values import cell_text, printable, printable_line

NARROWEST_WRAPPED_COLUMN = 16
COLUMN_GAP = 2


def row_lines(columns: Sequence[str], rows: Sequence[Sequence[Any]], width: int) -> list[str]:
    console, names = Console(width=width), list(map(printable_line, columns))
    cells = [[printable(cell_text(value)) for value in row] for row in rows]
    widths = [max(map(cell_len, texts)) for texts in zip(names, *cells, strict=True)]
    narrowest = [
        full if _is_id(name) else min(full, NARROWEST_WRAPPED_COLUMN) for name, full in zip(names, widths, strict=True)
    ]
    if sum(narrowest) + COLUMN_GAP * (len(names) - 1) <= width:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        for index, name in enumerate(names):
            is_numeric = any(isinstance(row[index], Number) for row in rows)
            is_whole = narrowest[index] == widths[index]
            table.add_column(Text(name), justify="right" if is_numeric else "left", overflow="fold", no_wrap=is_whole)
        for row in cells:
            table.add_row(*map(Text, row))
        with console.capture() as captured:
            console.print(table)
        lines = captured.get().removesuffix("\n").split("\n")
    elif cells:
        lines = [line for row in cells for line in ("", *_record(console, names, row))][1:]
    else:
        lines = _wrapped(console, f"No rows. The columns are: {', '.join(names)}.", width)
    return [line.rstrip() for line in lines]


def _record(console: Console, names: Sequence[str], cells: Sequence[str]) -> Iterator[str]:
    """Yield each name with its value beside it, or under it if the name is long."""
    margin = min(max(map(cell_len, names)), console.width // 3) + COLUMN_GAP
    for name, cell in zip(names, cells, strict=True):
        lines = [cell] if _is_id(name) and "\n" not in cell else _wrapped(console, cell, console.width - margin)
        yield name if cell_len(name) + COLUMN_GAP > margin else set_cell_size(name, margin) + lines.pop(0)
        yield from (" " * margin + line for line in lines)


def _wrapped(console: Console, text: str, width: int) -> list[str]:
    return [line.plain for line in Text(text).wrap(console, max(width, COLUMN_GAP), overflow="fold")]


def _is_id(column: str) -> bool:
    """Whether the column holds ids, which are never split, so that they can be copied."""
    return column == "id" or column.endswith("_id")
