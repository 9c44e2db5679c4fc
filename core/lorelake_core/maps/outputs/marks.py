"""Marks the PNGs that lorelake writes, so that they are never read as maps, wherever they are moved."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PIL.Image import Image

_KEY, _TEXT = "lorelake", "output, not a map"
_CHUNK = f"tEXt{_KEY}\0{_TEXT}".encode()
_HEAD_BYTES = 1024  # the mark follows the header and any palette


def marked_png(image: "Image", **options: Any) -> bytes:
    from PIL.PngImagePlugin import PngInfo  # a scan only reads marks, and should not pay for Pillow

    mark, file = PngInfo(), io.BytesIO()
    mark.add_text(_KEY, _TEXT)
    image.save(file, "PNG", pnginfo=mark, **options)
    return file.getvalue()


def is_marked(path: str) -> bool:
    if not path.casefold().endswith(".png"):
        return False
    try:
        with Path(path).open("rb") as file:
            return _CHUNK in file.read(_HEAD_BYTES)
    except OSError:
        return False
