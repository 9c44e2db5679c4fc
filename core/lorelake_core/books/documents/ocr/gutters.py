"""Parts the lines that an OCR engine has run together across a narrow gutter."""

from itertools import pairwise

from lorelake_core.books.documents.ocr.words import Word

# Distances are in line heights.
NARROWEST_GUTTER = 0.8
EDGE_TOLERANCE = 0.4
NEARBY = 6
FEWEST_ALIGNED = 2


def split_at_gutters(lines: list[list[Word]]) -> list[list[Word]]:
    """Cut at each wide gap that ends where the lines above or below begin."""
    openings = [line[0] for line in lines]
    parts = []
    for line in lines:
        parts.append(line[:1])
        for before, word in pairwise(line):
            if _opens_column(before, word, openings):
                parts.append([])
            parts[-1].append(word)
    return parts


def _opens_column(before: Word, word: Word, openings: list[Word]) -> bool:
    height = word.y1 - word.y0
    if word.x0 - before.x1 < NARROWEST_GUTTER * height:
        return False
    nearby = (opening for opening in openings if abs(opening.y0 - word.y0) < NEARBY * height)
    return sum(abs(opening.x0 - word.x0) < EDGE_TOLERANCE * height for opening in nearby) >= FEWEST_ALIGNED
