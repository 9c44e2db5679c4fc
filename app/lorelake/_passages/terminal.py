"""Writes blocks to a terminal. Boxes, tables and lists keep their look in a pipe, where styles are dropped."""

import shutil
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from lorelake._passages.blocks import Block, Runs, Table
from lorelake._values import printable_line

MAX_WIDTH = 100
_MIN_WIDTH = 24
_INDENT = "    "
_MARGINS = {"read_aloud": ("┃ ", "yellow"), "stat_block": ("░ ", "cyan")}


class Terminal:
    def __init__(self) -> None:
        width = max(min(shutil.get_terminal_size().columns, MAX_WIDTH), _MIN_WIDTH)
        self._console = Console(width=width, highlight=False)

    def line(self, text: str = "", style: str = "") -> None:
        self._print(Text(printable_line(text), style))

    def note(self, text: str) -> None:
        """Write our own words, under a heading."""
        self._wrapped(Text(printable_line(text), "dim"), Text(_INDENT), Text(_INDENT))

    def blocks(self, blocks: Iterable[Block], is_entry: bool = False) -> None:
        """Write the blocks a line apart. An entry's headings are indented with its text."""
        is_under_heading = is_entry
        for block in blocks:
            if not is_under_heading:
                self.line()
            is_under_heading = block.kind == "heading"
            if block.table:
                self._table(block.table)
            elif block.kind == "heading":
                margin = Text(_INDENT if is_entry else "")
                self._wrapped(Text(printable_line(block.text), "bold underline"), margin, margin)
            else:
                self._paragraphs(block)

    def _paragraphs(self, block: Block) -> None:
        margin = Text.assemble(_INDENT, _MARGINS.get(block.kind, ""))
        for at, paragraph in enumerate(block.paragraphs):
            if at and block.kind == "read_aloud":
                self._print(margin.copy())
            mark = ""
            if block.kind == "list_item":
                mark = "  ◦ " if paragraph.is_nested else f"{paragraph.number or '•'} "
            self._wrapped(_text(paragraph.runs), margin + mark, margin + " " * len(mark))

    def _table(self, table: Table) -> None:
        grid = Grid(box=box.SQUARE, show_header=bool(table.head), border_style="dim")
        for at in range(len(table.rows[0])):
            head = _text(table.head[at]) if table.head else ""
            grid.add_column(head, justify="right" if table.is_rolled and not at else "left", overflow="fold")
        for row in table.rows:
            grid.add_row(*map(_text, row))
        options = self._console.options.update_width(self._console.width - len(_INDENT))
        for segments in self._console.render_lines(grid, options, pad=False):
            self._print(Text.assemble(_INDENT, *((segment.text, segment.style or "") for segment in segments)))

    def _wrapped(self, text: Text, first_margin: Text, margin: Text) -> None:
        for at, line in enumerate(text.wrap(self._console, self._console.width - len(margin))):
            self._print((margin if at else first_margin) + line)

    def _print(self, line: Text) -> None:
        line.rstrip()
        self._console.print(line, soft_wrap=True)


def _text(runs: Runs) -> Text:
    text = Text()
    for run in runs:
        styles = {"bold": run.is_bold, "italic": run.is_italic, "underline": run.area_id}
        text.append(printable_line(run.text), " ".join(name for name, is_set in styles.items() if is_set))
    return text
