"""Draws the example town: maps/town.png, with its catalog and its heightmap.

python examples/build_town.py [FOLDER]
"""

import json
import math
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

Point = tuple[float, float]

WIDTH, HEIGHT = 1024, 768
WORLD_SIZE_M = (160, 120)
HEIGHTMAP_SIZE = (257, 193)
SEED = 7

# Each terrain's colour, and the percentage of the map that the plan below gives it, roughly.
TERRAIN = {
    "grass": ("#a0d870", 60),
    "forest": ("#4f8f45", 11),
    "farm_field": ("#e0d060", 8),
    "river": ("#3070c0", 5),
    "road": ("#c8a878", 6),
}
OBJECTS = {
    "house": "#a04020",
    "town_hall": "#803090",
    "bridge": "#504038",
    "well": "#40d8e8",
    "tree": "#104818",
}
COLOURS = {name: colour for name, (colour, _) in TERRAIN.items()} | OBJECTS

RIVER_WIDTH = 52
ROAD_WIDTH = 16
BRIDGE_Y = 380
MARKET = (330, 384)
MARKET_RADIUS = 48
ROADS: list[list[Point]] = [
    [(-10, 440), (150, 420), MARKET, (440, BRIDGE_Y), (620, BRIDGE_Y), (760, 350), (900, 300), (1034, 290)],
    [(250, -10), (290, 130), (350, 260), MARKET, (300, 520), (340, 650), (330, 778)],
    [(700, -10), (680, 120), (720, 250), (740, 354), (700, 490), (760, 630), (850, 778)],
]
FIELDS: list[list[Point]] = [
    [(20, 520), (170, 500), (180, 590), (28, 610)],
    [(30, 622), (182, 602), (192, 700), (40, 722)],
    [(850, 410), (1000, 380), (1012, 470), (866, 500)],
    [(868, 512), (1014, 482), (1020, 590), (888, 620)],
]
WOODS = [((40, 70), 185), ((1000, 30), 175), ((620, 770), 85)]  # centre and radius
HOUSE_SPACING = 54
HOUSE_SETBACK = 32
TREE_COUNT = 60
CLEARANCE = 4  # objects that touched would be read as one


def river_x(y: float) -> float:
    return 524 + 26 * math.sin((y - BRIDGE_Y) / 95 + math.pi / 2) - y / 40


def rectangle(centre: Point, length: float, depth: float, heading: float = 0) -> list[Point]:
    cos, sin = math.cos(heading), math.sin(heading)
    corners = [(-length, -depth), (length, -depth), (length, depth), (-length, depth)]
    return [(centre[0] + (x * cos - y * sin) / 2, centre[1] + (x * sin + y * cos) / 2) for x, y in corners]


def blob(centre: Point, radius: float, waviness: float = 0) -> list[Point]:
    """A circle, or with waviness a wood's uneven outline."""
    outline = []
    for angle in map(math.radians, range(0, 360, 3)):
        reach = radius * (1 + waviness * (math.sin(7 * angle) + math.cos(11 * angle)))
        outline.append((centre[0] + reach * math.cos(angle), centre[1] + reach * math.sin(angle)))
    return outline


def smooth(line: list[Point]) -> list[Point]:
    """Rounds a line's bends by cutting each corner three times."""
    for _ in range(3):
        cuts = [
            (ax + (bx - ax) * share, ay + (by - ay) * share)
            for (ax, ay), (bx, by) in pairwise(line)
            for share in (0.25, 0.75)
        ]
        line = [line[0], *cuts, line[-1]]
    return line


def plots_along(road: list[Point]) -> Iterator[tuple[Point, float]]:
    """The centre and heading of evenly spaced plots on both sides of a road."""
    to_next_plot = HOUSE_SPACING / 2
    for (ax, ay), (bx, by) in pairwise(road):
        length, heading = math.hypot(bx - ax, by - ay), math.atan2(by - ay, bx - ax)
        while to_next_plot < length:
            x, y = ax + to_next_plot * math.cos(heading), ay + to_next_plot * math.sin(heading)
            for offset in (-HOUSE_SETBACK, HOUSE_SETBACK):
                yield (x - offset * math.sin(heading), y + offset * math.cos(heading)), heading
            to_next_plot += HOUSE_SPACING
        to_next_plot -= length


class Town:
    """A canvas that counts the objects drawn on it."""

    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH, HEIGHT), COLOURS["grass"])
        self.counts: Counter[str] = Counter()
        self._pen = ImageDraw.Draw(self.image)

    def fill(self, name: str, outline: Sequence[Point]) -> None:
        self._pen.polygon(whole_pixels(outline), fill=COLOURS[name])
        self.counts[name] += 1

    def trace_road(self, line: Sequence[Point]) -> None:
        for start, end in pairwise(line):
            self._pen.line(whole_pixels([start, end]), fill=COLOURS["road"], width=ROAD_WIDTH)
            self.fill("road", blob(end, ROAD_WIDTH / 2 - 1))

    def is_clear(self, outline: Sequence[Point], ground: Sequence[str]) -> bool:
        """Whether an outline lies within the map, and on nothing but these terrains."""
        if not all(0 <= x < WIDTH and 0 <= y < HEIGHT for x, y in outline):
            return False
        mask = Image.new("1", self.image.size)
        ImageDraw.Draw(mask).polygon(whole_pixels(outline), fill=1)
        box = mask.getbbox()
        beneath = np.asarray(self.image.crop(box))[np.asarray(mask.crop(box))]
        return {"#" + pixel.tobytes().hex() for pixel in beneath} <= {COLOURS[name] for name in ground}


def whole_pixels(points: Sequence[Point]) -> list[Point]:
    return [(round(x), round(y)) for x, y in points]


def draw_terrain(town: Town) -> None:
    for centre, radius in WOODS:
        town.fill("forest", blob(centre, radius, waviness=0.04))
    for field in FIELDS:
        town.fill("farm_field", field)
    for road in ROADS:
        town.trace_road(smooth(road))
    town.fill("road", blob(MARKET, MARKET_RADIUS))
    rows = range(0, HEIGHT + 1, 4)
    west_bank = [(river_x(y) - RIVER_WIDTH / 2, y) for y in rows]
    east_bank = [(river_x(y) + RIVER_WIDTH / 2, y) for y in reversed(rows)]
    town.fill("river", west_bank + east_bank)


def draw_objects(town: Town) -> None:
    chance = random.Random(SEED)
    town.fill("bridge", rectangle((river_x(BRIDGE_Y), BRIDGE_Y), RIVER_WIDTH + 24, ROAD_WIDTH + 6))
    town.fill("well", blob(MARKET, 7))
    town.fill("town_hall", rectangle((MARKET[0] - 58, MARKET[1] - 54), 72, 40, math.radians(-43)))
    for road in ROADS:
        for centre, heading in plots_along(smooth(road)):
            length, depth = chance.uniform(32, 42), chance.uniform(19, 24)
            heading += chance.uniform(-0.12, 0.12)
            if town.is_clear(rectangle(centre, length + 2 * CLEARANCE, depth + 2 * CLEARANCE, heading), ["grass"]):
                town.fill("house", rectangle(centre, length, depth, heading))
    while town.counts["tree"] < TREE_COUNT:
        centre, radius = (chance.uniform(0, WIDTH), chance.uniform(0, HEIGHT)), chance.uniform(7, 11)
        # Most trees stand in the woods.
        ground = ["forest", "grass"] if chance.random() < 0.15 else ["forest"]
        if town.is_clear(blob(centre, radius + CLEARANCE), ground):
            town.fill("tree", blob(centre, radius))


def draw_heightmap() -> Image.Image:
    """A 16-bit valley: lowest along the river, with a hill under each wood."""
    columns, rows = HEIGHTMAP_SIZE
    x, y = np.meshgrid(np.linspace(0, WIDTH, columns), np.linspace(0, HEIGHT, rows))
    from_river = np.abs(x - np.vectorize(river_x)(y))
    river_bed = np.exp(-((from_river / (RIVER_WIDTH / 2)) ** 4))
    height = 0.42 + 0.25 * from_river / (WIDTH / 2) - 0.25 * river_bed
    for (wood_x, wood_y), radius in WOODS:
        height += radius / 700 * np.exp(-((x - wood_x) ** 2 + (y - wood_y) ** 2) / radius**2)
    return Image.fromarray(np.round(height * np.iinfo(np.uint16).max).astype(np.uint16))


def write_catalog(path: Path, counts: Counter[str]) -> None:
    terrain = [
        {"name": name, "hex": colour, "intent_type": "terrain_shader", "expected_coverage_pct": coverage}
        for name, (colour, coverage) in TERRAIN.items()
    ]
    objects = [
        {"name": name, "hex": colour, "intent_type": "object_placement", "expected_count": counts[name]}
        for name, colour in OBJECTS.items()
    ]
    catalog = {"world_size_meters": WORLD_SIZE_M, "classes": terrain + objects}
    path.write_text(json.dumps(catalog, indent=2) + "\n", encoding="utf-8", newline="\n")


def build(folder: Path) -> None:
    town = Town()
    draw_terrain(town)
    draw_objects(town)
    folder.mkdir(parents=True, exist_ok=True)
    town.image.save(folder / "town.png", optimize=True)
    draw_heightmap().save(folder / "town.heightmap.png", optimize=True)
    write_catalog(folder / "town.catalog.json", town.counts)


if __name__ == "__main__":
    build(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "maps")
