"""Breaking a paragraph into lines, and printing them."""

import re
from dataclasses import dataclass
from itertools import zip_longest

from .blocks import Paragraph, Run
from .canvas import Canvas, text_width
from .houses import House


@dataclass
class Piece:
    """The part of a line that lies in one cell."""

    x: float
    runs: list[Run]
    word_space: float = 0


@dataclass
class Line:
    """One line of a paragraph, across all its cells."""

    pieces: list[Piece]
    size: float
    height: float


def break_lines(paragraph: Paragraph, width: float, leading: float) -> list[Line]:
    """Fit a paragraph to a width."""
    x, columns = paragraph.indent, []
    for cell_width, runs in paragraph.cells:
        columns.append(_wrap(runs, x, cell_width - 2, 0, "left"))
        x += cell_width
    columns.append(_wrap(paragraph.runs, x, width - x, paragraph.first_indent, paragraph.align))
    if paragraph.right:
        columns.append([Piece(width - text_width(*paragraph.right), [paragraph.right])])
    lines = []
    for row in zip_longest(*columns):
        pieces = [piece for piece in row if piece]
        size = max(type_.size for piece in pieces for _, type_ in piece.runs)
        lines.append(Line(pieces, size, size * leading))
    return lines


def _wrap(runs: list[Run], x: float, width: float, first_indent: float, align: str) -> list[Piece]:
    pieces: list[Piece] = []
    line: list[Run] = []
    used = first_indent

    def finish(is_last: bool) -> None:
        slack = width - used + (text_width(" ", line[-1][1]) if line[-1][0].endswith(" ") else 0)
        line[-1] = (line[-1][0].rstrip(), line[-1][1])
        spaces = sum(text.count(" ") for text, _ in line)
        start = x + (0 if pieces else first_indent) + (slack / 2 if align == "centre" else 0)
        stretch = slack / spaces if align == "justify" and spaces and not is_last else 0
        pieces.append(Piece(start, line, min(stretch, line[-1][1].size * 0.5)))

    for text, type_ in runs:
        space = text_width(" ", type_)
        for word in re.findall(r"\S+ *| +", text):
            advance = text_width(word, type_)
            if line and line[-1][0].endswith(" ") and used + advance - space > width:
                finish(is_last=False)
                line, used = [], 0
            if line and line[-1][1] is type_:
                line[-1] = (line[-1][0] + word, type_)
            else:
                line.append((word, type_))
            used += advance
    if line:
        finish(is_last=True)
    return pieces


def print_line(canvas: Canvas, house: House, line: Line, ornament: str, x: float, y: float, width: float) -> None:
    """Print a line with its top left corner at x, y, over a bar or a shade if it has one."""
    if ornament in ("bar", "shade"):
        canvas.box(x - 2, y, width + 4, line.height + 0.3, house.accent if ornament == "bar" else (0.9, 0.89, 0.85))
    baseline = y + line.height / 2 + line.size * 0.32
    for piece in line.pieces:
        left = x + piece.x
        for text, type_ in piece.runs:
            canvas.text(left, baseline, text, type_, piece.word_space)
            left += text_width(text, type_) + piece.word_space * text.count(" ")
