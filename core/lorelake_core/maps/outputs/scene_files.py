"""Builds every file that a game engine receives for one map. extracted.json has the field names of Yume's."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from lorelake_core.maps.outputs.gltf import scene_glb
from lorelake_core.maps.outputs.marks import marked_png
from lorelake_core.maps.outputs.overlay import Footprint, draw_overlay
from lorelake_core.maps.placements.checks import overlap_partners
from lorelake_core.maps.placements.model import Placement, ScenePlan
from lorelake_core.maps.scenes.catalog import OBJECT, TERRAIN
from lorelake_core.maps.scenes.model import Instance, MeasuredMap, Scene, SceneClass
from lorelake_core.maps.scenes.world import SceneConfig
from lorelake_core.saving.json_text import json_text
from lorelake_core.saving.names import distinct_names
from lorelake_core.text.display import display_name

Fields = dict[str, Any]

HEIGHTMAP_FILE = "terrain_heightmap.png"  # not heightmap.png, which would serve any map in that folder
_PASSED_THROUGH = ("collision", "mesh", "albedo", "asset_source", "mesh_prompt", "mesh_reference_prompt")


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


def _classes(scene: Scene, sources: SourceNames, height_range_m: tuple[float, float]) -> Iterator[Fields]:
    """Yield extracted.json's classes. `height_range_m` is the heightmap's, used if the catalog estimates none."""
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


class FinishedMap(NamedTuple):
    sources: SourceNames
    measured: MeasuredMap
    plan: ScenePlan
    config: SceneConfig

    @property
    def has_ground(self) -> bool:
        """False for a map with a heightmap that was planned before plans kept their ground."""
        return bool(self.plan.ground or not self.sources.heightmap)


def scene_files(finished: FinishedMap) -> Iterator[tuple[str, bytes | str]]:
    """Yield each output file's name and content, one at a time."""
    sources, (scene, pixels), plan, config = finished
    plan = plan._replace(ground=plan.ground and plan.ground.kept())
    world = {"world_size_meters": [scene.width_m, scene.depth_m]}
    extracted = {
        "source_semantic_map": sources.image,
        "source_catalog": sources.catalog,
        "source_heightmap": sources.heightmap,
        "image_size": [scene.width_px, scene.height_px],
        **world,
        "coverage_pct": scene.coverage_pct,
        "unassigned_pct": scene.unassigned_pct,
        "classes": list(_classes(scene, sources, _height_range_m(config))),
    }
    yield "extracted.json", json_text(extracted)
    for class_name, file_name in mask_names(scene).items():
        mask = Image.fromarray(pixels.mask(class_name).view(np.uint8) * np.uint8(255))
        yield file_name, marked_png(mask, compress_type=zlib.Z_RLE)  # run-length coding suits a mask
    placements = {"water_level_m": plan.water_level_m, "instances": list(map(_placement, plan.placements))}
    yield "placements.json", json_text(world | placements)
    yield "road_graph.json", json_text(_road_document(plan))
    if finished.has_ground:
        yield "terrain.json", json_text(world | _terrain_document(plan))
        if plan.ground:
            yield HEIGHTMAP_FILE, marked_png(Image.fromarray(plan.ground.levels), compress_level=1)
        yield "scene.glb", scene_glb(finished.measured, plan)
    overlapping = overlap_partners(plan.placements)
    footprints = [_footprint(placement, scene, placement.placement_id in overlapping) for placement in plan.placements]
    roads = [[_to_pixels(scene, x_m, z_m) for x_m, z_m in link.points_m] for link in plan.road_links]
    yield "overlay.png", marked_png(draw_overlay(scene, pixels, sources.image, footprints, roads), compress_level=3)


def _height_range_m(config: SceneConfig) -> tuple[float, float]:
    """The heights of black and of white."""
    black_m, white_m = (round((level + config.height_offset) * config.height_scale, 3) for level in (0, 1))
    return black_m, white_m


def _terrain_document(plan: ScenePlan) -> Fields:
    config = plan.ground.config if plan.ground else SceneConfig(height_scale=0, height_offset=0)
    black_m, white_m = _height_range_m(config)
    return {
        "heightmap": HEIGHTMAP_FILE if plan.ground else None,
        "black_m": black_m,
        "white_m": white_m,
        "height_scale": config.height_scale,
        "height_offset": config.height_offset,
        "is_shaped": plan.is_ground_shaped,
        "water_level_m": plan.water_level_m,
    }


def _placement(placement: Placement) -> Fields:
    return {
        "class": placement.variant or placement.class_name,
        "id": placement.placement_id,
        "position": [placement.x_m, placement.y_m, placement.z_m],
        "yaw": placement.yaw_rad,
        "primitive": placement.primitive,
        "canonical_front_axis": placement.front_axis,
        **({"_use_canonical_scale": True} if placement.is_canonical_scale else {"scale": placement.scale_m}),
        "size": placement.scale_m,
        "catalog_class": placement.class_name,
        "strategy_origin": placement.strategy_origin,
        **{name: getattr(placement, name) for name in _PASSED_THROUGH if getattr(placement, name) is not None},
        **({"_flatten_pad": True} if placement.has_flat_pad else {}),
    }


def _road_document(plan: ScenePlan) -> Fields:
    return {
        "n_polylines": len(plan.road_links),
        "polylines": [link.points_m for link in plan.road_links],
        "nodes": [
            {"id": node.node_id, "position": [node.x_m, node.y_m, node.z_m], "degree": node.degree}
            for node in plan.road_nodes
        ],
        "links": [
            {"from": link.from_node, "to": link.to_node, "polyline": index}
            | {"length_m": link.length_m, "width_m": link.width_m}
            for index, link in enumerate(plan.road_links)
        ],
    }


def _footprint(placement: Placement, scene: Scene, is_overlapping: bool) -> Footprint:
    east, south = placement.heading
    reach_m = max((x - placement.x_m) * east + (z - placement.z_m) * south for x, z in placement.footprint)
    east_px, south_px = east * scene.width_px / scene.width_m, south * scene.height_px / scene.depth_m
    reach_px = reach_m * math.hypot(east_px, south_px)
    outline = [_to_pixels(scene, x_m, z_m) for x_m, z_m in placement.outline]
    centre = _to_pixels(scene, placement.x_m, placement.z_m)
    return Footprint(*centre, east_px, south_px, reach_px, outline, is_overlapping)


def _to_pixels(scene: Scene, x_m: float, z_m: float) -> tuple[float, float]:
    return (x_m / scene.width_m + 0.5) * scene.width_px, (z_m / scene.depth_m + 0.5) * scene.height_px
