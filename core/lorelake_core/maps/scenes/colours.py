"""Pixels of any image mode as packed colours: the bytes R, G, B, A of one little-endian integer."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lorelake_core.maps.scenes.images import is_16_bit_grey
from lorelake_core.maps.scenes.runs import Ints, run_starts

RGB_MASK = 0xFFFFFF
# A strip this size stays in the processor's cache, and the image is never copied whole.
STRIP_PIXELS = 1 << 18

_PACKED = np.dtype("<u4")
_OPAQUE = np.uint32(0xFF000000)

Colours = NDArray[np.uint32]
Channels = NDArray[np.float32]  # the first axis is the channel


def strips(image: Image.Image, least_rows: int = 1) -> Iterator[tuple[int, int]]:
    """Yield the top and bottom row (half-open) of each horizontal strip of the image."""
    rows = max(least_rows, STRIP_PIXELS // image.width)
    return ((top, min(top + rows, image.height)) for top in range(0, image.height, rows))


def packed_pixels(strip: Image.Image) -> Colours:
    if is_16_bit_grey(strip):
        strip = _to_8_bits(strip)
    if strip.mode == "RGB" and not strip.has_transparency_data:  # Pillow already holds these as four bytes
        pixels = np.frombuffer(strip.tobytes("raw", "RGBX"), _PACKED) | _OPAQUE
    else:
        pixels = np.frombuffer(strip.convert("RGBA").tobytes(), _PACKED)
    return pixels.reshape(strip.height, strip.width)


def colour_runs(strip: Image.Image) -> tuple[Ints, Colours]:
    """Return the flat index at which each run of one colour starts, and its colour."""
    if strip.mode in ("P", "L"):
        indices = np.asarray(strip)
        starts = run_starts(indices)
        return starts, _palette(strip)[indices.ravel()[starts]]
    pixels = packed_pixels(strip)
    starts = run_starts(pixels)
    return starts, pixels.ravel()[starts]


def is_transparent(colours: Colours) -> NDArray[np.bool_]:
    return colours <= RGB_MASK


def to_channels(colours: Colours) -> Channels:
    return np.array([colours & 0xFF, colours >> 8 & 0xFF, colours >> 16 & 0xFF], dtype=np.float32)


def from_hex(codes: Iterable[str]) -> Colours:
    """Pack "#rrggbb" codes as colours with an alpha of 0."""
    return np.array([int.from_bytes(bytes.fromhex(code[1:]), "little") for code in codes], dtype=np.uint32)


def to_hex(rgb: NDArray[np.floating]) -> str:
    return "#" + bytes(round(level) for level in rgb.tolist()).hex()


def squared_distances(colours: Channels, colour: Channels) -> Channels:
    squares: Channels = np.square(colours - colour[:, None]).sum(axis=0)
    return squares


def nearest(colours: Channels, choices: Channels) -> tuple[Ints, Channels]:
    """The index of each colour's nearest choice, and the distance to it. A tie goes to the earlier choice."""
    indices = np.zeros(colours.shape[1], dtype=np.int64)
    least = np.full(colours.shape[1], np.inf, dtype=np.float32)
    for index, choice in enumerate(choices.T):
        squares = squared_distances(colours, choice)
        indices[squares < least] = index
        np.minimum(least, squares, out=least)
    return indices, np.sqrt(least)


def _to_8_bits(strip: Image.Image) -> Image.Image:
    levels = np.asarray(strip)
    alpha = np.where(levels == strip.info.get("transparency", -1), 0, 255)
    return Image.fromarray(np.dstack([levels >> 8, alpha]).astype(np.uint8))


def _palette(strip: Image.Image) -> Colours:
    """The colour of each byte value, found by converting a ramp that keeps the strip's palette and transparency."""
    ramp = strip.crop((0, 0, 256, 1))
    ramp.frombytes(bytes(range(256)))
    return packed_pixels(ramp).ravel()
