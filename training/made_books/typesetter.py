"""Flowing blocks into columns and pages, and noting the page on which each label lands."""

from dataclasses import replace
from random import Random

from .blocks import Block, Map, Paragraph
from .canvas import Canvas, text_width
from .houses import House
from .lines import Line, break_lines, print_line
from .maps import draw_map


class Typesetter:
    """Lays out one book."""

    def __init__(self, random: Random, house: House) -> None:
        self.random, self.house = random, house
        self.pages: list[Canvas] = []
        self.outline: list[list[int | str]] = []
        self._ranks: list[int] = []
        self._bottom = house.page[1] - house.margin
        self._full_width = house.page[0] - 2 * house.margin
        self._start_page()

    def set(self, blocks: list[Block], running_head: str) -> None:
        """Lay out the blocks, then add what stands in the margins."""
        for block in blocks:
            if isinstance(block, Paragraph):
                self._set_paragraph(block)
            elif block.fills_page:
                self._set_map_page(block)
            else:
                self._set_column_map(block)
        self._finish_pages(running_head)

    @property
    def _x(self) -> float:
        return self.house.margin + self._column * (self.house.column_width + self.house.gutter)

    def _start_page(self) -> None:
        self.pages.append(Canvas(self.house.page[1]))
        self._column, self._top, self._y = 0, self.house.margin, self.house.margin
        # Paragraphs that start above this height are narrower, to leave room for a map.
        self._narrow_until = self._narrow_by = 0.0

    def _make_room(self, height: float) -> None:
        if self._y + height <= self._bottom:
            return
        if self._column + 1 < self.house.columns and self._top + height <= self._bottom:
            self._column, self._y, self._narrow_until = self._column + 1, self._top, 0
            self.pages[-1].start_frame()
        else:
            self._start_page()

    def _set_paragraph(self, paragraph: Paragraph) -> None:
        if paragraph.starts_page and (self._column or self._top > self.house.margin or self._y > self._bottom / 3):
            self._start_page()
        spans = paragraph.spans_columns and not self._column and self._y == self._top
        width = self._full_width if spans else self.house.column_width
        if self._y < self._narrow_until:
            width -= self._narrow_by
        lines = break_lines(paragraph, width, self.house.leading)
        if self._y > self._top:
            self._y += paragraph.space_before
        if paragraph.keeps_with_next:
            self._make_room(sum(line.height for line in lines) + 3 * self.house.body.size)
        for index, line in enumerate(lines):
            self._make_room(line.height)
            if index == 0:
                self._note(paragraph)
            print_line(self.pages[-1], self.house, line, paragraph.ornament, self._x, self._y, width)
            self._y += line.height
        if paragraph.ornament == "rule":
            self.pages[-1].line([(self._x, self._y + 1), (self._x + width, self._y + 1)], 0.6, self.house.accent)
            self._y += 2.5
        if spans:
            self._top = self._y = self._y + self.house.body.size * 0.6

    def _note(self, paragraph: Paragraph) -> None:
        for label in paragraph.labels:
            label["page"] = len(self.pages)
        if paragraph.bookmark:
            rank, text = paragraph.bookmark
            self._ranks = [*(above for above in self._ranks if above < rank), rank]
            self.outline.append([len(self._ranks), text, len(self.pages)])

    def _set_column_map(self, map_: Map) -> None:
        width = self.house.column_width
        height = min(width * self.random.uniform(0.7, 1.3), self.house.page[1] * 0.35)
        self._y = max(self._y, self._narrow_until)
        self._make_room(height + 30)
        if width > 45 * self.house.body.size and self.random.random() < 0.5:
            self._narrow_until, self._narrow_by = self._y + height + 26, width * 0.42
            self._draw(map_, self._x + width * 0.6, self._y + 6, width * 0.4, height)
        else:
            self._draw(map_, self._x, self._y + 6, width, height)
            self._y += height + 26
        self.pages[-1].start_frame()

    def _draw(self, map_: Map, x: float, y: float, width: float, height: float) -> list[tuple[float, float]]:
        map_.pages.append(len(self.pages))
        centres = draw_map(self.pages[-1], self.random, (x, y, width, height), map_.keys, self.house.body.size)
        if map_.caption:
            self.pages[-1].text(x, y + height + 11, map_.caption, replace(self.house.body, italic=True))
        return centres

    def _set_map_page(self, map_: Map) -> None:
        if self._column or self._y > self.house.page[1] * (0.3 if map_.callouts else 0.2):
            self._start_page()
        top = self._y + 8
        if map_.callouts:
            self._set_callouts(map_, top)
        else:
            self._draw(map_, self.house.margin, top, self._full_width, self._bottom - top - 16)
        self._column, self._y = self.house.columns - 1, self._bottom + 1

    def _set_callouts(self, map_: Map, top: float) -> None:
        """Set call-outs down both sides of a map. Those that do not fit go round another map on the next page."""
        width, left = self._full_width * self.random.uniform(0.24, 0.3), self.house.margin
        centres = self._draw(map_, left + width + 22, top, self._full_width - 2 * width - 44, self._bottom - top - 16)
        waiting = [[(p, break_lines(p, width, self.house.leading)) for p in callout] for callout in map_.callouts]
        is_boxed, is_clockwise = self.random.random() < 0.5, self.random.random() < 0.4
        canvas = self.pages[-1]
        for side, x in enumerate((left, left + self._full_width - width - 12)):
            taken: list[list[tuple[Paragraph, list[Line]]]] = []
            wanted, spare = len(waiting) if side else (len(waiting) + 1) // 2, self._bottom - top
            while waiting and len(taken) < wanted and (not taken or _height(waiting[0]) + 10 < spare):
                spare -= _height(waiting[0]) + 10
                taken.append(waiting.pop(0))
            y = top
            for callout in taken[::-1] if is_clockwise and not side else taken:
                y += max(0, spare) / len(taken) * self.random.uniform(0.3, 1)
                corner, height = x + self.random.uniform(0, 12), _height(callout)
                canvas.line([(corner + (-3 if side else width + 3), y + 5), self.random.choice(centres)], 0.4)
                if is_boxed:
                    canvas.box(corner - 3, y - 3, width + 6, height + 6, (0.93, 0.93, 0.9))
                canvas.start_frame()
                for paragraph, lines in callout:
                    self._note(paragraph)
                    for line in lines:
                        print_line(canvas, self.house, line, paragraph.ornament, corner, y, width)
                        y += line.height
                y += 10
        if waiting:
            self._start_page()
            self._set_callouts(replace(map_, callouts=map_.callouts[-len(waiting) :]), self._y)

    def _finish_pages(self, running_head: str) -> None:
        house = self.house
        small = replace(house.body, size=house.body.size - 1)
        first_folio = self.random.choice([1, 1, 1, 0, self.random.randint(2, 130)])
        folio_share = self.random.choice([0, 0.5, 0.5, 1])
        for folio, canvas in enumerate(self.pages, first_folio):
            if house.scrambles_stream:
                self.random.shuffle(canvas.frames)
            canvas.start_frame()
            if house.has_folios:
                x = house.margin + (self._full_width - text_width(str(folio), small)) * folio_share
                canvas.text(x, self._bottom + house.margin * 0.6, str(folio), small)
            if house.has_running_head and folio > first_folio:
                canvas.text(house.margin, house.margin * 0.6, running_head, small)


def _height(callout: list[tuple[Paragraph, list[Line]]]) -> float:
    return sum(line.height for _, lines in callout for line in lines)
