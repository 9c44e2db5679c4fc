"""Decides which pages need OCR."""

from lorelake_core.books.documents.characters import is_garbled
from lorelake_core.books.documents.fragments import Fragment
from lorelake_core.books.documents.furniture import EDGE_SHARE
from lorelake_core.books.documents.layer import Layer
from lorelake_core.books.documents.pictures import picture_share

SMALLEST_PICTURE_SHARE = 0.05  # with less, a page without text is blank but for an ornament
STAMPED_SCAN_SHARE = 0.5


def needs_ocr(layer: Layer, decoration: set[int]) -> bool:
    body = [line for line in layer.fragments if line.role == "body"]
    if not body:
        return picture_share(layer, decoration) >= SMALLEST_PICTURE_SHARE
    # A stamp or a page number may be added to a scan that is too short for it to be seen to repeat.
    if layer.has_few_chars and all(_may_be_stamp(line, layer) for line in body):
        return picture_share(layer, decoration) >= STAMPED_SCAN_SHARE
    return has_garbled_text(layer)


def has_garbled_text(layer: Layer) -> bool:
    return is_garbled(" ".join([line.text for line in layer.fragments]))


def _may_be_stamp(line: Fragment, layer: Layer) -> bool:
    return not line.is_level or not EDGE_SHARE < line.baseline / layer.height < 1 - EDGE_SHARE
