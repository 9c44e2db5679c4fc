"""A passage, and the blocks of lines that passages are made from."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lorelake_core.books.documents.model import Box, Line
from lorelake_core.corrections.model import PassageKind

Cell = list[Line]
Row = list[Cell]


class Passage(NamedTuple):
    """A row of `passages`, but for `is_run_on`."""

    page: int
    box: Box | None
    area_id: str | None
    section: tuple[str, ...]
    kind: PassageKind
    text: str
    markdown: str
    cells: list[list[str]] | None
    lines: list[int]  # counted from 1
    is_run_on: bool = False  # it starts on the line where the passage before it ends


@dataclass(slots=True, eq=False)
class Block:
    """Lines that are printed together. The first may be the end of a printed line, and the last the start of one."""

    kind: PassageKind
    page: int
    lines: list[Line]
    places: list[int]  # the lines of the book that start in it
    area_id: str | None = None
    opens_entry: bool = False
    is_run_on: bool = False
    rows: list[Row] = field(default_factory=list)  # of a table, or a stat block's paragraphs as rows of one cell
    box: Box = field(init=False)

    def __post_init__(self) -> None:
        self.box = box_of(self.lines)

    @property
    def is_body(self) -> bool:
        """Whether it may join the block before it."""
        return not self.opens_entry and self.kind != "label"

    def absorb(self, other: "Block") -> None:
        """Take in the block that carries this one on. The box grows only while they are in one column."""
        self.lines += other.lines
        self.places += other.places
        self.rows += other.rows
        (x0, y0, x1, y1), (left, top, right, bottom) = self.box, other.box
        if other.page == self.page and bottom > y0 and (top < y1 or (left < x1 and x0 < right)):
            self.box = min(x0, left), min(y0, top), max(x1, right), max(y1, bottom)


def box_of(lines: list[Line]) -> Box:
    if len(lines) == 1:
        return lines[0][1:5]
    _, lefts, tops, rights, bottoms, *_ = zip(*lines, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def part_of(line: Line, start: int, end: int | None = None) -> Line:
    """Some of a line's characters, without the spaces round them."""
    part = line.text[start:end]
    start += len(part) - len(part.lstrip())
    part = part.strip()
    return line._replace(text=part, emphasis=line.emphasis[start : start + len(part)])
