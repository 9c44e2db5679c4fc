"""Draws maps in a world of one metre to the pixel, and plans them."""

import math
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from lorelake_core.maps.placements.checks import placement_disputes
from lorelake_core.maps.placements.plan import plan_scene
from lorelake_core.maps.placements.strategy_file import load_strategies, parse_strategies
from lorelake_core.maps.scenes.catalog import parse_catalog
from lorelake_core.maps.scenes.extract import measure_map
from lorelake_core.maps.scenes.heightmap import Heightmap

TERRAIN = {"grass": "#a0d870", "river": "#3070c0", "road": "#c8a878", "plaza": "#ffffff"}
OBJECTS = {"house": "#a04020", "tree": "#104818", "wall": "#707070", "bridge": "#000000", "fence": "#ff00ff"}
COLOURS = TERRAIN | OBJECTS
FITTED = {"extraction_method": "instance_per_component", "pca_oriented": True}
# Rises from -1.5 m in the west to 1.5 m in the east.
EAST_SLOPE = Heightmap(np.array([[0, 255]], dtype=np.uint8))


def town_catalog(**fields_by_class):
    kinds = dict.fromkeys(TERRAIN, "terrain_shader") | dict.fromkeys(OBJECTS, "object_placement")
    classes = [{"name": name, "hex": COLOURS[name], "intent_type": kind} for name, kind in kinds.items()]
    return {"classes": [entry | fields_by_class.get(entry["name"], {}) for entry in classes]}


def town(size=(200, 200), **boxes_by_class):
    """Grass with half-open boxes painted on it in order."""
    image = Image.new("RGB", size, COLOURS["grass"])
    for name, boxes in boxes_by_class.items():
        for box in boxes:
            image.paste(COLOURS[name], box)
    return image


def paint_bar(image, name, degrees, length, depth, centre=(0, 0), world=None):
    """A rectangle in metres, with its length at this angle anticlockwise from east."""
    width_m, depth_m = world or image.size
    rows, columns = np.mgrid[: image.height, : image.width]
    east = (columns / image.width - 0.5) * width_m - centre[0]
    north = centre[1] - (rows / image.height - 0.5) * depth_m
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    inside = (abs(east * cos + north * sin) <= length / 2) & (abs(north * cos - east * sin) <= depth / 2)
    image.paste(COLOURS[name], mask=Image.fromarray(inside))
    return image


def measure(image, catalog, world=None, ground=None):
    with tempfile.TemporaryDirectory() as folder:
        image.save(Path(folder, "map.bmp"))
        return measure_map(Path(folder, "map.bmp"), catalog, ground, world or image.size)


def plan(image, classes=None, world=None, ground=None, seed=42, **strategies_by_class):
    """With no strategies, by those that are shipped."""
    catalog = parse_catalog(classes or town_catalog())
    strategies = parse_strategies({"classes": strategies_by_class}) if strategies_by_class else load_strategies()
    return plan_scene(measure(image, catalog, world, ground), catalog, strategies, ground, seed)


def place(image, **options):
    return plan(image, **options).placements


def disputes(image, **options):
    classes = measure(image, parse_catalog(town_catalog())).scene.classes
    return placement_disputes(place(image, **options), classes, image.size)


def spots(placements):
    return [(placement.x_m, placement.z_m) for placement in placements]


def degrees_apart(first, second, period=360):
    return abs((first - second + period / 2) % period - period / 2)


def heading_degrees(placement):
    east, south = placement.heading
    return math.degrees(math.atan2(-south, east))
