"""Decodes image files, and says plainly why one cannot be."""

import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from lorelake_core.errors import InputError
from lorelake_core.scenes.files import display_name, unreadable

_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP")


def load_image(path: Path) -> Image.Image:
    """The decoded image, upright as a viewer shows it. Its content decides its format, not its suffix."""
    try:
        with path.open("rb") as file:
            if not file.peek(1):
                raise InputError(f"{display_name(path)} is empty. Copy or export it again.")
            return _decode(file, display_name(path))
    except OSError as error:
        raise unreadable(path, error) from error


def load_map(path: Path) -> Image.Image:
    """Like `load_image`, but refuses a raster of plain numbers that no grey stands for, which Pillow would clip."""
    image = load_image(path)
    if image.mode in ("I", "F"):
        values = np.asarray(image)
        if not 0 <= values.min() <= values.max() <= 255:
            raise InputError(f"{display_name(path)} holds numbers outside 0 to 255, not colours. Export it as PNG.")
    return image


def is_16_bit_grey(image: Image.Image) -> bool:
    """Pillow clips these to 8 bits where it should scale them, so `convert` must not see them."""
    return image.mode.startswith("I;16")


def _decode(file: BinaryIO, name: str) -> Image.Image:
    try:
        with warnings.catch_warnings():
            # Pillow warns of large images and of odd metadata; neither harms a map.
            warnings.simplefilter("ignore")
            image = Image.open(file, formats=_FORMATS)
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
    except UnidentifiedImageError as error:
        raise InputError(f"{name} is not a readable PNG, JPEG, WebP, TIFF or BMP image. Export it as PNG.") from error
    except (Image.DecompressionBombError, MemoryError) as error:
        raise InputError(f"{name} has too many pixels to decode safely. Scale it down or cut it up.") from error
    except Exception as error:  # each of Pillow's decoders has its own ways to fail
        raise InputError(f"{name} is cut short or damaged. Copy or export it again.") from error
    return image
