"""Reads a PDF into pages of styled lines."""

from pathlib import Path

import pymupdf

from lorelake_core.documents.model import Document, Line, Page
from lorelake_core.documents.opening import open_pdf


def read_pdf(path: Path) -> Document:
    """Read every page of a PDF. Raises InputError if the file cannot be read."""
    with open_pdf(Path(path)) as pdf:
        toc = pdf.get_toc()
        pages = []
        for number, page in enumerate(pdf.pages(), 1):
            lines = _lines(page)
            text = "\n".join(line.text for line in lines)
            bookmarks = [title for _, title, target in toc if target == number]
            origin = "layer" if lines else "none"
            pages.append(Page(number, page.rect.width, page.rect.height, text, origin, bookmarks, lines))
        return Document((pdf.metadata or {}).get("title") or "", pages)


def _lines(page: pymupdf.Page) -> list[Line]:
    lines = []
    flags = pymupdf.TEXTFLAGS_TEXT & ~pymupdf.TEXT_PRESERVE_LIGATURES
    for number, block in enumerate(page.get_text("dict", flags=flags)["blocks"]):
        for line in block["lines"]:
            spans = [span for span in line["spans"] if span["text"].strip()]
            if not spans:
                continue
            text = " ".join("".join(span["text"] for span in line["spans"]).split())
            first = spans[0]
            bold, italic = bool(first["flags"] & 16), bool(first["flags"] & 2)
            lead = len(first["text"].strip())
            lines.append(
                Line(
                    text,
                    *line["bbox"],
                    first["font"],
                    round(first["size"], 1),
                    bold,
                    italic,
                    lead,
                    lead * bold,
                    number,
                    "body",
                )
            )
    return lines
