"""Renders a page, reads it, and measures size and weight from the ink, since OCR engines give only words and boxes."""

import math
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image

from lorelake_core.books.documents.baselines import join_baselines
from lorelake_core.books.documents.characters import clean_text
from lorelake_core.books.documents.fragments import Fragment, Span
from lorelake_core.books.documents.layer import Layer, turning
from lorelake_core.books.documents.ocr.keys import mend_keys
from lorelake_core.books.documents.ocr.need import has_garbled_text
from lorelake_core.books.documents.ocr.words import Engine, Word
from lorelake_core.books.documents.paragraphs import stack_lines
from lorelake_core.books.grouping import split_between

POINTS_PER_INCH = 72
MOST_PIXELS = 20_000_000  # A3 at 300 dpi fits; a poster at that rate would take gigabytes
LONGEST_SIDE_PX = 30_000  # tesseract refuses a side of over 32,767
LOWEST_DPI = 70  # and any rate under this

FONT_NAME = "OCR"
# Proportions that most text faces share, in ems.
ASCENT, X_HEIGHT, DESCENT = 0.71, 0.5, 0.21
_RISING = frozenset("bdfhklß!?/()[]")
_HANGING = frozenset("gjpqyQç,;()[]/")
BODY_TOLERANCE = 0.13  # a measured size this close to the page's usual one is that size
BOLD_STROKE = 1.22  # times the page's usual stroke
CELL_GAP_EM = 3.0
LOWEST_CONFIDENCE = 0.4  # lines below it are ornaments
# Where most of a page reads badly it is a picture, whose hatching gives many chance letters.
PICTURE_CONFIDENCE, LABEL_CONFIDENCE = 0.55, 0.8


def render(page: pymupdf.Page, dpi: int) -> Image.Image:
    width, height = page.rect.width, page.rect.height
    zoom = min(dpi / POINTS_PER_INCH, math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE_PX / max(width, height))
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY, annots=False)
    return Image.frombytes("L", (pixels.width, pixels.height), pixels.samples)


def recognise(page: pymupdf.Page, layer: Layer, engine: Engine) -> Layer:
    """The layer with the lines that OCR finds. Raises OcrError if the engine fails."""
    picture = render(page, engine.dpi)
    scale = page.rect.width / picture.width
    reading = engine.read(picture, max(round(POINTS_PER_INCH / scale), LOWEST_DPI))
    upright = reading.picture or picture.rotate(-reading.turn, expand=True)
    found = styled_fragments(mend_keys(reading.lines), np.asarray(upright), scale)
    # A stamp or a running head in real text is exact, so it is kept in place of OCR's reading of it.
    kept = layer.fragments if reading.turn == layer.turn and not has_garbled_text(layer) else []
    found = [line for line in found if not any(_covers(exact, line) for exact in kept)]
    if not found:
        return replace(layer, is_unread=False)
    lines = join_baselines(found if reading.is_ordered else stack_lines(found))
    turned = _turned(layer, reading.turn)
    return replace(
        turned, fragments=lines + kept, is_unread=False, is_recognised=True, is_unordered=not reading.is_ordered
    )


def _covers(exact: Fragment, line: Fragment) -> bool:
    return exact.is_level and exact.x0 < (line.x0 + line.x1) / 2 < exact.x1 and exact.y0 < line.baseline < exact.y1


def _turned(layer: Layer, turn: int) -> Layer:
    change = (turn - layer.turn) % 360
    matrix = turning(layer.width, layer.height, change)
    width, height = (layer.height, layer.width) if change % 180 else (layer.width, layer.height)
    images = [image._replace(box=tuple(pymupdf.Rect(image.box) * matrix)) for image in layer.images]
    return replace(layer, width=width, height=height, turn=turn, images=images)


class _Ink(NamedTuple):
    word: Word
    size: float
    baseline: float
    stroke: float
    letters: int


def styled_fragments(lines: list[list[Word]], grey: NDArray[np.uint8], points_per_px: float) -> list[Fragment]:
    measured = [[ink for word in line if (ink := _measure(word, grey))] for line in lines]
    rows = [row for line in measured if line for row in _cells(line) if any(ink.letters for ink in row)]
    if rows and _confidence([ink for row in rows for ink in row]) < PICTURE_CONFIDENCE:
        rows = [row for row in rows if _confidence(row) >= LABEL_CONFIDENCE and _is_label(row)]
    else:
        rows = [row for row in rows if max(ink.word.confidence for ink in row) >= LOWEST_CONFIDENCE]
    if not rows:
        return []
    body_size = median(ink.size for row in rows for ink in row for _ in range(ink.letters))
    body_stroke = median(ink.stroke for row in rows for ink in row for _ in range(ink.letters))
    return [_fragment(row, body_size, body_stroke, points_per_px) for row in rows]


def _measure(word: Word, grey: NDArray[np.uint8]) -> _Ink | None:
    text, top = clean_text(word.text), max(word.y0 - 1, 0)
    patch = grey[top : word.y1 + 1, max(word.x0 - 1, 0) : word.x1 + 1].astype(np.float32)
    if not text or min(patch.shape) < 3 or patch.min() == patch.max():
        return None
    ink = (patch.max() - patch) / (patch.max() - patch.min())
    if np.concatenate([ink[0], ink[-1]]).mean() > 0.6:  # light letters on a dark ground
        ink = 1 - ink
    first, last = _inked_rows(ink)
    ink = np.pad(np.clip(2 * ink[first:last] - 0.5, 0, 1), 1)
    # A stroke's area is its length times its width, and its outline is twice its length.
    outline = np.hypot(np.diff(ink, axis=0)[:, 1:], np.diff(ink, axis=1)[1:]).sum()
    rises = any(letter.isupper() or letter.isdigit() or letter in _RISING for letter in text)
    descent = 0 if _HANGING.isdisjoint(text) else DESCENT
    size = (last - first) / ((ASCENT if rises else X_HEIGHT) + descent)
    stroke = float(2 * ink.sum() / max(outline, 1))
    return _Ink(word._replace(text=text), size, top + last - descent * size, stroke, sum(map(str.isalnum, text)))


def _inked_rows(ink: NDArray[np.float32]) -> tuple[int, int]:
    """The unbroken run of rows with most ink, which leaves out what a loose box takes from rules and other lines."""
    edges = np.flatnonzero(np.diff(ink.max(axis=1) >= 0.4, prepend=False, append=False)).tolist()
    return max(zip(edges[::2], edges[1::2], strict=True), key=lambda run: float(ink[run[0] : run[1]].sum()))


def _cells(line: list[_Ink]) -> list[list[_Ink]]:
    widest_gap = CELL_GAP_EM * median(ink.size for ink in line)
    gaps = [right.word.x0 - left.word.x1 for left, right in pairwise(line)]
    if len(gaps) > 2:  # in a justified line, all the gaps are wide
        widest_gap = max(widest_gap, CELL_GAP_EM * median(gaps))
    return split_between(line, lambda left, right: right.word.x0 - left.word.x1 > widest_gap)


def _confidence(inks: list[_Ink]) -> float:
    return sum(ink.word.confidence * ink.letters for ink in inks) / sum(ink.letters for ink in inks)


def _is_label(row: list[_Ink]) -> bool:
    return any(ink.letters > 2 for ink in row) or (len(row) == 1 and row[0].word.text.isdigit())


def _fragment(row: list[_Ink], body_size: float, body_stroke: float, scale: float) -> Fragment:
    size = median(ink.size for ink in row for _ in range(ink.letters))
    if abs(size / body_size - 1) < BODY_TOLERANCE:
        size = body_size
    # Strokes grow more slowly than the type does, in print and still more in a blurred scan.
    weights = _weights(row, BOLD_STROKE * body_stroke * (size / body_size) ** 0.8)
    size_pt = max(round(2 * size * scale) / 2, 1)
    spans = [
        Span(text=f"{ink.word.text} ", font=FONT_NAME, size=size_pt, flags=flags, char_flags=0, color=0, alpha=255)
        for ink, is_bold in zip(row, weights, strict=True)
        for flags in [pymupdf.TEXT_FONT_BOLD if is_bold else 0]
    ]
    baseline = median(ink.baseline for ink in row if ink.letters) * scale
    return Fragment(
        " ".join(ink.word.text for ink in row),
        row[0].word.x0 * scale,
        min(ink.word.y0 for ink in row) * scale,
        row[-1].word.x1 * scale,
        max(ink.word.y1 for ink in row) * scale,
        baseline,
        size_pt,
        spans,
    )


def _weights(row: list[_Ink], bold_stroke: float) -> list[bool]:
    """Whether each word is bold. A word of a letter or two is too little ink to judge, so the next one counts too."""
    weights = []
    for place, ink in enumerate(row):
        judged = row[place : place + 2] if ink.letters < 3 and not ink.word.text.endswith((".", ":")) else [ink]
        weights.append(sum(other.stroke for other in judged) / len(judged) > bold_stroke)
    return weights
