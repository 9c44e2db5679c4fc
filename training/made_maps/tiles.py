"""Puts scenery and labels together on a square tile, and wears it as printing and compression do."""

from io import BytesIO
from random import Random
from typing import NamedTuple

from PIL import Image, ImageFilter

from made_maps.lettering import Corners, choose_lettering, extent, print_lettering
from made_maps.scenery import draw_scenery

SIDE_PX = 384
DRAWN_SIDE_PX = 640
SHRINKAGE = SIDE_PX / DRAWN_SIDE_PX


class Label(NamedTuple):
    text: str  # empty for words
    box: tuple[float, float, float, float]  # centre and size
    style: tuple[float, float, float]  # lightness, framed and among words, as in `Mark`


class Tile(NamedTuple):
    picture: Image.Image
    labels: list[Label]


def make_tile(seed: int, heights_px: tuple[float, float]) -> Tile:
    random = Random(seed)
    picture = draw_scenery(DRAWN_SIDE_PX, random)
    is_blurred = random.random() < 0.25
    lowest, highest = (height / SHRINKAGE for height in heights_px)
    lowest *= 1.4 if is_blurred else 1
    labels: list[Label] = []
    taken: list[Corners] = []
    for attempt in range(70):
        # A piece of a label that is too large for this scale must not pass for a label.
        is_huge = attempt == 0 and random.random() < 0.5
        height = highest * random.uniform(1.7, 4) if is_huge else lowest * (highest / lowest) ** random.random() ** 0.8
        lettering = choose_lettering(height, random)
        width, height = lettering.mask.size
        x, y = (random.randint(1, max(1, DRAWN_SIDE_PX - side)) for side in (lettering.key_width_px, height))
        corners = extent(lettering, x, y)
        if any(_meet(corners, other) for other in taken):
            continue
        taken.append(corners)
        ink = print_lettering(picture, lettering, x, y, random)
        if not is_huge:
            key_width = lettering.key_width_px or width
            box = (x + key_width / 2, y + height / 2, key_width, height)
            style = (sum(ink) / 765, float(bool(lettering.frame)), float(width - key_width > 0.7 * height))
            labels.append(Label(lettering.text, tuple(value * SHRINKAGE for value in box), style))
    return Tile(_worn(picture, is_blurred, random), labels)


def _meet(a: Corners, b: Corners) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _worn(picture: Image.Image, is_blurred: bool, random: Random) -> Image.Image:
    picture = picture.resize((SIDE_PX, SIDE_PX), random.choice([Image.Resampling.BICUBIC, Image.Resampling.BOX]))
    if is_blurred:
        picture = picture.filter(ImageFilter.GaussianBlur(random.uniform(0.4, 0.8)))
    if random.random() < 0.5:
        file = BytesIO()
        picture.save(file, "JPEG", quality=random.randint(30, 90))
        picture = Image.open(file).convert("RGB")
    return picture
