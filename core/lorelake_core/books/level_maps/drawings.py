"""Finds every drawing in a PDF, with its labels, grid and marks. It knows nothing of the book's areas."""

import gc
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

import pymupdf

from lorelake_core.books.documents.model import Document, Page
from lorelake_core.books.documents.ocr.words import OcrCache
from lorelake_core.books.documents.opening import open_pdf
from lorelake_core.books.documents.pictures import DECORATION_PAGES
from lorelake_core.books.level_maps.artwork import Artwork, read_artwork, read_words
from lorelake_core.books.level_maps.boxes import centre, common, holds, rounded
from lorelake_core.books.level_maps.model import Drawing
from lorelake_core.books.level_maps.regions import FEWEST_SHAPES, fills_page, find_regions, with_labels
from lorelake_core.books.level_maps.text_labels import (
    character_maps,
    drawn_labels,
    loose_labels,
    may_have_labels,
    prose_boxes,
)
from lorelake_core.workers.heartbeat import beat

FEWEST_PAGES_WITH_COVER = 5


class PixelReading(NamedTuple):
    """Asks for the pixels to be read. Marks are kept in `cache`, under their picture and `reader_version`."""

    cache: OcrCache | None = None
    reader_version: str = ""


def find_drawings(path: Path, document: Document, reading: PixelReading | None) -> list[Drawing]:
    """The drawings in page order. With no `reading`, only pages with labels in their text layer are looked at."""
    pages = [page for page in document.pages if reading or may_have_labels(page)]
    if not pages:
        return []
    drawings = []
    with open_pdf(path) as pdf:
        artworks = {page.page: read_artwork(pdf[page.page - 1]) for page in pages}
        recurring = _recurring(artworks.values())
        for page in pages:
            artwork = artworks[page.page]
            is_cover = page.page == 1 and len(document.pages) >= FEWEST_PAGES_WITH_COVER and _has_cover(page, artwork)
            if may_have_labels(page) or (_has_art(artwork, recurring) and not is_cover):
                drawings += _on_page(pdf[page.page - 1], page, artwork, recurring, reading)
                gc.collect(0)  # the caller may have paused the collector, and a page's pixels are large
            beat()
    return drawings


def has_art(path: Path) -> bool:
    """Whether any page has pixels that could be worth reading."""
    with open_pdf(path) as pdf:
        return any(_has_art(read_artwork(page), ()) for page in pdf.pages())


def _has_art(artwork: Artwork, recurring: Collection[int]) -> bool:
    has_picture = any(picture.placed.identity not in recurring for picture in artwork.pictures)
    return has_picture or len(artwork.shapes) >= FEWEST_SHAPES


def _has_cover(page: Page, artwork: Artwork) -> bool:
    return any(fills_page(page, picture.placed.box) for picture in artwork.pictures)


def _recurring(artworks: Iterable[Artwork]) -> set[int]:
    pages = Counter(identity for one in artworks for identity in {picture.placed.identity for picture in one.pictures})
    return {identity for identity, count in pages.items() if count >= DECORATION_PAGES}


def _on_page(
    drawn: pymupdf.Page, page: Page, artwork: Artwork, recurring: Collection[int], reading: PixelReading | None
) -> list[Drawing]:
    words, prose = read_words(drawn) if page.text_origin == "layer" else [], prose_boxes(page)
    typed = [
        Drawing(page.page, "characters", box, labels=tuple(drawn_labels(words, box)))
        for box in character_maps(page.lines)
    ]
    labels = [one for one in loose_labels(page, words) if not any(holds(map_.box, centre(one.box)) for map_ in typed)]
    regions = find_regions(page, artwork, prose, recurring)
    if reading and any(regions):
        from lorelake_core.books.level_maps.pixels import PagePixels  # numpy and scipy load only for this

        pixels = PagePixels(drawn, page, prose)
        found = [pixels.read(one, *reading) for one in with_labels(page, pixels.drawings(regions), labels)]
    else:
        found = with_labels(page, [*regions.pictures, *regions.vectors], labels)
    bounds = (0, 0, page.width_pt, page.height_pt)
    placed = [one._replace(box=rounded(common(one.box, bounds))) for one in (*typed, *found)]
    return sorted(placed, key=lambda one: (one.box[1], one.box[0]))
