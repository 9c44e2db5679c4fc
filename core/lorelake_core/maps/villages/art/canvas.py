"""The canvas that a sprite is painted on. Rectangles are half-open, and light falls from the top left."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from lorelake_core.maps.villages.art.palette import CLEAR, DARKEST, SHADOW, SNOW

TILE = 16

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Paint = int | NDArray[np.integer]
Option = TypeVar("Option")


def pixel_hash(x: NDArray[np.integer], y: NDArray[np.integer], salt: int = 0) -> NDArray[np.int64]:
    """Hash each point to a number from 0 to 255, using only integers so that every machine agrees."""
    mixed = (x.astype(np.int64) * 73_856_093 ^ y.astype(np.int64) * 19_349_663 ^ salt * 83_492_791) & 0xFFFFFF
    return np.asarray((mixed ^ mixed >> 11) * 2_654_435_761 >> 19 & 255)


class Canvas:
    def __init__(self, columns: int, rows: int, look: int = 0, is_snowy: bool = False) -> None:
        self.width, self.height = columns * TILE, rows * TILE
        self.look, self.is_snowy = look, is_snowy
        self.pixels: Pixels = np.zeros((self.height, self.width), np.uint8)
        self.y, self.x = np.indices(self.pixels.shape)

    def pick(self, options: Sequence[Option], every: int = 1) -> Option:
        """Choose an option by this sprite's `look`, moving to the next option every `every` looks."""
        return options[self.look // every % len(options)]

    def box(self, x0: int, y0: int, x1: int, y1: int) -> Mask:
        mask = np.zeros(self.pixels.shape, np.bool_)
        mask[y0:y1, x0:x1] = True
        return mask

    def oval(self, x0: int, y0: int, x1: int, y1: int) -> Mask:
        wide, high = x1 - x0, y1 - y0
        across, down = (2 * self.x + 1 - x0 - x1) * high, (2 * self.y + 1 - y0 - y1) * wide
        return np.asarray(across**2 + down**2 <= (wide * high) ** 2)

    def taper(self, x0: int, y0: int, x1: int, y1: int, inset: int) -> Mask:
        """A box whose top is `inset` narrower on each side: a roof, a cone or a gable."""
        margin = inset * (y1 - 1 - self.y) // (y1 - 1 - y0)
        return np.asarray((self.y >= y0) & (self.y < y1) & (self.x >= x0 + margin) & (self.x < x1 - margin))

    def arch(self, x0: int, y0: int, x1: int, y1: int) -> Mask:
        return (self.oval(x0, y0, x1, y0 + x1 - x0) & (self.y < y1)) | self.box(x0, y0 + (x1 - x0) // 2, x1, y1)

    def line(self, *points: int, width: int = 1) -> Mask:
        sheet = Image.new("1", (self.width, self.height))
        ImageDraw.Draw(sheet).line(points, fill=1, width=width)
        return np.asarray(sheet) > 0

    def specks(self, one_in: int) -> Mask:
        return np.asarray(pixel_hash(self.x, self.y, self.look) % one_in == 0)

    def fill(self, mask: Mask, paint: Paint) -> None:
        np.copyto(self.pixels, paint, casting="unsafe", where=mask)

    def rect(self, x0: int, y0: int, x1: int, y1: int, colour: int) -> None:
        self.pixels[y0:y1, x0:x1] = colour

    def solid(self, mask: Mask, paint: Paint, snow: int = 0) -> None:
        """Fill a shape with a lit top left and a shaded bottom right, under `snow` pixels of snow in winter."""
        lit, shaded = mask & ~shifted(mask, 1, 1), mask & ~shifted(mask, -1, -1)
        darkest = DARKEST[paint]
        self.fill(mask, np.clip(paint + lit.astype(np.int64) - shaded, darkest, darkest + 4))
        self.snow_on(mask, snow)

    def edged(self, mask: Mask, paint: Paint, snow: int = 0) -> None:
        """Fill a shape as `solid` does, with a dark edge wherever it lies over something already drawn."""
        self.fill(grown(mask) & (self.pixels > SHADOW), DARKEST[paint])
        self.solid(mask, paint, snow)

    def snow_on(self, mask: Mask, depth: int) -> None:
        if self.is_snowy and depth:
            drift = depth + (pixel_hash(self.x // 3, self.x // 3, depth) % 3 - 1) * (depth > 2)
            below_top = mask.cumsum(axis=0)
            self.fill(mask & (below_top <= drift), SNOW + 1 - 2 * ((below_top == drift) & (depth > 2)))

    def stencil(self, x: int, y: int, rows: str, colours: Mapping[str, int]) -> None:
        """Draw rows of letters, parted by spaces, in which a full stop leaves the pixel alone."""
        for down, row in enumerate(rows.split()):
            for across, letter in enumerate(row):
                if letter != ".":
                    self.pixels[y + down, x + across] = colours[letter]

    def outline(self) -> None:
        """Ring everything drawn so far with the darkest shade of the colour that it touches."""
        drawn = self.pixels.copy()
        for across, down in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            beside = shifted(drawn, across, down)
            self.fill((self.pixels <= SHADOW) & (beside > SHADOW), DARKEST[beside])

    def shadow(self, mask: Mask) -> None:
        self.fill(mask & (self.pixels == CLEAR), SHADOW)

    def stand(self, margin: int = 1, depth: int = 5) -> None:
        """Finish a thing that stands on the ground: its outline, and a pool of shadow at its foot."""
        self.outline()
        self.shadow(self.oval(margin, self.height - depth, self.width - margin + 1, self.height))


Cell = TypeVar("Cell", np.uint8, np.bool_)


def shifted(cells: NDArray[Cell], across: int, down: int) -> NDArray[Cell]:
    height, width = cells.shape
    margin = max(abs(across), abs(down))
    top, left = margin - down, margin - across
    return np.pad(cells, margin)[top : top + height, left : left + width]


def grown(mask: Mask) -> Mask:
    return mask | shifted(mask, 1, 0) | shifted(mask, -1, 0) | shifted(mask, 0, 1) | shifted(mask, 0, -1)
