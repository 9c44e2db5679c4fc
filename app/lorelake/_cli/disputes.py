"""Prints each open dispute as a short block, with commands that can be copied."""

import textwrap
from collections.abc import Iterable, Iterator

from lorelake._cli.output import print_lines, text_width
from lorelake._values import Row
from lorelake_core.books.corrections.remedies import remedies

MAX_TEXT_WIDTH = 100


def print_disputes(disputes: Iterable[Row], lake: str | None) -> None:
    print_lines(line for dispute in disputes for line in _block(dispute, lake))


def _block(dispute: Row, lake: str | None) -> Iterator[str]:
    width = min(text_width(), MAX_TEXT_WIDTH)
    place = [dispute["file"], dispute["page"] and f"page {dispute['page']}"]
    yield f"{', '.join(filter(None, place))}: {dispute['kind'].replace('_', ' ')}"
    yield from textwrap.wrap(dispute["message"], width, initial_indent="  ", subsequent_indent="  ")
    # A command is never wrapped, so that it is copied whole.
    for label, command in remedies(dispute, lake):
        yield from (f"  {label}:", f"    {command}")
    yield ""
