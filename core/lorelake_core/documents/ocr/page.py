"""Renders a page and reads it."""

import math
from dataclasses import replace

import numpy as np
import pymupdf
from PIL import Image

from lorelake_core.documents.baselines import join_baselines
from lorelake_core.documents.layer import Layer
from lorelake_core.documents.ocr.type_styles import styled_fragments
from lorelake_core.documents.ocr.words import Engine
from lorelake_core.documents.paragraphs import stack_lines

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
    """The layer with the lines that OCR finds in place of its own. Raises OcrError if the engine fails."""
    picture = render(page, engine.dpi)
    scale = page.rect.width / picture.width
    reading = engine.read(picture, max(round(POINTS_PER_INCH / scale), LOWEST_DPI))
    picture = picture.rotate(-reading.turn, expand=True)
    fragments = styled_fragments(reading.lines, np.asarray(picture), scale)
    if not engine.finds_columns:
        fragments = stack_lines(fragments)
    width, height = picture.width * scale, picture.height * scale
    return replace(layer, width=width, height=height, turn=reading.turn, fragments=join_baselines(fragments))
