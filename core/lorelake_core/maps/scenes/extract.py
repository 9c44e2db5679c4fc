"""Measures a semantic map: gives each pixel a class, then finds its terrain and objects."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from lorelake_core.maps.scenes.catalog import OBJECT, Catalog, load_catalog, parse_catalog
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.colours import RGB_MASK, colour_runs, from_hex, is_transparent, strips
from lorelake_core.maps.scenes.heightmap import Heightmap, load_heightmap
from lorelake_core.maps.scenes.images import load_map
from lorelake_core.maps.scenes.instances import Specks, find_instances, find_patches
from lorelake_core.maps.scenes.json_files import parse_world_size
from lorelake_core.maps.scenes.model import Damage, Instance, MeasuredMap, Scene, SceneClass, TerrainBox, percent
from lorelake_core.maps.scenes.repair.restore import restore
from lorelake_core.maps.scenes.runs import Runs, covering_rectangles, group_areas, group_boxes, merged_runs
from lorelake_core.maps.scenes.side_files import MAX_MEGAPIXELS
from lorelake_core.maps.scenes.world import DEFAULT_WORLD_SIZE


def extract_scene(
    image: str | Path,
    catalog: str | Path | Mapping[str, Any] | Catalog,
    heightmap: str | Path | None = None,
    world_size: tuple[float, float] = DEFAULT_WORLD_SIZE,
    *,
    max_megapixels: float = MAX_MEGAPIXELS,
) -> Scene:
    """Finds the classes, terrain and objects of a flat-colour map.

    `catalog` is a JSON file, or its content. `heightmap` is a grey image of 8 or 16 bits; without one the ground is
    at 0. `world_size` is the map's width and depth in metres. An input that cannot be used raises InputError,
    as does a map of more than `max_megapixels`.
    """
    if isinstance(catalog, str | Path):
        catalog = load_catalog(catalog)
    elif not isinstance(catalog, Catalog):
        catalog = parse_catalog(catalog)
    world_size = parse_world_size(world_size, "The world size")
    ground = None if heightmap is None else load_heightmap(Path(heightmap))
    return measure_map(Path(image), catalog, ground, world_size, max_megapixels).scene


def measure_map(
    image: Path,
    catalog: Catalog,
    heightmap: Heightmap | None,
    world_size: tuple[float, float],
    max_megapixels: float = MAX_MEGAPIXELS,
) -> MeasuredMap:
    """Measure a map, and return its scene with the repaired pixels that were measured."""
    return _measure(*label_map(load_map(image, max_megapixels), catalog), catalog, heightmap, world_size)


def remeasure(scene: Scene, pixels: ClassMap, catalog: Catalog, heightmap: Heightmap | None) -> MeasuredMap:
    """Measure a map again after corrections repainted it, keeping the findings about the image's colours."""
    painted = tuple(row.painted_hex or row.hex for row in scene.classes if row.hex)
    damage = Damage(painted, off_palette_colours=scene.off_palette_colours)
    new = _measure(pixels, damage, catalog, heightmap, (scene.width_m, scene.depth_m)).scene
    return MeasuredMap(replace(new, off_palette_pct=scene.off_palette_pct, repaired_pct=scene.repaired_pct), pixels)


def _measure(
    pixels: ClassMap, damage: Damage, catalog: Catalog, heightmap: Heightmap | None, world_size: tuple[float, float]
) -> MeasuredMap:
    width, height, runs = pixels.width, pixels.height, pixels.runs
    total_px = width * height
    patches, specks = find_patches(pixels, catalog)
    instances = find_instances(patches.shapes, catalog, (width, height), world_size, heightmap)
    classes = _measure_classes(runs, catalog, instances, specks, damage, total_px)
    assigned_px = sum(row.area_px for row in classes)
    elevation_low_m, elevation_high_m = catalog.elevation_range_m or (None, None)
    scene = Scene(
        width_px=width,
        height_px=height,
        width_m=world_size[0],
        depth_m=world_size[1],
        elevation_low_m=elevation_low_m,
        elevation_high_m=elevation_high_m,
        coverage_pct=percent(assigned_px, total_px),
        unassigned_pct=percent(total_px - assigned_px, total_px),
        off_palette_pct=percent(damage.off_palette_px, total_px),
        repaired_pct=percent(damage.repaired_px, total_px),
        classes=classes,
        terrain_boxes=_terrain_boxes(runs, catalog),
        instances=instances,
        off_palette_colours=damage.off_palette_colours,
    )
    return MeasuredMap(scene, pixels)


def _measure_classes(
    runs: Runs, catalog: Catalog, instances: Sequence[Instance], specks: Specks, damage: Damage, total_px: int
) -> tuple[SceneClass, ...]:
    label_count = len(catalog.colours) + 1  # the last is for unassigned pixels
    areas = group_areas(runs, runs.label, label_count).tolist()
    boxes = group_boxes(runs, runs.label, label_count).tolist()
    instance_counts = Counter(instance.class_name for instance in instances)
    rows = []
    for label, entry in enumerate(catalog.classes):
        area = 0 if entry.hex is None else areas[label]
        x0, y0, x1, y1 = boxes[label] if area else (None, None, None, None)
        is_object, found = entry.intent_type == OBJECT, instance_counts[entry.name]
        shortfall = f"{entry.name}: {found} found, but the catalog requires at least {entry.min_count}."
        rows.append(
            SceneClass(
                class_name=entry.name,
                position=label,
                intent_type=entry.intent_type,
                role=entry.role,
                hex=entry.hex,
                area_px=area,
                coverage_pct=percent(area, total_px),
                expected_coverage_pct=entry.expected_coverage_pct,
                instance_count=found if is_object else None,
                expected_count=entry.expected_count,
                x0=x0,
                y0=y0,
                x1=x1,
                y1=y1,
                painted_hex=damage.painted_colours[label] if area else None,
                speck_count=int(specks.counts[label]) if is_object else None,
                speck_px=int(specks.areas[label]) if is_object else None,
                family=entry.family,
                min_area_px=entry.min_area_px if is_object else None,
                min_count=entry.min_count,
                warning=shortfall if is_object and found < (entry.min_count or 0) else None,
            )
        )
    return tuple(rows)


def _terrain_boxes(runs: Runs, catalog: Catalog) -> tuple[TerrainBox, ...]:
    role_labels = [label for label, entry in enumerate(catalog.classes) if entry.role and entry.hex]
    labels, boxes = covering_rectangles(runs.with_labels(role_labels))
    names = [catalog.classes[label].name for label in labels.tolist()]
    return tuple(map(TerrainBox._make, zip(names, *boxes.T.tolist(), strict=True)))


def label_map(image: Image.Image, catalog: Catalog) -> tuple[ClassMap, Damage]:
    """Give each pixel a class: its own colour's if the map is exact, and the likeliest if it is damaged."""
    runs = _exact_runs(image, catalog.colours)
    if runs is None:
        return restore(image, catalog)
    names = tuple(entry.name for entry in catalog.classes if entry.hex)
    return ClassMap(*image.size, names, runs), Damage(painted_colours=tuple(catalog.colours))


def _exact_runs(image: Image.Image, colours: list[str]) -> Runs | None:
    """Label an undamaged map. Return None as soon as a pixel is neither transparent nor a catalog colour."""
    # Maps each RGB value to its label plus one. Only the memory pages that are touched get allocated.
    table = np.zeros(RGB_MASK + 1, dtype=np.uint16)
    table[from_hex(colours)] = np.arange(1, len(colours) + 1)
    all_starts, all_entries = [], []
    for top, bottom in strips(image):
        starts, run_colours = colour_runs(image.crop((0, top, image.width, bottom)))
        entries = table[run_colours & RGB_MASK]
        entries[is_transparent(run_colours)] = len(colours) + 1
        if not entries.all():
            return None
        all_starts.append(starts + top * image.width)
        all_entries.append(entries)
    labels = np.concatenate(all_entries, dtype=np.int64) - 1
    return merged_runs(np.concatenate(all_starts), labels, *image.size)  # some differ only in alpha or palette index
