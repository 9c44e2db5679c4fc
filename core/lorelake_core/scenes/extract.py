"""Measures a semantic map."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lorelake_core.scenes.catalog import OBJECT, Catalog, load_catalog, parse_catalog
from lorelake_core.scenes.files import parse_world_size
from lorelake_core.scenes.heightmap import load_heightmap
from lorelake_core.scenes.images import load_map
from lorelake_core.scenes.instances import find_instances
from lorelake_core.scenes.labelling import label_map
from lorelake_core.scenes.model import Instance, Scene, SceneClass, TerrainBox
from lorelake_core.scenes.runs import Runs, covering_rectangles, group_areas, group_boxes
from lorelake_core.scenes.world import DEFAULT_WORLD_SIZE


def extract_scene(
    image: str | Path,
    catalog: str | Path | Mapping[str, Any] | Catalog,
    heightmap: str | Path | None = None,
    world_size: tuple[float, float] = DEFAULT_WORLD_SIZE,
) -> Scene:
    """Finds the classes, terrain and objects of a flat-colour map.

    `catalog` is a JSON file, or its content. `heightmap` is a grey image of 8 or 16 bits; without one the ground is
    at 0. `world_size` is the map's width and depth in metres. An input that cannot be used raises InputError.
    """
    if isinstance(catalog, str | Path):
        catalog = load_catalog(catalog)
    elif not isinstance(catalog, Catalog):
        catalog = parse_catalog(catalog)
    world_size = parse_world_size(world_size, "The world size")
    ground = None if heightmap is None else load_heightmap(Path(heightmap))
    picture = load_map(Path(image))
    width, height = picture.size
    runs, off_palette_px = label_map(picture, catalog.colours)
    del picture  # the runs hold all that is needed, in far less memory

    total_px = width * height
    instances = find_instances(runs, catalog, (width, height), world_size, ground)
    classes = _measure_classes(runs, catalog, instances, total_px)
    assigned_px = sum(row.area_px for row in classes)
    return Scene(
        width_px=width,
        height_px=height,
        width_m=world_size[0],
        depth_m=world_size[1],
        coverage_pct=_percent(assigned_px, total_px),
        unassigned_pct=_percent(total_px - assigned_px, total_px),
        off_palette_pct=_percent(off_palette_px, total_px),
        classes=classes,
        terrain_boxes=_terrain_boxes(runs, catalog),
        instances=instances,
    )


def _measure_classes(
    runs: Runs, catalog: Catalog, instances: Sequence[Instance], total_px: int
) -> tuple[SceneClass, ...]:
    label_count = len(catalog.colours) + 1  # the last is for transparent pixels
    areas = group_areas(runs, runs.label, label_count).tolist()
    boxes = group_boxes(runs, runs.label, label_count).tolist()
    instance_counts = Counter(instance.class_name for instance in instances)
    rows = []
    for label, entry in enumerate(catalog.classes):
        area = 0 if entry.hex is None else areas[label]
        x0, y0, x1, y1 = boxes[label] if area else (None, None, None, None)
        rows.append(
            SceneClass(
                class_name=entry.name,
                position=label,
                intent_type=entry.intent_type,
                role=entry.role,
                hex=entry.hex,
                area_px=area,
                coverage_pct=_percent(area, total_px),
                expected_coverage_pct=entry.expected_coverage_pct,
                instance_count=instance_counts[entry.name] if entry.intent_type == OBJECT else None,
                expected_count=entry.expected_count,
                x0=x0,
                y0=y0,
                x1=x1,
                y1=y1,
            )
        )
    return tuple(rows)


def _terrain_boxes(runs: Runs, catalog: Catalog) -> tuple[TerrainBox, ...]:
    role_labels = [label for label, entry in enumerate(catalog.classes) if entry.role and entry.hex]
    labels, boxes = covering_rectangles(runs.with_labels(role_labels))
    names = [catalog.classes[label].name for label in labels.tolist()]
    return tuple(map(TerrainBox._make, zip(names, *boxes.T.tolist(), strict=True)))


def _percent(pixels: int, total_px: int) -> float:
    return round(100 * pixels / total_px, 3)
