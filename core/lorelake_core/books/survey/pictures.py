"""Pages as pictures, for a model to look at."""

import io
import math
from collections.abc import Iterable
from pathlib import Path

from lorelake_core.books.survey.requests import ImagePart

POINTS_PER_INCH = 72
# Enough to read a map's keys; the words come from the text layer.
DOTS_PER_INCH = 100
# The Messages API refuses longer sides once a request has more than 20 pictures.
MAX_SIDE_PX = 2000
JPEG_QUALITY = 80


def render_pages(path: Path, page_numbers: Iterable[int]) -> list[ImagePart]:
    """A JPEG of each of these 1-based pages, as displayed but without a reader's annotations."""
    import pymupdf  # slow to load, and estimating a cost needs only `picture_size`
    from PIL import Image

    from lorelake_core.books.documents.opening import open_pdf

    pictures = []
    with open_pdf(path) as pdf:
        for number in page_numbers:
            page = pdf[number - 1]
            scale = _scale(page.rect.width, page.rect.height)
            pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csRGB, annots=False)
            image, encoded = Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples), io.BytesIO()
            image.save(encoded, "JPEG", quality=JPEG_QUALITY)  # Pillow encodes about three times as fast as MuPDF
            pictures.append(ImagePart(encoded.getvalue()))
    return pictures


def picture_size(width_pt: float, height_pt: float) -> tuple[int, int]:
    scale = _scale(width_pt, height_pt)
    return math.ceil(width_pt * scale), math.ceil(height_pt * scale)


def _scale(width_pt: float, height_pt: float) -> float:
    # One pixel is spare because MuPDF rounds the size up.
    return min(DOTS_PER_INCH / POINTS_PER_INCH, (MAX_SIDE_PX - 1) / max(width_pt, height_pt, 1))
