"""Parts the lines that an OCR engine has run together across a narrow gutter."""

from functools import partial

from lorelake_core.books.documents.ocr.words import Word
from lorelake_core.books.grouping import split_between

# Distances are in line heights.
NARROWEST_GUTTER = 0.8
EDGE_TOLERANCE = 0.4
NEARBY = 6
FEWEST_ALIGNED = 2


def split_at_gutters(lines: list[list[Word]]) -> list[list[Word]]:
    """Cut at each wide gap that ends where the lines above or below begin."""
    opens_column = partial(_opens_column, openings=[line[0] for line in lines])
    return [part for line in lines for part in split_between(line, opens_column)]


def _opens_column(before: Word, word: Word, openings: list[Word]) -> bool:
    height = word.y1 - word.y0
    if word.x0 - before.x1 < NARROWEST_GUTTER * height:
        return False
    nearby = (opening for opening in openings if abs(opening.y0 - word.y0) < NEARBY * height)
    return sum(abs(opening.x0 - word.x0) < EDGE_TOLERANCE * height for opening in nearby) >= FEWEST_ALIGNED
