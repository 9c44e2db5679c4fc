"""Reads a page's own text, images and shapes, without the notes and highlights that a user has added."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf

from lorelake_core.books.documents.fragments import LEVEL_COSINE, Fragment, fragments_of
from lorelake_core.books.documents.model import Box

# Without TEXT_CID_FOR_UNKNOWN_UNICODE, a glyph that maps to no character shows as U+FFFD instead of a wrong letter.
TEXT_FLAGS = pymupdf.TEXT_PRESERVE_LIGATURES | pymupdf.TEXT_PRESERVE_WHITESPACE | pymupdf.TEXT_MEDIABOX_CLIP
# A lazy shape waits for the end of the line of text that it interrupts, and so leaves the line whole.
PICTURE_FLAGS = pymupdf.TEXT_PRESERVE_IMAGES | pymupdf.TEXT_COLLECT_VECTORS | mupdf.FZ_STEXT_LAZY_VECTORS
OPAQUE = 255
THICKEST_RULE_PT = 3.0
OFF_THE_PAGE = -1e6
FILL_AND_STROKE = b"2 Tr"
SIDEWAYS_SHARE = 0.7
FEW_CHARS = 200  # a caption or a buyer's stamp, but not a page of text
_TEXT_HANDLERS = ("fill_text", "stroke_text", "clip_text", "clip_stroke_text", "ignore_text")
# The degrees clockwise that make text level, by the direction it runs in.
_TURNS: dict[tuple[float, float], int] = {(0, -1): 90, (-1, 0): 180, (0, 1): 270}


class PlacedImage(NamedTuple):
    box: Box
    image: mupdf.FzImage

    @property
    def identity(self) -> int:
        """An id that is the same on every page that draws this image, for as long as this object lives."""
        return int(self.image.m_internal_value())


@dataclass(slots=True)
class Layer:
    """One page's content. Coordinates are as displayed and then turned by `turn` degrees, to make the text level."""

    width: float
    height: float
    turn: int
    stored_text: str  # exactly as drawn
    fragments: list[Fragment]
    images: list[PlacedImage]
    shapes: list[Box] = field(default_factory=list)
    is_unread: bool = False
    is_recognised: bool = False  # some of its fragments come from OCR
    is_unordered: bool = False  # its fragments come from an OCR engine that knows nothing of columns
    drawn: list[dict[str, Any]] = field(default_factory=list)  # PyMuPDF's shapes, until the rules among them are found
    covered: set[Box] = field(default_factory=set)  # the boxes of lines that a rectangle is drawn over
    text_flags: int = TEXT_FLAGS  # those that its fragments were read with

    @property
    def has_few_chars(self) -> bool:
        return len(self.stored_text) < FEW_CHARS


def turning(width: float, height: float, degrees: int) -> pymupdf.Matrix:
    """Return the matrix that turns a page of this size clockwise, keeping its top left corner at the origin."""
    matrix = pymupdf.Matrix(degrees)
    turned = pymupdf.Rect(0, 0, width, height) * matrix
    return pymupdf.Matrix(matrix * pymupdf.Matrix(1, 0, 0, 1, -turned.x0, -turned.y0))


def read_layer(page: pymupdf.Page, turn: int = 0) -> Layer:
    text_page = run_page(page, TEXT_FLAGS | PICTURE_FLAGS, turn)
    images = _take_images(text_page)
    blocks = _blocks(text_page)
    lines = _lines(blocks)
    if not turn and (needed := _turn_needed(lines)):
        return read_layer(page, needed)
    stored_text = "".join([span["text"] for line in lines for span in line["spans"]])
    bounds = text_page.m_internal.mediabox
    width, height = bounds.x1 - bounds.x0, bounds.y1 - bounds.y0
    drawn = [block for block in blocks if block["type"] == mupdf.FZ_STEXT_BLOCK_VECTOR]
    covered = _covered_lines(blocks) if drawn else set()
    return Layer(width, height, turn, stored_text, fragments_of(lines), images, drawn=drawn, covered=covered)


def _covered_lines(blocks: list[dict[str, Any]]) -> set[Box]:
    """The boxes of the level lines that an opaque rectangle is later drawn over."""
    covered = set()
    texts = []
    for block in blocks:
        if "lines" in block:
            texts.append((*block["bbox"], block["lines"]))
        elif block.get("isrect") and not block["stroked"] and block["alpha"] == OPAQUE:
            left, top, right, bottom = block["bbox"]
            for x0, y0, x1, y1, lines in texts if min(right - left, bottom - top) > THICKEST_RULE_PT else ():
                if y0 < bottom and top < y1 and x0 < right and left < x1:
                    covered.update([line["bbox"] for line in lines if _is_under(line, block["bbox"])])
    return covered


def _is_under(line: dict[str, Any], box: Box) -> bool:
    x0, y0, x1, y1 = line["bbox"]
    slack = (y1 - y0) / 3  # a line's box is larger than its letters
    is_inside = box[0] < x0 + slack and box[1] < y0 + slack and x1 - slack < box[2] and y1 - slack < box[3]
    return bool(is_inside and line["dir"][0] > LEVEL_COSINE)


def read_letters(page: pymupdf.Page, layer: Layer) -> list[dict[str, Any]]:
    """The page's lines, with the place of every character. This costs a second, slower pass."""
    return _lines(pymupdf.TextPage(run_page(page, layer.text_flags, layer.turn)).extractRAWDICT()["blocks"])


def _blocks(text_page: mupdf.FzStextPage) -> list[dict[str, Any]]:
    return list(pymupdf.TextPage(text_page).extractDICT()["blocks"])


def _lines(blocks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [line for block in blocks for line in block.get("lines", ())]


def find_stroked_letters(page: pymupdf.Page, layer: Layer) -> None:
    """If the page strokes any text (fake bold), read it again in the much slower pass that marks those letters."""
    with suppress(mupdf.FzErrorBase):
        if layer.fragments and FILL_AND_STROKE in page.read_contents():
            flags = TEXT_FLAGS | pymupdf.TEXT_COLLECT_STYLES
            layer.fragments, layer.text_flags = fragments_of(_lines(_blocks(run_page(page, flags, layer.turn)))), flags


def read_shapes(page: pymupdf.Page, turn: int) -> list[Box]:
    """The boxes of the page's lines, curves and fills. This costs a second pass over the page."""
    blocks = _blocks(run_page(page, pymupdf.TEXT_COLLECT_VECTORS, turn, with_text=False))
    return [block["bbox"] for block in blocks if block["type"] == mupdf.FZ_STEXT_BLOCK_VECTOR]


def run_page(page: pymupdf.Page, flags: int, turn: int, with_text: bool = True) -> mupdf.FzStextPage:
    # Page.get_text would include annotations and ignore the page's rotation.
    bounds, matrix = mupdf.fz_bound_page(page.this), mupdf.FzMatrix()
    if turn:
        turned = turning(bounds.x1, bounds.y1, turn)
        matrix = mupdf.FzMatrix(turned.a, turned.b, turned.c, turned.d, turned.e, turned.f)
        bounds = mupdf.fz_transform_rect(bounds, matrix)
    text_page = mupdf.FzStextPage(bounds)
    device = mupdf.fz_new_stext_device(text_page, mupdf.FzStextOptions(flags))
    if not with_text:
        for handler in _TEXT_HANDLERS:
            setattr(device.m_internal, handler, None)
    mupdf.fz_run_page_contents(page.this, device, matrix, mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return text_page


def _take_images(text_page: mupdf.FzStextPage) -> list[PlacedImage]:
    images = []
    block = text_page.m_internal.first_block
    while block:
        if block.type == mupdf.FZ_STEXT_BLOCK_IMAGE:
            box = block.bbox
            images.append(PlacedImage((box.x0, box.y0, box.x1, box.y1), mupdf.FzStextBlock(block).i_image()))
            # extractDICT encodes every image that lies on the page, which takes many times as long as the text.
            box.x0 = box.x1 = OFF_THE_PAGE
        block = block.next
    return images


def _turn_needed(lines: list[dict[str, Any]]) -> int:
    """Return the degrees that make a page's text level. A wide table or map key is often printed sideways."""
    if all(line["dir"][0] > LEVEL_COSINE for line in lines):
        return 0
    chars: Counter[tuple[float, float]] = Counter()
    for line in lines:
        chars[round(line["dir"][0], 1), round(line["dir"][1], 1)] += sum(len(span["text"]) for span in line["spans"])
    [(direction, count)] = chars.most_common(1)
    return _TURNS.get(direction, 0) if count > max(FEW_CHARS, SIDEWAYS_SHARE * chars.total()) else 0
