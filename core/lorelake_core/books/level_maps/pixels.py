"""Draws a page, to find the true edges of its drawings, their grids, and the marks on them."""

import json
from collections.abc import Sequence
from functools import cached_property
from math import sqrt

import pymupdf
from PIL import Image

from lorelake_core.books.documents.model import Box, Page
from lorelake_core.books.documents.ocr.words import OcrCache, cached_answer
from lorelake_core.books.keys.key import parse_key
from lorelake_core.books.keys.printed import is_lone_key
from lorelake_core.books.level_maps.boxes import area, centre, gap, grown, holds, hull, rounded, share_under, size
from lorelake_core.books.level_maps.grid import find_grid
from lorelake_core.books.level_maps.ink import PAGE_SIDE_PX, PageInk
from lorelake_core.books.level_maps.model import Drawing, Grid, Label
from lorelake_core.books.level_maps.pixel_keys import Mark, read_marks
from lorelake_core.books.level_maps.regions import Regions, is_large_enough
from lorelake_core.books.level_maps.text_labels import FEWEST_LABELS, line_box

VECTOR_PIXELS_PER_PT = 3.0
PIXELS_PER_PT = 2.0, 4.2  # the least and most that a picture is drawn at; keys may be vector art over a coarse one
MOST_PIXELS = 5_000_000
MOST_PROSE_SHARE = 0.2  # of a drawing's box, where text runs round its outline
ORNAMENT_SHARE = 0.025  # of the page; a smaller drawing is read only if it has labels


class PagePixels:
    def __init__(self, drawn: pymupdf.Page, page: Page, prose: Sequence[Box]) -> None:
        self._content = drawn.get_displaylist(annots=False)
        self._page, self._prose = page, prose

    def drawings(self, regions: Regions) -> list[Drawing]:
        """The regions with their margins trimmed, and what is drawn on the backdrops."""
        text = [line_box(line) for line in self._page.lines if len(line.text) > 3]
        found = [one._replace(box=self._ink.trimmed(one.box, text)) for one in regions.pictures]
        for backdrop in sorted(regions.backdrops, key=lambda one: area(one.box)):
            taken = [one.box for one in found]
            parts = self._ink.parts(backdrop.box, [*text, *taken], [*self._prose, *taken])
            wholes = _with_offshoots(list(parts), self._prose)
            found += [backdrop._replace(box=box) for box in wholes if is_large_enough(self._page, box)]
        taken = [one.box for one in found]
        vectors = (one for one in regions.vectors if share_under(one.box, taken) < 0.5)
        return [*found, *(one._replace(box=self._ink.trimmed(one.box, text)) for one in vectors)]

    def read(self, drawing: Drawing, cache: OcrCache | None, reader_version: str) -> Drawing:
        """The drawing with its grid, and with its marks unless the text layer gives its keys."""
        is_ornament = area(drawing.box) < ORNAMENT_SHARE * self._page.width_pt * self._page.height_pt
        if drawing.kind == "labels" or (is_ornament and not drawing.labels):
            return drawing
        wanted = min(max(drawing.pixels_per_pt or VECTOR_PIXELS_PER_PT, PIXELS_PER_PT[0]), PIXELS_PER_PT[1])
        scale = min(wanted, sqrt(MOST_PIXELS / area(drawing.box)))
        picture, (left, top) = self._render(drawing.box, scale)
        if grid := find_grid(picture, scale, drawing.pixels_per_pt):
            origin = round(left + grid.origin[0], 2), round(top + grid.origin[1], 2)
            drawing = drawing._replace(grid=Grid(round(grid.side, 3), origin))
        if _count_up(drawing.labels):
            return drawing
        answer = cached_answer(cache, picture, ("marks", reader_version), lambda: json.dumps(read_marks(picture)))
        marks = []
        for mark in map(Mark.from_json, json.loads(answer)):
            x0, y0, x1, y1 = (edge / scale for edge in mark.box)
            marks.append(mark._replace(box=rounded((left + x0, top + y0, left + x1, top + y1))))
        text = [grown(box, 1) for box in (*self._prose, *self._other_numbers(drawing))]
        return drawing._replace(marks=tuple(mark for mark in marks if not any(holds(box, mark.centre) for box in text)))

    def _other_numbers(self, drawing: Drawing) -> list[Box]:
        """The lone keys of the text layer that are none of its labels: those of headings, lists and tables."""
        lines = self._page.lines if self._page.text_origin == "layer" else []
        boxes = (line_box(line) for line in lines if is_lone_key(line.text))
        return [box for box in boxes if not any(holds(box, centre(label.box)) for label in drawing.labels)]

    @cached_property
    def _ink(self) -> PageInk:
        whole = (0, 0, self._page.width_pt, self._page.height_pt)
        scale = PAGE_SIDE_PX / max(size(whole))
        return PageInk(self._render(whole, scale)[0], scale)

    def _render(self, box: Box, scale: float) -> tuple[Image.Image, tuple[float, float]]:
        """That part of the page, and where exactly its top left pixel lies."""
        pixels = self._content.get_pixmap(matrix=pymupdf.Matrix(scale, scale), alpha=False, clip=box)
        picture = Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples)
        return picture, (pixels.x / scale, pixels.y / scale)


def _with_offshoots(parts: Sequence[Box], prose: Sequence[Box]) -> list[Box]:
    """Join each small part to a large one that it touches, as the arm of a map that reaches between the text."""
    wholes: list[Box] = []
    for part in sorted(parts, key=area, reverse=True):
        for at, whole in enumerate(wholes):
            joined = hull((whole, part))
            if gap(whole, part) <= 0 and 4 * area(part) < area(whole) and share_under(joined, prose) < MOST_PROSE_SHARE:
                wholes[at] = joined
                break
        else:
            wholes.append(part)
    return wholes


def _count_up(labels: Sequence[Label]) -> bool:
    """Whether the labels run on like a whole set of keys. A scale bar's do not, nor the few that OCR catches."""
    keys = {key.whole for label in labels if (key := parse_key(label.text))}
    followed = sum(key.step(1) in keys for key in keys)
    return len(keys) >= FEWEST_LABELS and followed >= 0.6 * len(keys)
