"""Reads a PDF into pages of styled lines."""

import gc
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

import pymupdf

from lorelake_core.books.documents.baselines import join_baselines, join_initials
from lorelake_core.books.documents.bullets import spell_bullets
from lorelake_core.books.documents.characters import clean_text
from lorelake_core.books.documents.fingerprint import fingerprint
from lorelake_core.books.documents.fragments import Fragment
from lorelake_core.books.documents.frames import mark_frames
from lorelake_core.books.documents.furniture import mark_furniture
from lorelake_core.books.documents.layer import Layer, find_stroked_letters, read_layer, read_shapes, turning
from lorelake_core.books.documents.letters import mend_letters
from lorelake_core.books.documents.ligatures import spell_ligatures
from lorelake_core.books.documents.model import Document, Line, Page
from lorelake_core.books.documents.ocr import start_engine
from lorelake_core.books.documents.ocr.need import needs_ocr
from lorelake_core.books.documents.ocr.words import OcrCache, OcrError
from lorelake_core.books.documents.opening import open_pdf
from lorelake_core.books.documents.order import reading_order
from lorelake_core.books.documents.overprint import drop_painted_over, without_partial_copies
from lorelake_core.books.documents.paragraphs import gather_paragraphs, is_drawn_across_columns, stack_lines
from lorelake_core.books.documents.pictures import decorations, has_room_for_drawing, picture_share
from lorelake_core.books.documents.rules import mark_ruled
from lorelake_core.books.documents.styles import is_bold_span, styled_line
from lorelake_core.books.documents.tags import is_tagged, mark_tags
from lorelake_core.workers.heartbeat import beat


def read_pdf(path: Path, ocr: bool = True, max_pages: int | None = None, ocr_cache: OcrCache | None = None) -> Document:
    """Read every page of a PDF. Raises InputError if the file cannot be read.

    A page that needs OCR is marked `is_unread` if `ocr` is off, no engine is installed, or the engine fails on it.
    """
    with open_pdf(Path(path), max_pages) as pdf:
        layers = _joined_layers(pdf)
        decoration = decorations(layers)
        mark_furniture(layers)
        for layer in layers:
            layer.is_unread = needs_ocr(layer, decoration)
        if ocr and any(layer.is_unread for layer in layers):
            _recognise_unread(pdf, layers, ocr_cache)
        bookmarks = _bookmarks(pdf)
        pages = [_page(number, layer, bookmarks[number], decoration) for number, layer in enumerate(layers, 1)]
        return Document(clean_text((pdf.metadata or {}).get("title") or ""), pages, fingerprint(layers))


def _joined_layers(pdf: pymupdf.Document) -> list[Layer]:
    pages = list(pdf.pages())
    layers = [read_layer(page) for page in pages]
    # Decided for the whole book, so that one kind of heading has one style on every page.
    has_bold = any(is_bold_span(span) for layer in layers for line in layer.fragments for span in line.spans)
    has_tags = is_tagged(pdf)
    for page, layer in zip(pages, layers, strict=True):
        if not has_bold:
            find_stroked_letters(page, layer)
        # The shapes of a nearly bare page are in the fingerprint, so no mending may decide whether they are read.
        judged = replace(layer, fragments=_joined(map(copy, layer.fragments))) if layer.has_few_chars else layer
        mend_letters(page, layer)
        drop_painted_over(page, layer)
        layer.fragments = _joined(without_partial_copies(layer.fragments))
        if has_room_for_drawing(judged):
            layer.shapes = read_shapes(page, layer.turn)
        if has_tags:
            with suppress(pymupdf.mupdf.FzErrorBase):  # a broken tree of tags leaves the text readable
                mark_tags(page, layer)
        spell_bullets(layer)
        mark_ruled(layer)
        mark_frames(layer)
        layer.drawn = []
    spell_ligatures(pdf, layers)
    return layers


def _joined(fragments: Iterable[Fragment]) -> list[Fragment]:
    return join_baselines(join_initials(list(fragments)))


def _recognise_unread(pdf: pymupdf.Document, layers: list[Layer], cache: OcrCache | None) -> None:
    engine = start_engine(cache)
    if engine is None:
        return
    from lorelake_core.books.documents.ocr.page import recognise  # numpy and Pillow load only for books that need them

    for index, layer in enumerate(layers):
        if layer.is_unread:
            with suppress(OcrError):
                layers[index] = recognise(pdf[index], layer, engine)
                beat()
            gc.collect(0)  # the caller may have paused the collector, and a page's pixels are large
    mark_furniture(layers)


def _bookmarks(pdf: pymupdf.Document) -> dict[int, list[tuple[str, int]]]:
    """Map each page to the title and depth of the bookmarks that lead to it."""
    titles = defaultdict(list)
    for depth, title, page in pdf.get_toc():
        if cleaned := clean_text(title):
            titles[page].append((cleaned, depth))
    return titles


def _page(number: int, layer: Layer, bookmarks: list[tuple[str, int]], decoration: set[int]) -> Page:
    lines = _lines(layer)
    width, height = (layer.height, layer.width) if layer.turn % 180 else (layer.width, layer.height)
    return Page(
        page=number,
        width_pt=width,
        height_pt=height,
        text="\n".join([line.text for line in lines if line.role == "body"]),
        text_origin="ocr" if layer.is_recognised else "layer" if lines else "none",
        bookmarks=[title for title, _ in bookmarks],
        lines=_moved(lines, ~turning(width, height, layer.turn)) if layer.turn else lines,
        is_unread=layer.is_unread,
        picture_share=picture_share(layer, decoration),
        bookmark_depths=[depth for _, depth in bookmarks],
    )


def _lines(layer: Layer) -> list[Line]:
    """The body in reading order, then the running heads and watermarks."""
    body = [fragment for fragment in layer.fragments if fragment.role == "body"]
    is_across = layer.is_unordered or is_drawn_across_columns(body)
    paragraphs = gather_paragraphs(stack_lines(body) if is_across else body)
    blocks = [paragraph.lines for paragraph in reading_order(paragraphs, trust_drawing=not is_across)]
    blocks += [[fragment] for fragment in layer.fragments if fragment.role != "body"]
    return [styled_line(fragment, number) for number, block in enumerate(blocks) for fragment in block]


def _moved(lines: list[Line], matrix: pymupdf.Matrix) -> list[Line]:
    boxes = [pymupdf.Rect(line.x0, line.y0, line.x1, line.y1) * matrix for line in lines]
    return [line._replace(x0=box.x0, y0=box.y0, x1=box.x1, y1=box.y1) for line, box in zip(lines, boxes, strict=True)]
