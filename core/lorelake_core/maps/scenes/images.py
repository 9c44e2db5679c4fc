"""Decodes image files, and says plainly why one cannot be."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from io import BufferedReader
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.side_files import MAX_MEGAPIXELS
from lorelake_core.text.display import display_name, unreadable

_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP")
_TIFF_MARKS = (b"II", b"MM")
_MAX_PADDING_BYTES = 2**16
_STANDARD_ERROR = 2
_WHITE_16 = 2**16 - 1
_MAX_CLASS_NUMBER = 2**12
# Pillow's own limit, warning filters and standard error all belong to the whole process.
_DECODING = threading.Lock()


def load_image(path: Path, max_megapixels: float = MAX_MEGAPIXELS) -> Image.Image:
    """The decoded image, upright as a viewer shows it. Its content decides its format, not its suffix."""
    try:
        with path.open("rb") as file:
            if not file.peek(1):
                raise InputError(f"{display_name(path)} is empty. Copy or export it again.")
            return _decode(file, display_name(path), max_megapixels)
    except OSError as error:
        raise unreadable(path, error) from error


def image_size(path: Path) -> tuple[int, int] | None:
    """The width and height that `load_image` would give, from the header alone; None if that cannot be read."""
    with suppress(Exception), _unlimited_pillow(), _muted_standard_error(), Image.open(path, formats=_FORMATS) as image:
        is_on_its_side = "exif" in image.info and image.getexif().get(ExifTags.Base.Orientation, 1) > 4
        return (image.height, image.width) if is_on_its_side else image.size
    return None


def load_map(path: Path, max_megapixels: float = MAX_MEGAPIXELS) -> Image.Image:
    """Load an image as `load_image` does, and read a raster of class numbers as the 8-bit greys of those numbers."""
    image = load_image(path, max_megapixels)
    if is_16_bit_grey(image) and _holds_class_numbers(values := np.asarray(image)):
        transparent = image.info.get("transparency")
        image = Image.fromarray(np.where(values == _WHITE_16, 255, values).astype(np.int32))
        image.info = {} if transparent is None else {"transparency": min(transparent, 255)}
    if image.mode in ("I", "F"):
        values = np.asarray(image)
        if not 0 <= values.min() <= values.max() <= 255:  # Pillow would clip them
            raise InputError(
                f"{display_name(path)} holds numbers outside 0 to 255, not colours. "
                "Number its classes from 0 to 255, or export it as a PNG in colour."
            )
        return image.convert("L")
    return image


def _holds_class_numbers(values: NDArray[np.uint16]) -> bool:
    """Whether 16-bit greys are all nearly black, but for the white of "no class", and not 8-bit ones scaled up."""
    if values.max(initial=0, where=values != _WHITE_16) > _MAX_CLASS_NUMBER:
        return False
    low, high = values & 0xFF, values >> 8
    return bool(((low != 0) & (low != high)).any())


def is_16_bit_grey(image: Image.Image) -> bool:
    """Whether the image is 16-bit grey, which Pillow's `convert` would clip to 8 bits instead of scaling."""
    return image.mode.startswith("I;16")


def _decode(file: BufferedReader, name: str, max_megapixels: float) -> Image.Image:
    try:
        with _unlimited_pillow(), _muted_standard_error() if file.peek(2)[:2] in _TIFF_MARKS else nullcontext():
            image = Image.open(file, formats=_FORMATS)
            if image.width * image.height > max_megapixels * 1e6:
                raise InputError(
                    f"{name} has too many pixels: {image.width:,} by {image.height:,} is over the limit of "
                    f"{max_megapixels:g} megapixels. Scale it down, cut it up or raise max_megapixels."
                )
            if image.format == "PNG" and _is_unfilled_png(file):
                raise EOFError
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError(f"{name} is not a readable PNG, JPEG, WebP, TIFF or BMP image. Export it as PNG.") from error
    except MemoryError as error:
        raise InputError(
            f"{name} has too many pixels for this computer's memory. Scale it down or cut it up."
        ) from error
    except Exception as error:  # each of Pillow's decoders has its own ways to fail
        raise InputError(f"{name} is cut short or damaged. Copy or export it again.") from error
    return image


def _is_unfilled_png(file: BufferedReader) -> bool:
    """Whether a PNG ends in zeros that an unfinished copy reserved, which Pillow would decode as pixels."""
    position = file.tell()
    file.seek(max(file.seek(0, os.SEEK_END) - _MAX_PADDING_BYTES, 0))
    end = file.read()
    file.seek(position)
    return end.endswith(bytes(8)) and b"IEND" not in end


@contextmanager
def _unlimited_pillow() -> Iterator[None]:
    """Lifts Pillow's pixel limit in favour of ours, and hides its warnings of odd metadata, which harms no map."""
    with _DECODING, warnings.catch_warnings(action="ignore"):
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


@contextmanager
def _muted_standard_error() -> Iterator[None]:
    """Silence standard error, because libtiff prints from C and Pillow has no switch for that."""
    with ExitStack() as undo:
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:  # a windowed program has no standard error
            saved = os.dup(_STANDARD_ERROR)
            undo.callback(os.close, saved)
            undo.callback(os.dup2, saved, _STANDARD_ERROR)
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
