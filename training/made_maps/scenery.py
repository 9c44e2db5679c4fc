"""Draws everything on a map but its labels: ground, rooms, grids, hatching and things that look like characters."""

from math import cos, pi, sin, tau
from random import Random

import numpy as np
from PIL import Image, ImageDraw

Colour = tuple[int, int, int]
Point = tuple[float, float]


def colour(random: Random, lightness: float, tint: float) -> Colour:
    red, green, blue = (min(255, max(0, round(lightness + random.gauss(0, tint)))) for _ in range(3))
    return red, green, blue


def draw_scenery(side: int, random: Random) -> Image.Image:
    """A map either inked on paper, or painted."""
    is_painted = random.random() < 0.45
    tint = random.choice([0, 10, 25] if is_painted else [0, 0, 0, 10])
    paper = colour(random, random.uniform(50, 220) if is_painted else random.choice([255, 255, 235, 205]), tint)
    ink = colour(random, random.uniform(0, 70), random.choice([0, 0, 0, 50]))
    picture = Image.new("RGB", (side, side), paper)
    draw = ImageDraw.Draw(picture)

    def fill() -> Colour:
        if is_painted:
            return colour(random, random.gauss(sum(paper) / 3, 45), tint)
        return random.choices([paper, ink, colour(random, 190, tint)], [8, 1, 1])[0]

    def place() -> Point:
        return random.uniform(0, side), random.uniform(0, side)

    square = random.uniform(12, 70)
    for _ in range(random.randint(0, 6)):
        _hatch(draw, place(), ink, random)
    for _ in range(random.randint(3, 14)):
        x, y = (value // square * square for value in place())
        size = random.uniform(25, 120)
        if random.random() < 0.6:
            right, bottom = (start + (random.uniform(0, 200) // square + 1) * square for start in (x, y))
            draw.rectangle((x, y, right, bottom), fill(), ink, random.randint(1, 8))
        else:
            outline = _blob((x, y), size, 24, random)
            draw.polygon(outline, fill())
            draw.line([*outline, outline[0]], ink, random.randint(1, 6))
    if random.random() < 0.75:
        _grid(draw, side, square, random.choice([ink, colour(random, random.uniform(90, 220), tint)]), random)
    for _ in range(random.randint(0, 3)):
        _hatch(draw, place(), ink, random)
    for _ in range(random.randint(15, 160)):
        _thing(draw, place(), random.choice([ink, ink, fill()]), fill(), random)
    return _roughened(picture, random.uniform(4, 22) if is_painted else random.choice([0, 0, 4]), random)


def _blob(centre: Point, radius: float, corners: int, random: Random) -> list[Point]:
    start, roughness = random.uniform(0, tau), random.uniform(0, 0.25)
    rays = ((start + tau * i / corners, radius * random.gauss(1, roughness)) for i in range(corners))
    return [(centre[0] + reach * cos(angle), centre[1] + reach * sin(angle)) for angle, reach in rays]


def _grid(draw: ImageDraw.ImageDraw, side: int, square: float, ink: Colour, random: Random) -> None:
    width, dash = random.choice([1, 1, 2, 2, 3]), random.choice([0, 0, 0, 0.15, 0.3])
    slope = 0.58 if random.random() < 0.12 else 0  # an isometric view
    for at in np.arange(-side // square * square, 2 * side, square):
        if slope:
            draw.line((0, at, side, at + slope * side), ink, width)
            draw.line((0, at, side, at - slope * side), ink, width)
        elif 0 <= at <= side:
            pieces = [(c - dash * square, c + dash * square) for c in np.arange(0, side, square)]
            for start, end in pieces if dash else [(0, side)]:
                draw.line((at, start, at, end), ink, width)
                draw.line((start, at, end, at), ink, width)


def _hatch(draw: ImageDraw.ImageDraw, centre: Point, ink: Colour, random: Random) -> None:
    """A patch of short parallel strokes, dots or pebbles."""
    kind, size, width = random.random(), random.uniform(7, 24), random.randint(1, 2)
    for row in range(random.randint(2, 8)):
        for column in range(random.randint(3, 12)):
            x, y = centre[0] + (column + random.gauss(0, 0.2)) * size, centre[1] + (row + random.gauss(0, 0.2)) * size
            if kind < 0.55:
                angle = random.uniform(0, pi)
                dx, dy = cos(angle) * size / 2, sin(angle) * size / 2
                for step in (-0.6, 0, 0.6):
                    draw.line(
                        (x - dx - dy * step, y - dy + dx * step, x + dx - dy * step, y + dy + dx * step), ink, width
                    )
            elif kind < 0.75:
                draw.circle((x, y), width, ink)
            else:
                outline = _blob((x, y), size / 2, 7, random)
                draw.line([*outline, outline[0]], ink, width)


def _thing(draw: ImageDraw.ImageDraw, centre: Point, ink: Colour, fill: Colour, random: Random) -> None:
    (x, y), size, width = centre, random.uniform(4, 22), random.randint(1, 4)
    dx, dy = random.sample([size, size * random.uniform(0.25, 1)], 2)
    match random.choice(["door", "door", "pillar", "stairs", "rock", "rock", "wall", "crack", "arc", "statue"]):
        case "door":
            draw.line((x - 3 * dx, y, x + 3 * dx, y) if dx > dy else (x, y - 3 * dy, x, y + 3 * dy), ink, width)
            draw.rectangle((x - dx, y - dy, x + dx, y + dy), fill, ink, min(width, 2))
        case "pillar":
            draw.circle(centre, size * 0.7, random.choice([ink, fill]), ink, width)
        case "stairs":
            gap, taper = random.uniform(4, 9), random.choice([0, 0.1])
            for step in range(random.randint(4, 9)):
                reach, along = size * (1 - taper * step), gap * step
                ends = (x - reach, y + along, x + reach, y + along)
                draw.line(ends if dx > dy else (x + along, y - reach, x + along, y + reach), ink, min(width, 2))
        case "rock":
            draw.polygon(_blob(centre, size, random.randint(3, 9), random), fill, random.choice([ink, None]))
        case "wall":
            draw.line([(x + random.choice([-4, 4]) * dx, y), centre, (x, y + random.choice([-4, 4]) * dy)], ink, width)
        case "crack":
            points, angle = [centre], random.uniform(0, tau)
            for _ in range(random.randint(3, 14)):
                angle += random.gauss(0, 0.8)
                points.append((points[-1][0] + cos(angle) * size / 2, points[-1][1] + sin(angle) * size / 2))
            draw.line(points, ink, width)
        case "arc":
            start = random.uniform(0, 360)
            draw.arc(
                (x - 2 * dx, y - 2 * dy, x + 2 * dx, y + 2 * dy), start, start + random.uniform(60, 200), ink, width
            )
        case "statue":
            draw.circle(centre, size, fill, ink, 2)
            star = _blob(centre, size * 0.8, 5, random)
            draw.polygon(star[::2] + star[1::2], ink)


def _roughened(picture: Image.Image, strength: float, random: Random) -> Image.Image:
    """The picture with mottling at several sizes, as of stone or parchment."""
    if not strength:
        return picture
    generator, noise = np.random.default_rng(random.getrandbits(32)), Image.new("F", (1, 1))
    for side in (8, 40, picture.width // 6, picture.width // 2):
        grain = generator.standard_normal((side, side), np.float32) * strength * random.random()
        noise = Image.fromarray(np.asarray(noise.resize((side, side), Image.Resampling.BILINEAR)) + grain)
    mottling = np.asarray(noise.resize(picture.size, Image.Resampling.NEAREST)).astype(np.int16)
    return Image.fromarray((np.asarray(picture) + mottling[..., None]).clip(0, 255).astype(np.uint8))
