"""Reads the structure tags with which some PDFs mark their headings, lists and tables."""

from collections.abc import Iterator
from typing import Any

import pymupdf
from pymupdf import mupdf

from lorelake_core.books.documents.layer import Layer, run_page
from lorelake_core.books.documents.model import Box

# Whatever stands inside one of these takes its tag, since a cell or a list item wraps its words in paragraphs.
_CONTAINERS = {"LI": "LI", "TD": "TD", "TH": "TD", "TOC": "TOC", "TOCI": "TOC", "Caption": "Caption"}
_HEADINGS = {"Title": "H1", "H": "H1", **{f"H{depth}": f"H{depth}" for depth in range(1, 7)}}
_TAGS = {"P": "P", **_HEADINGS, **_CONTAINERS}


def is_tagged(pdf: pymupdf.Document) -> bool:
    return bool(pdf.xref_get_key(pdf.pdf_catalog(), "StructTreeRoot")[0] != "null")


def mark_tags(page: pymupdf.Page, layer: Layer) -> None:
    """Give each line the tag in which it starts. It takes a second pass, since MuPDF reorders text by its tags."""
    if not layer.fragments:
        return
    text_page = run_page(page, pymupdf.TEXT_COLLECT_STRUCTURE, layer.turn)
    blocks = list(_tagged(pymupdf.TextPage(text_page).extractDICT()["blocks"], ""))
    # The smallest comes first, since a paragraph's box takes in a heading that runs into it.
    blocks.sort(key=lambda block: (block[0][2] - block[0][0]) * (block[0][3] - block[0][1]))
    for line in layer.fragments:
        x, y = line.x0 + 1, (line.y0 + line.y1) / 2
        for (x0, y0, x1, y1), tag in blocks:
            if y0 <= y <= y1 and x0 <= x <= x1:
                line.tag = tag
                break


def _tagged(blocks: list[dict[str, Any]], outer: str) -> Iterator[tuple[Box, str]]:
    for block in blocks:
        if block["type"] != mupdf.FZ_STEXT_BLOCK_STRUCT:
            yield block["bbox"], outer
            continue
        tag = _TAGS.get(block.get("std", ""), outer)
        is_kept = outer in ("TD", "TOC") or (outer in _CONTAINERS and tag not in _CONTAINERS) or tag == "P"
        yield from _tagged(block.get("blocks", []), (outer or tag) if is_kept else tag)
