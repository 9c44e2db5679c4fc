"""Tells which letters a glyph shows, from its likeness to the same typeface's letters on the page."""

import math
from collections import defaultdict
from functools import cache
from string import ascii_letters, digits
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image
from pymupdf import mupdf

from lorelake_core.books.documents.layer import Layer, read_letters, turning

Ink = NDArray[np.uint8]

_JOINED = "fi fl ffi ffl ft fj fb fh fk ti tti tz st ct ch ck Th Qu"
OF_LETTERS, OF_DIGITS = _JOINED.split() + [2 * letter for letter in ascii_letters], [2 * digit for digit in digits]
_ODDS = dict.fromkeys(["fi", "fl", "ff", "ffi", "ffl"], 0.03)  # most fonts have only these, so they win a close call
ZOOM, MOST_PIXELS = 5.0, 20_000_000
EM_PX = 40
BLUR_PX = 2.0
SAMPLES = 8
WIDTH_PENALTY = 0.35
LEAST_LIKENESS = 0.7
_PAINTERS = ("fill_path", "stroke_path", "fill_shade", "fill_image", "fill_image_mask")


def read_glyphs(page: pymupdf.Page, layer: Layer, wanted: set[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """Map each wanted font and code to the letters that it looks like, if it looks like any."""
    zoom = min(ZOOM, math.sqrt(MOST_PIXELS / (layer.width * layer.height)))
    picture = _text_picture(page, layer.turn, zoom)
    samples: dict[str, dict[str, list[Ink]]] = defaultdict(lambda: defaultdict(list))
    # A PDF may split one typeface into several fonts, so the letters are taken from the font of the rest of the word.
    partners: dict[tuple[str, str], tuple[str, bool]] = {}
    for line in sorted(read_letters(page, layer), key=lambda line: -line["dir"][0]):
        chars = [(span, char) for span in line["spans"] for char in span["chars"]]
        for place, (span, char) in enumerate(chars):
            glyph = span["font"], char["c"]
            if span["size"] > 1 and (glyph in wanted or char["c"].isalnum()):
                taken = samples[span["font"]][char["c"]]
                if len(taken) < SAMPLES:
                    taken.append(_ink(picture, zoom, char, span["size"], line["dir"]))
            for other, letter in chars[max(place - 1, 0) : place + 2] if glyph in wanted else ():
                if letter["c"].isalnum():
                    partners.setdefault(glyph, (other["font"], letter["c"].isdigit()))
    # Neighbours reach into a letter's box, so the sample with the least ink is the cleanest.
    inks = {font: {char: min(taken, key=np.sum) for char, taken in own.items()} for font, own in samples.items()}
    spellings = {}
    for (font, code), (partner, is_in_number) in partners.items():
        letters = inks.get(partner, {})
        likenesses = [
            (_likeness(inks[font][code], [letters[letter] for letter in ligature]) + _ODDS.get(ligature, 0), ligature)
            for ligature in (OF_DIGITS if is_in_number else OF_LETTERS)
            if code in inks.get(font, ()) and letters.keys() >= set(ligature)
        ]
        likeness, ligature = max(likenesses, default=(0, ""))
        if likeness >= LEAST_LIKENESS:
            spellings[font, code] = ligature
    return spellings


def _text_picture(page: pymupdf.Page, turn: int, zoom: float) -> Image.Image:
    """The page's text alone, white on black whatever its colour."""
    turned = turning(page.rect.width, page.rect.height, turn) * pymupdf.Matrix(zoom, zoom)
    bounds = mupdf.FzIrect(*(page.rect * turned).irect)
    pixels = pymupdf.Pixmap(mupdf.fz_new_pixmap_with_bbox(mupdf.FzColorspace(), bounds, mupdf.FzSeparations(), 1))
    pixels.clear_with()
    device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), pixels.this)
    for painter in _PAINTERS:
        setattr(device.m_internal, painter, None)
    mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(*turned), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return Image.frombytes("L", (pixels.width, pixels.height), pixels.samples)


def _ink(picture: Image.Image, zoom: float, char: dict[str, Any], em: float, direction: tuple[float, float]) -> Ink:
    """One character, upright and at a standard size, from 0.8 em above its baseline to 0.2 below."""
    (x, y), (x0, y0, x1, y1), (cos, sin) = char["origin"], char["bbox"], direction
    width = abs(cos) * (x1 - x0) + abs(sin) * (y1 - y0)
    step = zoom * em / EM_PX
    left, top = zoom * (x + 0.8 * em * sin), zoom * (y - 0.8 * em * cos)
    size = min(max(round(EM_PX * width / em), 1), 4 * EM_PX), EM_PX
    steps = step * cos, -step * sin, left, step * sin, step * cos, top
    return np.asarray(picture.transform(size, Image.Transform.AFFINE, steps, Image.Resampling.BILINEAR))


def _likeness(glyph: Ink, letters: list[Ink]) -> float:
    """How well a glyph matches the letters side by side: squeezed to its width, or overlapping as far as it takes."""
    width, apart = glyph.shape[1], np.hstack(letters)
    settings = [apart]
    if max(letter.shape[1] for letter in letters) < width < apart.shape[1]:
        settings.append(overlapping := np.zeros_like(glyph))
        overlap, left = (apart.shape[1] - width) / (len(letters) - 1), 0.0
        for letter in letters:
            part = overlapping[:, max(round(left), 0) :][:, : letter.shape[1]]
            np.maximum(part, letter[:, : part.shape[1]], out=part)
            left += letter.shape[1] - overlap
    shape = _shape(glyph)
    correlation = max(float((shape * _shape(setting)).mean()) for setting in settings)
    return correlation - WIDTH_PENALTY * abs(math.log(width / apart.shape[1]))


def _shape(ink: Ink) -> NDArray[np.float64]:
    """The ink stretched to a square and blurred, with a mean of 0 and a spread of 1."""
    shape = _stretching(EM_PX) @ ink @ _stretching(ink.shape[1]).T
    shape -= shape.mean()
    return np.asarray(shape / max(math.sqrt(np.vdot(shape, shape)) / EM_PX, 1))


@cache
def _stretching(length: int) -> NDArray[np.float64]:
    """The matrix that stretches this many pixels to `EM_PX` and blurs them."""
    distances = np.arange(0.5, EM_PX)[:, None] - np.arange(0.5, length) * EM_PX / length
    weights = np.exp(-0.5 * (distances / max(BLUR_PX, EM_PX / length / 2)) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
