"""Prints rows to standard output, and everything else to standard error."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from lorelake._cli.options import Format
from lorelake._values import csv_cell, csv_line, json_document, printable_line
from lorelake._wording import plural
from lorelake_assets.library.progress import Progress
from lorelake_warehouse.store import Store

# Laying out a table costs about a millisecond a row, and nobody reads this many.
MAX_TABLE_ROWS = 1000
# A pipe has no width, so its lines are never wrapped.
UNLIMITED_WIDTH = 1_000_000


def say(message: str) -> None:
    print(printable_line(message), file=sys.stderr)


class Notices(Progress):
    """Says each notice once, and shows no progress."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    def notice(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            say(message)


def print_lines(lines: Iterable[str]) -> None:
    print("\n".join(map(printable_line, lines)).rstrip())


def say_kept(edited: Sequence[Path]) -> None:
    if edited:
        others = f" and {plural(len(edited) - 1, 'other file')}" if len(edited) > 1 else ""
        say(f"Kept your edits to {edited[0]}{others}. Delete an edited file to have it written afresh.")


def warn_of_unapplied(store: Store) -> None:
    from lorelake._unapplied import unapplied_warning

    if warning := unapplied_warning(store):
        say(f"warning: {warning}")


def is_attended() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str) -> bool | None:
    """Ask a yes-or-no question. Return None if nobody is at a terminal."""
    if not is_attended():
        return None
    print(printable_line(f"{question} [y/N] "), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def print_rows(columns: Sequence[str], rows: Sequence[Sequence[Any]], row_format: Format) -> None:
    if row_format is Format.JSON:
        names = _distinct(columns)
        print_json([dict(zip(names, row, strict=True)) for row in rows])
    elif row_format is Format.CSV:
        sys.stdout.writelines(csv_line(map(csv_cell, row)) + "\n" for row in (columns, *rows) if columns)
    elif columns:
        _print_table(columns, rows)


def print_json(value: Any) -> None:
    print(json_document(value))


def text_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else UNLIMITED_WIDTH


def _print_table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    from lorelake._cli.row_layout import row_lines

    shown = rows[:MAX_TABLE_ROWS]
    print("\n".join(row_lines(columns, shown, text_width())))
    if len(rows) > len(shown):
        say(f"These are the first {len(shown):,} of {len(rows):,} rows. --format csv or json prints them all.")


def _distinct(columns: Sequence[str]) -> list[str]:
    """Number any repeated column names, since a join can repeat one and a JSON object cannot."""
    names: list[str] = []
    for column in columns:
        name, number = column, 0
        while name in names or (number and name in columns):
            number += 1
            name = f"{column}_{number}"
        names.append(name)
    return names
