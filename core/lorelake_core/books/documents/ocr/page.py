"""Renders a page and reads it."""

import math
from dataclasses import replace

import numpy as np
import pymupdf
from PIL import Image

from lorelake_core.books.documents.baselines import join_baselines
from lorelake_core.books.documents.fragments import Fragment
from lorelake_core.books.documents.layer import Layer, turning
from lorelake_core.books.documents.ocr.need import has_garbled_text
from lorelake_core.books.documents.ocr.type_styles import styled_fragments
from lorelake_core.books.documents.ocr.words import Engine
from lorelake_core.books.documents.paragraphs import stack_lines

POINTS_PER_INCH = 72
MOST_PIXELS = 20_000_000  # A3 at 300 dpi fits; a poster at that rate would take gigabytes
LONGEST_SIDE_PX = 30_000  # tesseract refuses a side of over 32,767
LOWEST_DPI = 70  # and any rate under this


def render(page: pymupdf.Page, dpi: int) -> Image.Image:
    width, height = page.rect.width, page.rect.height
    zoom = min(dpi / POINTS_PER_INCH, math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE_PX / max(width, height))
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY, annots=False)
    return Image.frombytes("L", (pixels.width, pixels.height), pixels.samples)


def recognise(page: pymupdf.Page, layer: Layer, engine: Engine) -> Layer:
    """The layer with the lines that OCR finds. Raises OcrError if the engine fails."""
    picture = render(page, engine.dpi)
    scale = page.rect.width / picture.width
    reading = engine.read(picture, max(round(POINTS_PER_INCH / scale), LOWEST_DPI))
    found = styled_fragments(reading.lines, np.asarray(picture.rotate(-reading.turn, expand=True)), scale)
    # A stamp or a running head in real text is exact, so it is kept in place of OCR's reading of it.
    kept = layer.fragments if reading.turn == layer.turn and not has_garbled_text(layer) else []
    found = [line for line in found if not any(_covers(exact, line) for exact in kept)]
    if not found:
        return replace(layer, is_unread=False)
    lines = join_baselines(found if engine.finds_columns else stack_lines(found))
    turned = _turned(layer, reading.turn)
    return replace(
        turned, fragments=lines + kept, is_unread=False, is_recognised=True, is_unordered=not engine.finds_columns
    )


def _covers(exact: Fragment, line: Fragment) -> bool:
    return exact.is_level and exact.x0 < (line.x0 + line.x1) / 2 < exact.x1 and exact.y0 < line.baseline < exact.y1


def _turned(layer: Layer, turn: int) -> Layer:
    change = (turn - layer.turn) % 360
    matrix = turning(layer.width, layer.height, change)
    width, height = (layer.height, layer.width) if change % 180 else (layer.width, layer.height)
    images = [image._replace(box=tuple(pymupdf.Rect(image.box) * matrix)) for image in layer.images]
    return replace(layer, width=width, height=height, turn=turn, images=images)
