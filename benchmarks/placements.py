"""Ten times the objects, on ten times the map: the CPU time from a PNG file to checked placements."""

import gc
import math
import random
import sys
import tempfile
import time
from pathlib import Path

from measure import report
from PIL import Image, ImageDraw

from lorelake_core.maps.placements.checks import placement_disputes
from lorelake_core.maps.placements.plan import plan_scene
from lorelake_core.maps.placements.strategy_file import Strategies, load_strategies, parse_strategies
from lorelake_core.maps.scenes.catalog import parse_catalog
from lorelake_core.maps.scenes.extract import measure_map

PLOT_PX = 32
PLOTS_ACROSS = 40
METRES_PER_PX = 0.25
TERRAIN = {"grass": "#a0d870", "road": "#c8a878", "river": "#3070c0"}
# Each class takes another method, and between them they take every rule that searches the map.
RULES = {
    "house": {
        "extraction_method": "instance_per_component",
        "rotation_rule": "face_nearest_road",
        "pca_oriented": True,
    },
    "barn": {"extraction_method": "cluster_extract", "rotation_rule": "perpendicular_to_water"},
    "jetty": {"extraction_method": "require_adjacent", "must_touch_class": "grass", "rotation_rule": "face_anchor"},
    "tree": {"extraction_method": "scatter_in_mask", "mask_source_class": "tree", "scatter_density_per_m2": 0.2},
    "wall": {"extraction_method": "polygon_decompose"},
    "fence": {"extraction_method": "skeleton_polyline", "enclose_around": ["barn"]},
    "lamp": {"extraction_method": "snap_to_anchor", "anchor_source": "road_intersections"},
    "well": {"extraction_method": "single_instance"},
}
OBJECTS = {name: f"#{30 * number:02x}0000" for number, name in enumerate(RULES)}
CATALOG = parse_catalog(
    {
        "classes": [
            {"name": name, "hex": colour, "intent_type": "object_placement" if name in OBJECTS else "terrain_shader"}
            for name, colour in (TERRAIN | OBJECTS).items()
        ]
    }
)


def draw_town(path: Path, rows: int) -> tuple[float, float]:
    """One tilted object on each plot, within a grid of roads and canals. Returns the world's size."""
    chance = random.Random(1)
    image = Image.new("RGB", (PLOTS_ACROSS * PLOT_PX, rows * PLOT_PX), TERRAIN["grass"])
    draw = ImageDraw.Draw(image)
    for y in range(0, image.height, 5 * PLOT_PX):
        draw.line([(0, y + PLOT_PX), (image.width, y + PLOT_PX)], TERRAIN["road"], 5)
        draw.line([(0, y + 3 * PLOT_PX), (image.width, y + 3 * PLOT_PX)], TERRAIN["river"], 5)
    for x in range(PLOT_PX, image.width, 5 * PLOT_PX):
        draw.line([(x, 0), (x, image.height)], TERRAIN["road"], 5)
    colours = list(OBJECTS.values())
    for plot in range(rows * PLOTS_ACROSS):
        y, x = ((place + 0.5) * PLOT_PX for place in divmod(plot, PLOTS_ACROSS))
        angle = chance.uniform(0, math.pi)
        dx, dy = 10 * math.cos(angle), 10 * math.sin(angle)
        draw.line([(x - dx, y - dy), (x + dx, y + dy)], colours[plot % len(colours)], 7)
    image.save(path)
    return image.width * METRES_PER_PX, image.height * METRES_PER_PX


def cpu_seconds(path: Path, world_size: tuple[float, float], strategies: Strategies) -> float:
    gc.collect()
    started_at = time.process_time()
    measured = measure_map(path, CATALOG, None, world_size)
    placement_disputes(plan_scene(measured, CATALOG, strategies).placements, measured.scene.classes, world_size)
    return time.process_time() - started_at


def main() -> bool:
    verdicts = []
    with tempfile.TemporaryDirectory() as folder:
        towns = [(path := Path(folder, f"{rows}.png"), draw_town(path, rows)) for rows in (25, 250)]
        for name, strategies in (("shipped", load_strategies()), ("all eight", parse_strategies({"classes": RULES}))):
            rounds = [[cpu_seconds(*town, strategies) for town in towns] for _ in range(5)]
            small, large = map(min, zip(*rounds, strict=True))
            verdicts.append(report(f"10,000 objects over 1,000, {name}", large, small, limit=12))
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
