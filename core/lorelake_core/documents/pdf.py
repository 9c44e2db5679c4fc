"""Reads a PDF into pages of styled lines."""

from collections import defaultdict
from pathlib import Path

import pymupdf

from lorelake_core.documents.baselines import join_baselines
from lorelake_core.documents.characters import clean_text
from lorelake_core.documents.fingerprint import fingerprint
from lorelake_core.documents.furniture import mark_furniture
from lorelake_core.documents.garbled import is_garbled
from lorelake_core.documents.initials import join_initials
from lorelake_core.documents.layer import Layer, read_layer, read_shapes, turning
from lorelake_core.documents.model import Document, Line, Page, TextOrigin
from lorelake_core.documents.ocr.engines import start_engine
from lorelake_core.documents.ocr.words import OcrError
from lorelake_core.documents.opening import open_pdf
from lorelake_core.documents.order import reading_order
from lorelake_core.documents.paragraphs import gather_paragraphs, is_drawn_across_columns, stack_lines
from lorelake_core.documents.pictures import decorations, has_room_for_drawing, picture_share
from lorelake_core.documents.styles import styled_line

SMALLEST_SCAN_SHARE = 0.05  # a page with no text and less picture than this is blank but for an ornament


def read_pdf(path: Path, ocr: bool = True) -> Document:
    """Read every page of a PDF. Raises InputError if the file cannot be read.

    A page that needs OCR is marked `is_unread` if `ocr` is off, no engine is installed, or the engine fails on it.
    """
    with open_pdf(Path(path)) as pdf:
        layers, shapes = [], []
        for page in pdf.pages():
            layer = read_layer(page)
            layer.fragments = join_baselines(join_initials(layer.fragments))
            layers.append(layer)
            shapes.append(read_shapes(page, layer.turn) if has_room_for_drawing(layer) else [])
        content_name, decoration, bookmarks = fingerprint(layers, shapes), decorations(layers), _bookmarks(pdf)
        shares = [picture_share(layer, drawn, decoration) for layer, drawn in zip(layers, shapes, strict=True)]
        mark_furniture(layers)

        unread = {index for index, layer in enumerate(layers) if _needs_ocr(layer, shares[index])}
        recognised = _recognise(pdf, layers, unread) if ocr and unread else {}
        with_words = {index for index, layer in recognised.items() if layer.fragments}
        for index in with_words:
            layer = layers[index] = recognised[index]
            if not layer.turn:
                shares[index] = picture_share(layer, shapes[index], decoration)
        if with_words:
            mark_furniture(layers)

        pages = []
        for index, layer in enumerate(layers):
            lines = _lines(layer)
            width, height = (layer.height, layer.width) if layer.turn % 180 else (layer.width, layer.height)
            origin: TextOrigin = "ocr" if index in with_words else "layer" if lines else "none"
            page = Page(
                page=index + 1,
                width_pt=width,
                height_pt=height,
                text="\n".join([line.text for line in lines if line.role == "body"]),
                text_origin=origin,
                bookmarks=bookmarks[index + 1],
                lines=_as_displayed(lines, pdf[index], layer.turn) if layer.turn else lines,
                is_unread=index in unread and index not in recognised,
                picture_share=shares[index],
            )
            pages.append(page)
        return Document(clean_text((pdf.metadata or {}).get("title") or ""), pages, content_name)


def _bookmarks(pdf: pymupdf.Document) -> dict[int, list[str]]:
    titles = defaultdict(list)
    for _depth, title, page in pdf.get_toc():
        if cleaned := clean_text(title):
            titles[page].append(cleaned)
    return titles


def _needs_ocr(layer: Layer, picture: float) -> bool:
    body = " ".join([line.text for line in layer.fragments if line.role == "body"])
    # A lone page number is no text, even in a book too short for it to be known as one.
    has_no_text = not body or (len(layer.fragments) == 1 and body.isdigit())
    return picture >= SMALLEST_SCAN_SHARE if has_no_text else is_garbled(body)


def _recognise(pdf: pymupdf.Document, layers: list[Layer], wanted: set[int]) -> dict[int, Layer]:
    engine = start_engine()
    if engine is None:
        return {}
    from lorelake_core.documents.ocr.page import recognise  # numpy and Pillow load only for books that need them

    recognised = {}
    for index in sorted(wanted):
        try:
            recognised[index] = recognise(pdf[index], layers[index], engine)
        except OcrError:
            continue
    return recognised


def _lines(layer: Layer) -> list[Line]:
    """The body in reading order, then the running heads and watermarks."""
    body = [fragment for fragment in layer.fragments if fragment.role == "body"]
    is_across = is_drawn_across_columns(body)
    paragraphs = gather_paragraphs(stack_lines(body) if is_across else body)
    blocks = [paragraph.lines for paragraph in reading_order(paragraphs, trust_drawing=not is_across)]
    blocks += [[fragment] for fragment in layer.fragments if fragment.role != "body"]
    return [styled_line(fragment, number) for number, block in enumerate(blocks) for fragment in block]


def _as_displayed(lines: list[Line], page: pymupdf.Page, turn: int) -> list[Line]:
    back = ~turning(page, turn)
    boxes = [pymupdf.Rect(line.x0, line.y0, line.x1, line.y1) * back for line in lines]
    return [line._replace(x0=box.x0, y0=box.y0, x1=box.x1, y1=box.y1) for line, box in zip(lines, boxes, strict=True)]
