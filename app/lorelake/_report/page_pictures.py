"""Pictures of a book's pages."""

import io
from collections.abc import Iterator
from typing import NamedTuple

from lorelake._level_maps import unchanged_pdf
from lorelake_assets.library.identity import LibraryFile

# The small type of a one-page dungeon can still be read when it is enlarged.
PAGE_SIDE_PX = 1700
# WebP would be a third smaller, and make the whole build about three times as slow.
_JPEG_QUALITY = 62


class View(NamedTuple):
    page: int
    long_side_px: int = PAGE_SIDE_PX
    clip: tuple[float, float, float, float] | None = None  # in points from the top left of the page as displayed


def page_picture(source_id: str, page: int) -> str:
    return f"pictures/{source_id}/{page}.jpg"


def draw_pages(file: LibraryFile, views: list[View]) -> Iterator[bytes]:
    """Yield a JPEG for each view of a book's page."""
    import pymupdf  # a build with nothing to draw never pays for these
    from PIL import Image

    with unchanged_pdf(file) as pdf:
        for view in views:
            page = pdf[view.page - 1]
            clip = page.rect if view.clip is None else pymupdf.Rect(view.clip) & page.rect
            clip = page.rect if clip.is_empty else clip
            scale = view.long_side_px / max(clip.width, clip.height, 1)
            pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csRGB, clip=clip)
            encoded = io.BytesIO()
            picture = Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)
            picture.save(encoded, "JPEG", quality=_JPEG_QUALITY, optimize=True)
            yield encoded.getvalue()
