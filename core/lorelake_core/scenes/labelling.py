"""Gives each pixel the class of the nearest catalog colour."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lorelake_core.scenes.images import is_16_bit_grey
from lorelake_core.scenes.runs import Ints, Runs, run_starts, runs_from_starts

# An RGB distance beyond what compression or an image model's drift (up to about 20 a channel) does to a flat colour.
OFF_PALETTE_DISTANCE = 40

# A strip this size stays in the processor's cache, and the image is never copied whole.
_STRIP_PIXELS = 1 << 18
# A colour is packed as the bytes R, G, B, A of one little-endian integer.
_PACKED = np.dtype("<u4")
_RGB_MASK = 0xFFFFFF
Colours = NDArray[np.uint32]


class LabelledMap(NamedTuple):
    runs: Runs  # a label is an index into the colours; transparent pixels have the one after the last
    off_palette_px: int


def label_map(image: Image.Image, colours: Sequence[str]) -> LabelledMap:
    """Labels an image by "#rrggbb" colours. A tie goes to the earlier colour."""
    width, height = image.size
    table = _ColourTable(colours)
    strip_rows = max(1, _STRIP_PIXELS // width)
    all_starts, all_labels = [], []
    off_palette_px = 0
    for top in range(0, height, strip_rows):
        strip = image.crop((0, top, width, min(top + strip_rows, height)))
        starts, run_colours = _colour_runs(strip)
        labels, is_off_palette = table.look_up(run_colours)
        off_palette_px += int(np.diff(starts, append=width * strip.height)[is_off_palette].sum())
        # Neighbouring shades of one class become one run.
        begins = starts % width == 0
        begins[1:] |= labels[1:] != labels[:-1]
        all_starts.append(starts[begins] + top * width)
        all_labels.append(labels[begins])
    runs = runs_from_starts(np.concatenate(all_starts), np.concatenate(all_labels, dtype=np.int64), width, height)
    return LabelledMap(runs, off_palette_px)


def _colour_runs(strip: Image.Image) -> tuple[Ints, Colours]:
    """Where each run of one colour starts, and that colour."""
    if is_16_bit_grey(strip):
        strip = _to_8_bits(strip)
    if strip.mode in ("P", "L"):
        indices = np.asarray(strip)
        starts = run_starts(indices)
        return starts, _palette(strip)[indices.ravel()[starts]]
    pixels = _packed_pixels(strip)
    starts = run_starts(pixels)
    return starts, pixels.ravel()[starts]


def _to_8_bits(strip: Image.Image) -> Image.Image:
    levels = np.asarray(strip)
    alpha = np.where(levels == strip.info.get("transparency", -1), 0, 255)
    return Image.fromarray(np.dstack([levels >> 8, alpha]).astype(np.uint8))


def _palette(strip: Image.Image) -> Colours:
    """The colour of each byte value, found by converting a ramp that keeps the strip's palette and transparency."""
    ramp = strip.crop((0, 0, 256, 1))
    ramp.frombytes(bytes(range(256)))
    return _packed_pixels(ramp).ravel()


def _packed_pixels(strip: Image.Image) -> Colours:
    return np.frombuffer(strip.convert("RGBA").tobytes(), dtype=_PACKED).reshape(strip.height, strip.width)


class _ColourTable:
    """Remembers the nearest class of each colour met, so that distances are worked out once a colour."""

    # An entry holds a label under two flags; zero means that the colour is new.
    _KNOWN = 1 << 15
    _OFF_PALETTE = 1 << 14
    _LABEL_MASK = _OFF_PALETTE - 1

    def __init__(self, colours: Sequence[str]) -> None:
        self._palette = np.array([list(bytes.fromhex(colour[1:])) for colour in colours], dtype=np.int32)
        self._entries = np.zeros(_RGB_MASK + 1, dtype=np.uint16)

    def look_up(self, colours: Colours) -> tuple[NDArray[np.uint16], NDArray[np.bool_]]:
        """Each colour's label, and whether it lies far from every class."""
        rgb = colours & _RGB_MASK
        entries = self._entries[rgb]
        if not entries.all():
            self._learn(np.unique(rgb[entries == 0]))
            entries = self._entries[rgb]
        is_transparent = colours == rgb
        entries[is_transparent] = len(self._palette)
        return entries & self._LABEL_MASK, (entries & self._OFF_PALETTE) != 0

    def _learn(self, rgb: Colours) -> None:
        channels = np.array([rgb & 0xFF, rgb >> 8 & 0xFF, rgb >> 16], dtype=np.int32)
        nearest = np.zeros(len(rgb), dtype=np.uint16)
        least = np.full(len(rgb), np.iinfo(np.int32).max)
        for label, colour in enumerate(self._palette):
            squared_distance = np.square(channels - colour[:, None]).sum(axis=0)
            nearest[squared_distance < least] = label
            least = np.minimum(least, squared_distance)
        nearest[least > OFF_PALETTE_DISTANCE**2] |= self._OFF_PALETTE
        self._entries[rgb] = nearest | self._KNOWN
