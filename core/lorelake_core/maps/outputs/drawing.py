"""Draws lines, boxes, arrows and text tags on a picture."""

import math
import unicodedata
from functools import cache

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, ...]
Point = tuple[float, float]
Box = tuple[float, float, float, float]

INK: Colour = (24, 24, 30)
PAPER: Colour = (255, 255, 255)

_TAG_PADDING_PX = 3
_SMOOTHING = 4  # arrows are drawn this many times too large, then reduced
_ANGLE_STEP_DEG = 3


def blend(colour: Colour, towards: Colour, share: float) -> Colour:
    return tuple(round(own + (other - own) * share) for own, other in zip(colour, towards, strict=True))


def ascii_label(text: str) -> str | None:
    """Strip the text's accents. Return None if it is still not ASCII, which is all that Pillow's own font has."""
    plain = "".join(part for part in unicodedata.normalize("NFKD", text) if not unicodedata.combining(part))
    return plain if plain.isascii() else None


@cache
def font(size_px: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size_px)


class Pen:
    def __init__(self, picture: Image.Image) -> None:
        self.size = picture.size
        self._picture = picture
        self._draw = ImageDraw.Draw(picture)

    def box(self, box: Box, colour: Colour) -> None:
        x0, y0, x1, y1 = map(round, box)
        self._draw.rectangle((x0 - 1, y0 - 1, x1, y1), outline=colour)

    def arrow(self, start: Point, clockwise_from_east_rad: float, length_px: float) -> None:
        angle_deg = round(math.degrees(clockwise_from_east_rad) / _ANGLE_STEP_DEG) * _ANGLE_STEP_DEG % 360
        sprite = _arrow(angle_deg, round(length_px / 4) * 4)
        self._picture.paste(sprite, (round(start[0] - sprite.width / 2), round(start[1] - sprite.height / 2)), sprite)

    def tag_size(self, text: str, size_px: int) -> tuple[int, int]:
        return math.ceil(font(size_px).getlength(text)) + 2 * _TAG_PADDING_PX, size_px + _TAG_PADDING_PX

    def tag(self, corner: tuple[int, int], text: str, size_px: int, colour: Colour) -> None:
        (x, y), (width, height) = corner, self.tag_size(text, size_px)
        self._draw.rectangle((x - 1, y, x + width - 1, y + height - 1), fill=colour)
        self._draw.text((x + _TAG_PADDING_PX - 1, y - 1), text, fill=PAPER, font=font(size_px))


@cache
def _arrow(clockwise_from_east_deg: int, length_px: int) -> Image.Image:
    """Draw an arrow sprite that starts at its centre. It is white with a dark edge, to show on any colour."""
    radius = length_px + 3
    head = min(8, length_px * 0.6)
    half = [(-1, 1), (length_px - head, 1), (length_px - head, head * 0.55)]
    outline = [*half, (length_px, 0), *((along, -across) for along, across in reversed(half))]
    cos, sin = math.cos(math.radians(clockwise_from_east_deg)), math.sin(math.radians(clockwise_from_east_deg))
    points = [
        ((radius + a * cos - b * sin) * _SMOOTHING, (radius + a * sin + b * cos) * _SMOOTHING) for a, b in outline
    ]
    sprite = Image.new("RGBA", (2 * radius * _SMOOTHING,) * 2)
    draw = ImageDraw.Draw(sprite)
    draw.line([*points, *points[:2]], fill=INK, width=2 * _SMOOTHING, joint="curve")
    draw.polygon(points, fill=PAPER)
    return sprite.reduce(_SMOOTHING)
