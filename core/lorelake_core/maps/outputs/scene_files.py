"""Builds every file that a game engine receives for one map."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from lorelake_core.maps.outputs.extracted_json import SourceNames, extracted_document, mask_names, mask_png
from lorelake_core.maps.outputs.marks import marked_png
from lorelake_core.maps.outputs.overlay import Heading, draw_overlay
from lorelake_core.maps.placements.model import Placement, ScenePlan
from lorelake_core.maps.scenes.model import MeasuredMap, Scene
from lorelake_core.maps.scenes.world import SceneConfig
from lorelake_core.saving.json_text import json_text

_PASSED_THROUGH = ("collision", "mesh", "albedo", "asset_source", "mesh_prompt", "mesh_reference_prompt")


class FinishedMap(NamedTuple):
    sources: SourceNames
    measured: MeasuredMap
    plan: ScenePlan
    config: SceneConfig


def scene_files(finished: FinishedMap) -> Iterator[tuple[str, bytes | str]]:
    """Yield each output file's name and content, one at a time."""
    sources, (scene, pixels), plan, config = finished
    black_m, white_m = (round((level + config.height_offset) * config.height_scale, 3) for level in (0, 1))
    yield "extracted.json", json_text(extracted_document(scene, sources, (black_m, white_m)))
    for class_name, file_name in mask_names(scene).items():
        yield file_name, mask_png(pixels, class_name)
    yield "placements.json", json_text(_placements_document(scene, plan))
    yield "road_graph.json", json_text(_road_document(plan))
    headings = [_heading(placement, scene) for placement in plan.placements]
    roads = [[_to_pixels(scene, x_m, z_m) for x_m, z_m in link.points_m] for link in plan.road_links]
    yield "overlay.png", marked_png(draw_overlay(scene, pixels, sources.image, headings, roads), compress_level=3)


def _placements_document(scene: Scene, plan: ScenePlan) -> dict[str, Any]:
    return {
        "world_size_meters": [scene.width_m, scene.depth_m],
        "water_level_m": plan.water_level_m,
        "instances": list(map(_placement, plan.placements)),
    }


def _placement(placement: Placement) -> dict[str, Any]:
    return {
        "class": placement.variant or placement.class_name,
        "id": placement.placement_id,
        "position": [placement.x_m, placement.y_m, placement.z_m],
        "yaw": placement.yaw_rad,
        "primitive": placement.primitive,
        "canonical_front_axis": placement.front_axis,
        **({"_use_canonical_scale": True} if placement.is_canonical_scale else {"scale": placement.scale_m}),
        "catalog_class": placement.class_name,
        "strategy_origin": placement.strategy_origin,
        **{name: getattr(placement, name) for name in _PASSED_THROUGH if getattr(placement, name) is not None},
        **({"_flatten_pad": True} if placement.has_flat_pad else {}),
    }


def _road_document(plan: ScenePlan) -> dict[str, Any]:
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


def _heading(placement: Placement, scene: Scene) -> Heading:
    east, south = placement.heading
    reach_m = max((x - placement.x_m) * east + (z - placement.z_m) * south for x, z in placement.footprint)
    east_px, south_px = east * scene.width_px / scene.width_m, south * scene.height_px / scene.depth_m
    reach_px = reach_m * math.hypot(east_px, south_px)
    return Heading(*_to_pixels(scene, placement.x_m, placement.z_m), east_px, south_px, reach_px)


def _to_pixels(scene: Scene, x_m: float, z_m: float) -> tuple[float, float]:
    return (x_m / scene.width_m + 0.5) * scene.width_px, (z_m / scene.depth_m + 0.5) * scene.height_px
