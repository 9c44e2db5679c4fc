"""Reads a PDF into pages of styled lines."""

from collections import defaultdict
from pathlib import Path

import pymupdf

from lorelake_core.documents.baselines import join_baselines
from lorelake_core.documents.characters import clean_text
from lorelake_core.documents.fragments import Fragment, read_fragments
from lorelake_core.documents.model import Document, Line, Page
from lorelake_core.documents.opening import open_pdf
from lorelake_core.documents.order import reading_order
from lorelake_core.documents.paragraphs import gather_paragraphs, is_drawn_across_columns, stack_lines
from lorelake_core.documents.styles import styled_line


def read_pdf(path: Path) -> Document:
    """Read every page of a PDF. Raises InputError if the file cannot be read."""
    with open_pdf(Path(path)) as pdf:
        bookmarks = _bookmarks(pdf)
        pages = []
        for number, page in enumerate(pdf.pages(), 1):
            lines = _lines(join_baselines(read_fragments(page)))
            text = "\n".join(line.text for line in lines)
            width, height = page.rect[2:]
            pages.append(Page(number, width, height, text, "layer" if lines else "none", bookmarks[number], lines))
        return Document(clean_text((pdf.metadata or {}).get("title") or ""), pages)


def _bookmarks(pdf: pymupdf.Document) -> dict[int, list[str]]:
    titles = defaultdict(list)
    for _depth, title, page in pdf.get_toc():
        if cleaned := clean_text(title):
            titles[page].append(cleaned)
    return titles


def _lines(fragments: list[Fragment]) -> list[Line]:
    is_across = is_drawn_across_columns(fragments)
    paragraphs = gather_paragraphs(stack_lines(fragments) if is_across else fragments)
    ordered = reading_order(paragraphs, trust_drawing=not is_across)
    return [styled_line(line, block) for block, paragraph in enumerate(ordered) for line in paragraph.lines]
