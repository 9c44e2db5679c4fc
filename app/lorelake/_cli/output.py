"""Prints rows to standard output, and everything else to standard error."""

import csv
import json
import shutil
import sys
from collections.abc import Sequence
from numbers import Number
from typing import Any

from lorelake._cli.options import Format
from lorelake._values import cell_text, csv_cell, json_value, printable

# Laying out a table costs about a millisecond a row, and nobody reads this many.
MAX_TABLE_ROWS = 1000
# A pipe has no width, so its lines are never wrapped.
UNLIMITED_WIDTH = 1_000_000

Row = Sequence[Any]


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def is_attended() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str) -> bool | None:
    """None if nobody is at a terminal."""
    if not is_attended():
        return None
    print(printable(f"{question} [y/N] "), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def page_range(pages: Sequence[int]) -> str:
    if len(pages) < 2:
        return f"page {pages[0]}" if pages else "no page"
    is_unbroken = pages[-1] - pages[0] == len(pages) - 1
    return f"pages {pages[0]}–{pages[-1]}" if is_unbroken else f"pages {', '.join(map(str, pages))}"


def print_rows(columns: Sequence[str], rows: Sequence[Row], row_format: Format) -> None:
    if row_format is Format.JSON:
        names = _distinct(columns)
        print_json([dict(zip(names, row, strict=True)) for row in rows])
    elif row_format is Format.CSV:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerows([csv_cell(value) for value in row] for row in (columns, *rows))
    elif columns:
        _print_table(columns, rows)


def print_json(value: Any) -> None:
    print(json.dumps(json_value(value), ensure_ascii=False, indent=2))


def _print_table(columns: Sequence[str], rows: Sequence[Row]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = rows[:MAX_TABLE_ROWS]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(columns):
        is_numeric = any(isinstance(row[index], Number) for row in shown)
        table.add_column(Text(printable(name)), justify="right" if is_numeric else "left", overflow="fold")
    for row in shown:
        table.add_row(*(Text(printable(cell_text(value))) for value in row))
    Console(width=shutil.get_terminal_size().columns if sys.stdout.isatty() else UNLIMITED_WIDTH).print(table)
    if len(rows) > len(shown):
        say(f"These are the first {len(shown):,} of {len(rows):,} rows. --format csv or json prints them all.")


def _distinct(columns: Sequence[str]) -> list[str]:
    """A join can repeat a column's name, and an object cannot."""
    names: list[str] = []
    for column in columns:
        name, number = column, 0
        while name in names or (number and name in columns):
            number += 1
            name = f"{column}_{number}"
        names.append(name)
    return names
