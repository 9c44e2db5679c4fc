"""Drops text that the PDF stores but a reader does not see: what is painted over, and second copies."""

from operator import attrgetter

import pymupdf

from lorelake_core.books.documents.fragments import REPEAT_OFFSET_EM, Fragment
from lorelake_core.books.documents.layer import Layer, turning

BLANK_SHARE = 0.99  # of a box's pixels, in one colour


def drop_painted_over(page: pymupdf.Page, layer: Layer) -> None:
    """Drop each line under a later box, if other text takes its place or nothing shows there.

    The box alone proves nothing, since it may be blended with the text, as a highlighter's stroke is.
    """
    covered = [line for line in layer.fragments if (line.x0, line.y0, line.x1, line.y1) in layer.covered]
    if not covered:
        return
    others = [line for line in layer.fragments if line not in covered]
    drawing = page.get_displaylist(annots=False)
    matrix = turning(page.rect.width, page.rect.height, layer.turn)
    hidden = set()
    for line in covered:
        letters = pymupdf.Rect(line.x0 + 1, line.baseline - line.size / 2, line.x1 - 1, line.baseline - 1)
        if any(_replaces(other, line) for other in others) or _is_blank(drawing, letters * ~matrix):
            hidden.add(line)
    layer.fragments = [line for line in layer.fragments if line not in hidden]


def _replaces(other: Fragment, line: Fragment) -> bool:
    shared = min(line.x1, other.x1) - max(line.x0, other.x0)
    is_over = abs(other.baseline - line.baseline) < line.size / 2 and shared > 2 * line.size
    return is_over and other.is_level and other.text not in line.text


def _is_blank(drawing: pymupdf.DisplayList, box: pymupdf.Rect) -> bool:
    if box.is_empty:
        return False
    pixels = drawing.get_pixmap(clip=box, alpha=False)
    return bool(pixels.width and pixels.height and pixels.color_topusage()[0] >= BLANK_SHARE)


def without_partial_copies(fragments: list[Fragment]) -> list[Fragment]:
    """Drop each piece of a line that is drawn again in its place, such as its key or a part of its shadow."""
    lines = sorted([line for line in fragments if line.is_level], key=attrgetter("baseline"))
    copies = set()
    for place, line in enumerate(lines, 1):
        lowest = line.baseline + REPEAT_OFFSET_EM * line.size
        while place < len(lines) and (other := lines[place]).baseline < lowest:
            if other.x0 < line.x1 and line.x0 < other.x1:
                part, whole = (line, other) if len(line.text) < len(other.text) else (other, line)
                if _is_copy(part, whole):
                    copies.add(part)
            place += 1
    return [line for line in fragments if line not in copies] if copies else fragments


def _is_copy(part: Fragment, whole: Fragment) -> bool:
    reach = min(REPEAT_OFFSET_EM * part.size, (part.x1 - part.x0) / 2)
    is_inside = whole.x0 - reach < part.x0 and part.x1 < whole.x1 + reach
    return is_inside and part.text in whole.text and abs(part.size - whole.size) < 1
