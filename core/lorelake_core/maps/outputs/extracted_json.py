"""Builds extracted.json and its terrain masks. Field names follow Yume's format, which game engines read."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from lorelake_core.maps.outputs.marks import marked_png
from lorelake_core.maps.scenes.catalog import OBJECT, TERRAIN
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.model import Instance, Scene, SceneClass
from lorelake_core.saving.names import distinct_names
from lorelake_core.text.display import display_name

Fields = dict[str, Any]


class SourceNames(NamedTuple):
    """The input files' names, without folders so that the outputs are the same on every machine."""

    image: str
    catalog: str
    heightmap: str | None

    @classmethod
    def of(cls, image: Path, catalog: Path, heightmap: Path | None) -> "SourceNames":
        return cls(display_name(image), display_name(catalog), display_name(heightmap) if heightmap else None)


def mask_names(scene: Scene) -> dict[str, str]:
    """The file name of each terrain class's mask."""
    classes = [row.class_name for row in scene.classes if row.intent_type == TERRAIN]
    names = distinct_names(f"biome_{name}" for name in classes)
    return {class_name: f"{name}.png" for class_name, name in zip(classes, names, strict=True)}


def mask_png(pixels: ClassMap, class_name: str) -> bytes:
    image = Image.fromarray(pixels.mask(class_name).view(np.uint8) * np.uint8(255))
    return marked_png(image, compress_type=zlib.Z_RLE)  # run-length coding suits a mask


def extracted_document(scene: Scene, sources: SourceNames, height_range_m: tuple[float, float]) -> Fields:
    """Build extracted.json. `height_range_m` is the heightmap's range, used if the catalog estimates none."""
    return {
        "source_semantic_map": sources.image,
        "source_catalog": sources.catalog,
        "source_heightmap": sources.heightmap,
        "image_size": [scene.width_px, scene.height_px],
        "world_size_meters": [scene.width_m, scene.depth_m],
        "coverage_pct": scene.coverage_pct,
        "unassigned_pct": scene.unassigned_pct,
        "classes": list(_classes(scene, sources, height_range_m)),
    }


def _classes(scene: Scene, sources: SourceNames, height_range_m: tuple[float, float]) -> Iterator[Fields]:
    masks = mask_names(scene)
    members: defaultdict[str, list[SceneClass]] = defaultdict(list)
    for row in scene.classes:
        members[row.family or row.class_name].append(row)
    instances: defaultdict[str, list[Fields]] = defaultdict(list)
    for instance in scene.instances:
        instances[instance.family or instance.class_name].append(_instance(instance, scene))
    estimate = (scene.elevation_low_m, scene.elevation_high_m)
    for name, rows in members.items():
        if rows[0].intent_type == TERRAIN:
            yield _terrain(rows[0], masks)
        elif rows[0].intent_type == OBJECT:
            yield _objects(name, rows, instances[name])
        else:
            yield {
                "name": name,
                "intent_type": rows[0].intent_type,
                "heightmap_ref": sources.heightmap,
                "displacement_meters": list(height_range_m if None in estimate else estimate),
            }


def _terrain(row: SceneClass, masks: Mapping[str, str]) -> Fields:
    return {
        "name": row.class_name,
        "hex": row.hex,
        "intent_type": TERRAIN,
        "biome_mask_path": masks[row.class_name],
        "coverage_pct": row.coverage_pct,
        "expected_coverage_pct": row.expected_coverage_pct,
        "shader_slot_hint": row.position,
    }


def _objects(name: str, members: Sequence[SceneClass], instances: list[Fields]) -> Fields:
    """Build the entry for one object class, or for a family, which takes its first member's colour."""
    expected = [row.expected_count for row in members if row.expected_count is not None]
    warnings = [row.warning for row in members if row.warning]
    return {
        "name": name,
        "hex": members[0].hex,
        "intent_type": OBJECT,
        "instances": instances,
        "instance_count": len(instances),
        "expected_count": sum(expected) if expected else None,
    } | ({"_warning": " ".join(warnings)} if warnings else {})


def _instance(instance: Instance, scene: Scene) -> Fields:
    width, height = instance.x1 - instance.x0, instance.y1 - instance.y0
    return {
        "id": instance.instance_id,
        "position_px": [int(instance.x_px), int(instance.y_px)],
        "position_world": [instance.x_m, instance.z_m],
        "bbox_px": [instance.x0, instance.y0, instance.x1 - 1, instance.y1 - 1],
        "size_px": [width, height],
        "size_world": [
            round(width * scene.width_m / scene.width_px, 3),
            round(height * scene.depth_m / scene.height_px, 3),
        ],
        "rotation_deg": instance.rotation_deg,
        "rotation_confidence": instance.rotation_confidence,
        "area_px": instance.area_px,
    } | ({"family_member": instance.family_member} if instance.family_member else {})
