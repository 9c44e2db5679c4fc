"""Chooses what a map's labels say, and prints them plain, outlined, shadowed or framed."""

from random import Random
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFilter, ImageOps, ImageStat

from made_maps.scenery import Colour, colour
from made_maps.typefaces import Face, choose_face, set_text

Corners = tuple[int, int, int, int]
ROMAN_NUMERALS = ["II", "III", "IV", "VI", "VII", "VIII", "IX", "XI", "XII"]
LETTERS_BY_FREQUENCY = ascii_lowercase + "eeeeettaaaooiinnssrrhlldu"
MARGIN_PX = 8


class Lettering(NamedTuple):
    """A label that is ready to print."""

    text: str
    mask: Image.Image
    key_width_px: int  # of the left part of the mask, which is the key; 0 if it is only words
    frame: str | None


def choose_key(random: Random) -> str:
    digit, number = str(random.randint(1, 9)), str(random.randint(10, random.choice([20, 30, 60, 99])))
    capital, suffix = random.choice(ascii_uppercase + "ABCDEFGH"), random.choice("aaabbbccddefghABCD")
    shares = [
        (random.choice("01234567891"), 27),
        (number, 27),
        (capital, 23),
        (random.choice("abcdefgh"), 2),
        (random.choice([digit, digit, number]) + suffix, 6),
        (random.choice([capital, suffix.upper()]) + random.choice([digit, digit, number]), 6),
        (
            random.choice([digit, digit, suffix.upper()])
            + random.choice("..-")
            + random.choice([digit, digit, number]),
            5,
        ),
        (str(random.randint(100, 399)), 2),
        ("0" + digit, 1),
        (random.choice(ROMAN_NUMERALS), 1.5),
    ]
    return random.choices(*zip(*shares, strict=True))[0]


def choose_lettering(height_px: float, random: Random) -> Lettering:
    """A key, a key that starts a line of words, or words alone."""
    face, kind = choose_face(random), random.random()
    text = choose_key(random) if kind > 0.12 else ""
    mask = set_text(text or _words(random), face, random)
    key_width, frame = mask.width if text else 0, None
    if 0.12 < kind < 0.2:
        mask = _with_tail(mask, random.choice(["", "", "= "]) + _words(random), random.randint(14, 26), face, random)
    elif text:
        if random.random() < 0.05:
            mask = _with_tail(mask, ".", 4, face, random)
        frame = random.choices([None, "circle", "box", "diamond"], [70, 22, 6, 2])[0]
    scale = height_px / mask.height
    size = max(2, round(mask.width * scale * face.stretch)), round(height_px)
    mask = mask.resize(size, Image.Resampling.BILINEAR)
    if len(text) in (1, 2) and key_width * scale * face.stretch >= mask.width - 1 and random.random() < 0.2:
        mask = mask.rotate(random.gauss(0, 6), Image.Resampling.BILINEAR, expand=True)
        mask = mask.crop(mask.getbbox())
        return Lettering(text, mask, mask.width, frame)
    return Lettering(text, mask, key_width and max(2, round(key_width * scale * face.stretch)), frame)


def extent(lettering: Lettering, x: int, y: int) -> Corners:
    """The room that a label and its frame take, when its ink starts at this point."""
    width, height = lettering.mask.size
    dx = dy = round(0.3 * height)
    if lettering.frame:
        radius = max(0.9 * height, 0.55 * width + 0.3 * height)
        dx, dy = round(radius - width / 2), round(radius - height / 2)
    return x - dx, y - dy, x + width + dx, y + height + dy


def print_lettering(picture: Image.Image, lettering: Lettering, x: int, y: int, random: Random) -> Colour:
    """Print a label so that it can be read against what is under it, and return its ink."""
    mask, corners = ImageOps.expand(lettering.mask, MARGIN_PX), extent(lettering, x, y)
    under = ImageStat.Stat(picture.crop(corners).convert("L"))
    ground, is_busy = under.mean[0], under.stddev[0] > 62
    is_outlined = not lettering.frame and random.random() < (0.85 if is_busy else 0.4)
    is_filled = lettering.frame and (is_busy or random.random() < 0.75)
    is_light = random.random() < 0.6 if is_outlined or is_filled else ground < random.uniform(90, 160)
    ink = colour(random, random.uniform(225, 275) if is_light else random.uniform(-25, 55), 0)
    if random.random() < 0.2:
        coloured = random.choice([(255, 230, 40), (150, 255, 255)] if is_light else [(220, 20, 20), (30, 70, 190)])
        ink = random.choice([coloured, colour(random, 225 if is_light else 50, 45)])
    backing = colour(random, random.uniform(-20, 70) if is_light else random.uniform(205, 300), random.choice([0, 25]))
    if lettering.frame:
        _frame(picture, lettering, corners, backing if is_filled else None, ink, random)
    elif is_outlined:
        spread = random.uniform(0.04, 0.11) * lettering.mask.height
        gain, shift = random.choice([2, 5, 10, 10]), random.choice([0, 0, 1, round(spread)])
        halo = mask.filter(ImageFilter.GaussianBlur(spread)).point([min(255, value * gain) for value in range(256)])
        picture.paste(backing, (x - MARGIN_PX + shift, y - MARGIN_PX + shift), halo)
    elif random.random() < 0.3:
        # A map's maker often clears the floor under a key.
        clearing = picture.getpixel((min(x, picture.width - 1), max(0, y - 2)))
        if abs(sum(clearing) - sum(ink)) > 300:
            picture.paste(clearing, corners)
    picture.paste(ink, (x - MARGIN_PX, y - MARGIN_PX), mask)
    return ink


def _words(random: Random) -> str:
    words = ("".join(random.choices(LETTERS_BY_FREQUENCY, k=random.randint(2, 7))) for _ in range(random.randint(1, 2)))
    return random.choice([str.upper, str.upper, str.title, str.lower])(" ".join(words))


def _with_tail(mask: Image.Image, text: str, gap_px: int, face: Face, random: Random) -> Image.Image:
    tail = set_text(text, face, random)
    tail.thumbnail((tail.width, mask.height))
    line = Image.new("L", (mask.width + gap_px + tail.width, mask.height))
    line.paste(mask)
    line.paste(tail, (mask.width + gap_px, mask.height - tail.height))
    return line


def _frame(
    picture: Image.Image, lettering: Lettering, corners: Corners, fill: Colour | None, ink: Colour, random: Random
) -> None:
    draw, (left, top, right, bottom) = ImageDraw.Draw(picture), corners
    inset, width = random.uniform(-0.1, 0.2) * lettering.mask.height, random.randint(1, 3)
    outline = ink if fill is None or random.random() < 0.6 else None
    if lettering.frame == "circle":
        draw.ellipse((left + inset, top + inset, right - inset, bottom - inset), fill, outline, width)
    elif lettering.frame == "box":
        draw.rounded_rectangle((left + inset, top + inset, right - inset, bottom - inset), 3, fill, outline, width)
    else:
        circle = ((left + right) / 2, (top + bottom) / 2, (right - left) * 0.62)
        draw.regular_polygon(circle, random.choice([4, 6]), 45, fill, outline)
