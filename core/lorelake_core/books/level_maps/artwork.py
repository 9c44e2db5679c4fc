"""Reads where a page places its pictures, shapes and words, without decoding any picture."""

from itertools import groupby
from math import sqrt
from operator import itemgetter
from typing import NamedTuple

import pymupdf
from pymupdf import mupdf

from lorelake_core.books.documents.layer import PICTURE_FLAGS, TEXT_FLAGS, PlacedImage, run_page
from lorelake_core.books.documents.model import Box
from lorelake_core.books.level_maps.boxes import area, common
from lorelake_core.books.level_maps.text_labels import Word


class Picture(NamedTuple):
    placed: PlacedImage  # its box is the part that shows
    pixels_per_pt: float


class Artwork(NamedTuple):
    pictures: list[Picture]
    shapes: list[Box]


def read_artwork(page: pymupdf.Page) -> Artwork:
    text_page = run_page(page, pymupdf.TEXT_MEDIABOX_CLIP | PICTURE_FLAGS, turn=0, with_text=False)
    artwork, bounds = Artwork([], []), (0, 0, page.rect.width, page.rect.height)
    block = text_page.m_internal.first_block
    while block:
        edges = block.bbox
        box = common((edges.x0, edges.y0, edges.x1, edges.y1), bounds)
        if block.type == mupdf.FZ_STEXT_BLOCK_IMAGE and area(box):
            wrapped = mupdf.FzStextBlock(block)
            image, matrix = wrapped.i_image(), wrapped.i_transform()
            if placed_area := abs(matrix.a * matrix.d - matrix.b * matrix.c):
                artwork.pictures.append(Picture(PlacedImage(box, image), sqrt(image.w() * image.h() / placed_area)))
        elif block.type == mupdf.FZ_STEXT_BLOCK_VECTOR and box[0] <= box[2] and box[1] <= box[3]:
            artwork.shapes.append(box)
        block = block.next
    return artwork


def read_words(page: pymupdf.Page) -> list[list[Word]]:
    """The words of each line, as the page draws them. A line of `page_lines` may join a label to its neighbours."""
    words = pymupdf.TextPage(run_page(page, TEXT_FLAGS, turn=0)).extractWORDS()
    return [[Word(word[4], word[:4]) for word in line] for _, line in groupby(words, key=itemgetter(5, 6))]
