"""Builds small PDFs for tests.

    write_pdf(path, [
        [heading("The Old Mill", size=18), heading("1. Cellar"), "A plain paragraph.", run_in("2. Loft.", "Rats.")],
        Sheet(columns=[["Left column."], ["Right column."]], top=[heading("Across both")], placed=[At(90, 700, "7")]),
    ])

A page is a list of paragraphs, or a Sheet. A paragraph is a string, a Text, or a tuple of them set as one.
"""

from dataclasses import dataclass, field
from functools import cache

import pymupdf

MARGIN = 54
GUTTER = 22
FONTS = {(False, False): "tiro", (True, False): "tibo", (False, True): "tiit", (True, True): "tibi"}


@dataclass(frozen=True)
class Text:
    text: str
    size: float = 10
    bold: bool = False
    italic: bool = False


@dataclass(frozen=True)
class At:
    """A paragraph whose first baseline starts at (x, y), wrapped to `width`."""

    x: float
    y: float
    paragraph: object
    width: float = 10_000


@dataclass(frozen=True)
class Sheet:
    columns: list = field(default_factory=list)  # a list of paragraphs for each column
    top: list = field(default_factory=list)  # paragraphs across the page, above the columns
    placed: list = field(default_factory=list)  # At items, drawn last and in this order
    pictures: list = field(default_factory=list)  # (x0, y0, x1, y1) of grey images
    width: float = 612
    height: float = 792


def heading(text, size=12):
    return Text(text, size, bold=True)


def run_in(lead, rest):
    """A paragraph that opens with a bold heading."""
    return (Text(lead, bold=True), Text(rest))


def write_pdf(path, pages, *, title="", bookmarks=(), **save_options):
    """Write the pages to `path` and return it. Bookmarks are (depth, title, page)."""
    with build_pdf(pages) as pdf:
        pdf.set_metadata({"title": title})
        pdf.set_toc([list(bookmark) for bookmark in bookmarks])
        path.write_bytes(pdf.tobytes(**{"no_new_id": True, "deflate": True, **save_options}))
    return path


def build_pdf(pages):
    """The pages as an open PyMuPDF document, for tests that go on to alter it."""
    pdf = pymupdf.open()
    for sheet in pages:
        _draw_sheet(pdf, sheet if isinstance(sheet, Sheet) else Sheet(columns=[sheet]))
    return pdf


def _draw_sheet(pdf, sheet):
    page = pdf.new_page(width=sheet.width, height=sheet.height)
    for box in sheet.pictures:
        grey = pymupdf.Pixmap(pymupdf.csGRAY, 8, 8, bytes(range(128, 192)), False)
        page.insert_image(box, pixmap=grey, keep_proportion=False)
    writer = pymupdf.TextWriter(page.rect)
    full_width = sheet.width - 2 * MARGIN
    top = _flow(writer, sheet.top, MARGIN, MARGIN + 18, full_width)
    for number, paragraphs in enumerate(sheet.columns):
        step = (full_width + GUTTER) / len(sheet.columns)
        if _flow(writer, paragraphs, MARGIN + number * step, top, step - GUTTER) > sheet.height:
            raise ValueError(f"page {len(pdf)} overflows: split it into more pages")
    for item in sheet.placed:
        _draw_paragraph(writer, _runs(item.paragraph), item.x, item.y, item.width)
    writer.write_text(page)


def _flow(writer, paragraphs, left, y, width):
    for paragraph in paragraphs:
        runs = _runs(paragraph)
        size = max(run.size for run in runs)
        y = _draw_paragraph(writer, runs, left, y + 1.2 * size, width) + 0.8 * size
    return y


def _runs(paragraph):
    parts = paragraph if isinstance(paragraph, tuple) else (paragraph,)
    return [Text(part) if isinstance(part, str) else part for part in parts]


def _draw_paragraph(writer, runs, left, y, width):
    """Wrap words to the width, breaking also at newlines, and return the last baseline."""
    x = left
    for run in runs:
        font = _font(run.bold, run.italic)
        for number, line in enumerate(run.text.split("\n")):
            for position, word in enumerate(line.split()):
                is_full = x > left and x + font.text_length(word, run.size) > left + width
                if is_full or (number and not position):
                    x, y = left, y + 1.2 * run.size
                x = writer.append((x, y), word + " ", font=font, fontsize=run.size)[1].x
    return y


@cache
def _font(bold, italic):
    return pymupdf.Font(FONTS[bold, italic])


def write_scan(path, pages, *, dpi=200, turn=0, placed=()):
    """Write the pages as pictures, turned clockwise by `turn` degrees, with `placed` on each as real text."""
    with build_pdf(pages) as source, pymupdf.open() as pdf:
        for original in source:
            original.set_rotation(turn)
            _draw_sheet(pdf, Sheet(placed=list(placed), width=original.rect.width, height=original.rect.height))
            picture = original.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY)
            pdf[-1].insert_image(pdf[-1].rect, pixmap=picture, overlay=False)
        path.write_bytes(pdf.tobytes(no_new_id=True, deflate=True))
    return path
