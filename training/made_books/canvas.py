"""Pages of text and shapes, written as PDF content streams because that is many times quicker than drawing calls."""

from functools import cache
from pathlib import Path

import pymupdf

from .blocks import BLACK, Colour, Type

# Regular, bold, italic and bold italic. Every PDF reader has these, so nothing is embedded.
FONTS = {
    "serif": ("Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic"),
    "sans": ("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique"),
    "mono": ("Courier", "Courier-Bold", "Courier-Oblique", "Courier-BoldOblique"),
}
Point = tuple[float, float]


def _font(type_: Type) -> str:
    return FONTS[type_.face][type_.bold + 2 * type_.italic]


def _encoded(text: str) -> bytes:
    return text.encode("cp1252", "replace")


@cache
def _advances(font: str) -> list[float]:
    loaded = pymupdf.Font(font)
    return [loaded.glyph_advance(ord(letter)) for letter in bytes(range(256)).decode("cp1252", "replace")]


def text_width(text: str, type_: Type) -> float:
    """The width of the text, in points."""
    return sum(map(_advances(_font(type_)).__getitem__, _encoded(text))) * type_.size


def _rgb(colour: Colour) -> str:
    return " ".join(f"{part:.2f}" for part in colour)


class Canvas:
    """One page, measured in points from its top left corner."""

    def __init__(self, height: float) -> None:
        self.height = height
        self.shapes: list[str] = []
        # Text in frames, such as columns and call-outs. Their order is that of the content stream.
        self.frames: list[list[str]] = [[]]

    def start_frame(self) -> None:
        """Put further text in a new frame."""
        self.frames.append([])

    def text(self, x: float, baseline: float, text: str, type_: Type, word_space: float = 0) -> None:
        """Print a run of text."""
        self.frames[-1].append(
            f"BT /{_font(type_)} {type_.size:.1f} Tf {_rgb(type_.colour)} rg {word_space:.2f} Tw "
            f"{x:.2f} {self.height - baseline:.2f} Td <{_encoded(text).hex()}> Tj ET"
        )

    def box(self, x: float, y: float, width: float, height: float, fill: Colour) -> None:
        """Fill a rectangle."""
        self.shapes.append(f"{_rgb(fill)} rg {x:.1f} {self.height - y - height:.1f} {width:.1f} {height:.1f} re f")

    def line(self, points: list[Point], width: float, colour: Colour = BLACK, fill: Colour | None = None) -> None:
        """Draw a line through the points. With a fill, it is closed."""
        path = " ".join(f"{x:.1f} {self.height - y:.1f} {'l' if i else 'm'}" for i, (x, y) in enumerate(points))
        self.shapes.append(f"{_rgb(colour)} RG {_rgb(fill or BLACK)} rg {width:.1f} w {path} {'b' if fill else 'S'}")


def save_pdf(path: Path, size: Point, pages: list[Canvas], outline: list[list[int | str]], title: str) -> None:
    """Write the pages as a PDF whose bytes depend on nothing else."""
    fonts = "".join(
        f"/{font}<</Type/Font/Subtype/Type1/BaseFont/{font}/Encoding/WinAnsiEncoding>>"
        for family in FONTS.values()
        for font in family
    )
    with pymupdf.open() as document:
        resources = document.get_new_xref()
        document.update_object(resources, f"<</Font<<{fonts}>>>>")
        for canvas in pages:
            page = document.new_page(width=size[0], height=size[1])
            contents = document.get_new_xref()
            document.update_object(contents, "<<>>")
            operators = [*canvas.shapes, *(text for frame in canvas.frames for text in frame)]
            document.update_stream(contents, "\n".join(operators).encode())
            document.xref_set_key(page.xref, "Resources", f"{resources} 0 R")
            document.xref_set_key(page.xref, "Contents", f"{contents} 0 R")
        if outline:
            document.set_toc(outline)
        document.set_metadata({"title": title})
        document.save(path, no_new_id=True, deflate=True)
