"""Pictures of a map's classes, drawn from the lake's rows so that no map is opened."""

import base64
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from lorelake_assets.library.identity import LibraryFile
from lorelake_core.maps.outputs.drawing import Colour, blend
from lorelake_core.maps.outputs.marks import marked_png
from lorelake_core.maps.scenes.class_map import ClassMap

PixelBox = tuple[int, int, int, int]

_MAX_SIDE_PX = 4096
# A PNG's palette has 256 slots. The smallest classes of a larger catalog share one.
_SHARED_SLOT, _CLEAR_SLOT = 254, 255
_SHARED_COLOUR, _BACKDROP = (150, 150, 150), (244, 241, 234)
_FADE = 0.75
_CLOSE_LOOK_PX = (180, 120)


@dataclass(frozen=True)
class ClassPicture:
    """Draws a map's classes. Its fields are the stored row's, so an unchanged page costs no decoding."""

    width: int
    height: int
    names: Sequence[str]
    colours: Sequence[str | None]  # one for each name
    runs: bytes

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        colours = dict(row["class_colours"])
        names = row["class_names"]
        return cls(row["width_px"], row["height_px"], names, [colours.get(name) for name in names], row["runs"])

    @cached_property
    def pixels(self) -> ClassMap:
        return ClassMap.from_bytes(self.runs, self.width, self.height, self.names)

    @cached_property
    def slots(self) -> dict[str, int]:
        """The palette index of each class that has its own."""
        runs = self.pixels.runs
        areas = np.bincount(runs.label, weights=runs.length, minlength=len(self.names))[: len(self.names)]
        largest = np.argsort(-areas, kind="stable")[:_SHARED_SLOT]
        return {self.names[label]: slot for slot, label in enumerate(largest)}

    def data_uri(self) -> str:
        """Return the whole map as a PNG data URI. The page hides a class by rewriting its palette entry's opacity."""
        step = math.ceil(max(self.width, self.height) / _MAX_SIDE_PX)
        runs = self.pixels.runs.take(np.flatnonzero(self.pixels.runs.y % step == 0))
        slots = self._slot_of_label()[runs.label].repeat(runs.length).reshape(-1, self.width)[:, ::step]
        png = marked_png(self._image(slots), transparency=bytes([255] * _CLEAR_SLOT + [0]))
        return f"data:image/png;base64,{base64.b64encode(png).decode()}"

    def crop(self, box: PixelBox, long_side_px: int, class_name: str | None) -> bytes:
        x0, y0, x1, y1 = box
        step = max(x1 - x0, y1 - y0) / long_side_px
        x, y = np.meshgrid(_samples(x0, x1, step), _samples(y0, y1, step))
        return marked_png(self._image(self._slot_of_label()[self.pixels.labels_at(x, y)], class_name))

    def _slot_of_label(self) -> NDArray[np.uint8]:
        return np.array([*(self.slots.get(name, _SHARED_SLOT) for name in self.names), _CLEAR_SLOT], dtype=np.uint8)

    def _image(self, slots: NDArray[np.uint8], class_name: str | None = None) -> Image.Image:
        palette: list[Colour] = [_SHARED_COLOUR for _ in range(_CLEAR_SLOT)]
        palette.append(_BACKDROP)
        for name, text in zip(self.names, self.colours, strict=True):
            if text and name in self.slots:
                fade = _FADE * (class_name not in (None, name))
                palette[self.slots[name]] = blend(ImageColor.getrgb(text)[:3], _BACKDROP, fade)
        image = Image.fromarray(slots)
        image.putpalette([part for colour in palette for part in colour])
        return image


class MapCrop(NamedTuple):
    picture: ClassPicture
    box: PixelBox | None  # None for a close look at where the class is most broken up
    long_side_px: int
    class_name: str | None = None  # if given, every other class is faded


def draw_map_crops(_file: LibraryFile, crops: Sequence[MapCrop]) -> Iterator[bytes]:
    for picture, box, long_side_px, class_name in crops:
        yield picture.crop(box or _most_broken(picture, class_name or ""), long_side_px, class_name)


def _most_broken(picture: ClassPicture, class_name: str) -> PixelBox:
    runs = picture.pixels.runs_of(class_name)
    cells = np.column_stack([runs.x0, runs.y]) // _CLOSE_LOOK_PX
    places, counts = np.unique(cells, axis=0, return_counts=True)
    column, row = places[counts.argmax()].tolist() if len(runs) else (0, 0)
    x1 = min((column + 1) * _CLOSE_LOOK_PX[0], picture.width)
    y1 = min((row + 1) * _CLOSE_LOOK_PX[1], picture.height)
    return max(x1 - _CLOSE_LOOK_PX[0], 0), max(y1 - _CLOSE_LOOK_PX[1], 0), x1, y1


def _samples(start: int, end: int, step: float) -> NDArray[np.int64]:
    count = max(1, round((end - start) / step))
    return (start + (np.arange(count) + 0.5) * (end - start) / count).astype(np.int64)
