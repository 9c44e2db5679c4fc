"""Typeset examples/texts/*.toml as examples/adventures/*.pdf. The same texts always give the same bytes.

A text's `body` holds one paragraph a line, with **bold** words. A line may open with a mark from STYLES,
or be `| roll | result` (a table row), `@map NAME` or `@page`.
"""

import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import pymupdf

EXAMPLES = Path(__file__).parent
PAGE = pymupdf.paper_rect("letter")
MARGIN = 60
GUTTER = 22
LEADING = 1.3
MAP_COLUMNS, MAP_ROWS = 22, 15
MAX_SQUARE = 15
ROLL_COLUMN_WIDTH = 30
BLACK, WHITE, RED, BLUE, PALE = (0, 0, 0), (1, 1, 1), (0.45, 0.1, 0.08), (0.25, 0.5, 0.7), (0.88, 0.9, 0.92)

Colour = tuple[float, float, float]
Table = dict[str, Any]


class Style(NamedTuple):
    font: str
    size: float
    bold_font: str = "tibo"
    indent: float = 0
    space_before: float = 7
    colour: Colour = BLACK
    room_below: float = 0  # keeps a heading in the same column as what follows it


BODY = Style("tiro", 11)
STYLES = {
    "# ": Style("hebo", 18, space_before=14, colour=RED, room_below=230),
    "## ": Style("hebo", 13, space_before=12, colour=RED, room_below=180),
    "> ": Style("tiit", 11, indent=12),
    ": ": Style("helv", 8.5, bold_font="hebo", indent=12, space_before=3),
    "- ": Style("tiro", 11, indent=12, space_before=3),
}


def wrap(text: str, style: Style, width: float) -> list[list[tuple[str, str]]]:
    """Break a paragraph into lines, each a list of (font, text) runs."""
    lines: list[list[tuple[str, str]]] = [[]]
    used = 0.0
    for position, part in enumerate(text.split("**")):
        font = style.bold_font if position % 2 else style.font
        for word in re.findall(r"\s*\S+\s*", part):
            length = pymupdf.get_text_length(word, font, style.size)
            if used + length > width:
                lines.append([])
                used = 0
            line = lines[-1]
            earlier = line.pop()[1] if line and line[-1][0] == font else ""
            line.append((font, earlier + word))
            used += length
    return lines


def write_centred(page: pymupdf.Page, text: str, x: float, y: float, style: Style) -> None:
    left = x - pymupdf.get_text_length(text, style.font, style.size) / 2
    page.insert_text((left, y), text, fontname=style.font, fontsize=style.size, color=style.colour)


def draw_map(page: pymupdf.Page, plan: Table, frame: pymupdf.Rect, *, labelled: bool) -> None:
    """Draw white rooms and passages on a blue grid."""
    square = frame.width / MAP_COLUMNS
    to_page = pymupdf.Matrix(square, 0, 0, square, frame.x0, frame.y0)
    rooms = {label: pymupdf.Rect(x, y, x + width, y + height) for label, x, y, width, height in plan["rooms"]}
    floors = list(rooms.values())
    for ends in plan["passages"]:
        start, end = ((rooms[label].tl + rooms[label].br) / 2 for label in ends)
        corner = pymupdf.Point(end.x, start.y)
        for leg in (pymupdf.Rect(start, corner), pymupdf.Rect(corner, end)):
            floors.append(leg.normalize() + pymupdf.Rect(-0.5, -0.5, 0.5, 0.5))

    page.draw_rect(frame, color=None, fill=BLUE)
    for floor in floors:
        page.draw_rect(floor * to_page, color=None, fill=WHITE)
    grid = page.new_shape()
    for column in range(MAP_COLUMNS):
        grid.draw_rect(pymupdf.Rect(column, 0, column + 1, MAP_ROWS) * to_page)
    for row in range(MAP_ROWS):
        grid.draw_rect(pymupdf.Rect(0, row, MAP_COLUMNS, row + 1) * to_page)
    grid.finish(color=BLUE, width=0.2)
    grid.commit()

    if labelled:
        for label, room in rooms.items():
            centre = (room.tl + room.br) / 2 * to_page
            write_centred(page, label, centre.x, centre.y + 3.5, Style("hebo", 10))
        write_centred(page, "One square = 10 feet", frame.x0 + 45, frame.y1 - 4, Style("heit", 7, colour=WHITE))


class Typesetter:
    """Flows paragraphs, tables and maps down the columns of a book."""

    def __init__(self, pdf: pymupdf.Document, adventure: Table) -> None:
        self.pdf = pdf
        self.adventure = adventure
        self.width = (PAGE.width - 2 * MARGIN + GUTTER) / adventure["columns"] - GUTTER
        self.start_page()

    @property
    def left(self) -> float:
        return float(MARGIN + self.column * (self.width + GUTTER))

    def start_page(self) -> None:
        self.page = self.pdf.new_page(width=PAGE.width, height=PAGE.height)
        self.column = 0
        self.y: float = MARGIN
        middle = PAGE.width / 2
        write_centred(self.page, self.adventure["title"], middle, MARGIN - 22, Style("tiit", 9))
        self.page.draw_line((MARGIN, MARGIN - 16), (PAGE.width - MARGIN, MARGIN - 16), width=0.4)
        # As in most books, the cover is not counted, so folios run one behind the PDF's pages.
        write_centred(self.page, str(self.pdf.page_count - 1), middle, PAGE.height - MARGIN / 2, Style("tiro", 9))

    def make_room(self, height: float) -> None:
        if self.y + height <= PAGE.height - MARGIN:
            return
        self.column += 1
        self.y = MARGIN
        if self.column == self.adventure["columns"]:
            self.start_page()

    def add(self, line: str) -> None:
        if line == "@page":
            self.start_page()
        elif line.startswith("@map "):
            self.add_map(self.adventure["maps"][line.removeprefix("@map ")])
        elif line.startswith("| "):
            self.add_table_row(*line.removeprefix("| ").split(" | "))
        else:
            mark = next((mark for mark in STYLES if line.startswith(mark)), "")
            self.add_paragraph(line.removeprefix(mark), STYLES.get(mark, BODY), bulleted=mark == "- ")

    def add_paragraph(self, text: str, style: Style, *, bulleted: bool) -> None:
        lines = wrap(text, style, self.width - style.indent)
        self.make_room(style.space_before + len(lines) * style.size * LEADING + style.room_below)
        self.y += style.space_before
        if bulleted:
            self.page.insert_text((self.left, self.y + style.size * LEADING), "-", fontname=style.font)
        for runs in lines:
            self.y += style.size * LEADING
            x = self.left + style.indent
            for font, run in runs:
                self.page.insert_text((x, self.y), run, fontname=font, fontsize=style.size, color=style.colour)
                x += pymupdf.get_text_length(run, font, style.size)

    def add_table_row(self, roll: str, result: str) -> None:
        is_header = roll.startswith("d")
        height = BODY.size * LEADING
        self.make_room(height + BODY.space_before)
        self.y += height
        if is_header:
            self.y += BODY.space_before
            band = pymupdf.Rect(self.left, self.y - BODY.size, self.left + self.width, self.y - BODY.size + height)
            self.page.draw_rect(band, color=None, fill=PALE)
        font = BODY.bold_font if is_header else BODY.font
        for x, cell in ((self.left, roll), (self.left + ROLL_COLUMN_WIDTH, result)):
            self.page.insert_text((x, self.y), cell, fontname=font, fontsize=BODY.size)

    def add_map(self, plan: Table) -> None:
        square = min(MAX_SQUARE, self.width / MAP_COLUMNS)
        width, height = square * MAP_COLUMNS, square * MAP_ROWS
        self.make_room(height + BODY.size)
        left, top = self.left + (self.width - width) / 2, self.y + BODY.size
        draw_map(self.page, plan, pymupdf.Rect(left, top, left + width, top + height), labelled=True)
        self.y = top + height


def add_cover(pdf: pymupdf.Document, adventure: Table) -> None:
    page = pdf.new_page(width=PAGE.width, height=PAGE.height)
    middle = PAGE.width / 2
    page.draw_rect(pymupdf.Rect(0, 0, PAGE.width, 190), color=None, fill=RED)
    write_centred(page, adventure["title"], middle, 110, Style("tibo", 36, colour=WHITE))
    write_centred(page, adventure["tagline"], middle, 150, Style("tiit", 14, colour=WHITE))
    first_map = next(iter(adventure["maps"].values()))
    draw_map(page, first_map, pymupdf.Rect(86, 240, 526, 540), labelled=False)
    page.insert_textbox((86, 580, 526, 700), adventure["pitch"], fontname="tiro", fontsize=13, lineheight=LEADING)


def build_adventure(text_path: Path) -> bytes:
    adventure = tomllib.loads(text_path.read_text(encoding="utf-8"))
    with pymupdf.open() as pdf:
        add_cover(pdf, adventure)
        typesetter = Typesetter(pdf, adventure)
        for line in filter(None, adventure["body"].splitlines()):
            typesetter.add(line)
        for page in pdf:
            page.clean_contents()
        pdf.set_metadata({"title": adventure["title"]})
        return bytes(pdf.tobytes(garbage=4, deflate=True, no_new_id=True))


def main() -> None:
    folder = EXAMPLES / "adventures"
    folder.mkdir(exist_ok=True)
    for text_path in sorted((EXAMPLES / "texts").glob("*.toml")):
        (folder / f"{text_path.stem}.pdf").write_bytes(build_adventure(text_path))


if __name__ == "__main__":
    main()
