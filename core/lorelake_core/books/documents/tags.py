"""Reads the structure tags with which some PDFs mark their headings, lists and tables."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache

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
    blocks = list(_tagged_blocks(run_page(page, pymupdf.TEXT_COLLECT_STRUCTURE, layer.turn)))
    # The smallest has the last word, since a paragraph's box takes in a heading that runs into it.
    blocks.sort(key=lambda block: (block[0][0] - block[0][2]) * (block[0][3] - block[0][1]))
    lines = sorted(layer.fragments, key=lambda line: line.y0 + line.y1)
    middles = [(line.y0 + line.y1) / 2 for line in lines]
    for (x0, y0, x1, y1), tag in blocks:
        for line in lines[bisect_left(middles, y0) : bisect_right(middles, y1)]:
            if x0 <= line.x0 + 1 <= x1:
                line.tag = tag


def _tagged_blocks(text_page: mupdf.FzStextPage) -> Iterator[tuple[Box, str]]:
    """The box and tag of each block of text. Walking MuPDF's own tree saves extracting the text again."""
    pending = [(mupdf.ll_fz_stext_page_block_iterator_begin(text_page.m_internal), "")]
    while pending:
        place, tag = pending.pop()
        block = place.block
        while block:
            if (kind := block.type) == mupdf.FZ_STEXT_BLOCK_TEXT:
                box = block.bbox
                yield (box.x0, box.y0, box.x1, box.y1), tag
            elif kind == mupdf.FZ_STEXT_BLOCK_STRUCT:
                place.block = block
                inside = mupdf.ll_fz_stext_page_block_iterator_down(place)
                if parent := inside.parent:
                    pending.append((inside, _tag_within(tag, parent.standard)))
            block = block.next


@cache
def _tag_within(outer: str, structure: int) -> str:
    tag = _TAGS.get(mupdf.fz_structure_to_string(structure), outer)
    is_kept = outer in ("TD", "TOC") or (outer in _CONTAINERS and tag not in _CONTAINERS) or tag == "P"
    return (outer or tag) if is_kept else tag
