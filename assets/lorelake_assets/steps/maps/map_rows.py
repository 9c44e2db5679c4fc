"""A measured map and its plan as table rows, and back, so that no later step decodes or repairs the image again."""

import zlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from lorelake_core.maps.placements.model import Placement, RoadLink, RoadNode, ScenePlan
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.heightmap import Heightmap
from lorelake_core.maps.scenes.model import Instance, MeasuredMap, OffPaletteColour, Scene, SceneClass, TerrainBox
from lorelake_core.maps.scenes.world import SceneConfig
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.tables import maps

_MEASURED_COLUMNS = [name for name in maps.SCENES.column_names if name not in ("source_id", "fingerprint")]
_STORED_LEVEL = np.dtype("<u2")

Rows = Iterable[Mapping[str, Any]]
RowsOf = Callable[[Table], Rows]  # one map's rows of a table, in the order written
_Tuple = TypeVar("_Tuple", SceneClass, TerrainBox, Instance, OffPaletteColour, Placement, RoadNode, RoadLink)


def scene_rows(scene: Scene, fingerprint: str) -> dict[Table, Rows]:
    return {
        maps.SCENES: [{name: getattr(scene, name) for name in _MEASURED_COLUMNS} | {"fingerprint": fingerprint}],
        maps.SCENE_CLASSES: (row._asdict() for row in scene.classes),
        maps.TERRAIN_BOXES: (row._asdict() for row in scene.terrain_boxes),
        maps.INSTANCES: (row._asdict() for row in scene.instances),
        maps.OFF_PALETTE_COLOURS: (row._asdict() for row in scene.off_palette_colours),
    }


def scene_from_rows(rows_of: RowsOf) -> Scene:
    (row,) = rows_of(maps.SCENES)
    return Scene(
        **{name: row[name] for name in _MEASURED_COLUMNS},
        classes=_as_tuples(SceneClass, rows_of(maps.SCENE_CLASSES)),
        terrain_boxes=_as_tuples(TerrainBox, rows_of(maps.TERRAIN_BOXES)),
        instances=_as_tuples(Instance, rows_of(maps.INSTANCES)),
        off_palette_colours=_as_tuples(OffPaletteColour, rows_of(maps.OFF_PALETTE_COLOURS)),
    )


def measured_map_from_rows(rows_of: RowsOf) -> MeasuredMap:
    scene, (row,) = scene_from_rows(rows_of), rows_of(maps.SCENE_PIXELS)
    return MeasuredMap(scene, ClassMap.from_bytes(row["runs"], scene.width_px, scene.height_px, row["class_names"]))


def plan_rows(plan: ScenePlan) -> dict[Table, Rows]:
    return {
        maps.PLACEMENTS: (row._asdict() for row in plan.placements),
        maps.ROAD_NODES: (row._asdict() for row in plan.road_nodes),
        maps.ROAD_LINKS: (row._asdict() for row in plan.road_links),
        maps.WATER_LEVELS: [] if plan.water_level_m is None else [{"level_m": plan.water_level_m}],
        maps.GROUND_HEIGHTS: [_ground_row(plan.ground.kept(), plan.is_ground_shaped)] if plan.ground else [],
    }


def _ground_row(ground: Heightmap, is_shaped: bool) -> dict[str, Any]:
    return {
        "width_px": ground.levels.shape[1],
        "levels": zlib.compress(ground.levels.astype(_STORED_LEVEL).tobytes(), level=1),
        "height_scale": ground.config.height_scale,
        "height_offset": ground.config.height_offset,
        "is_shaped": is_shaped,
    }


def with_stored_ground(plan: ScenePlan, rows_of: RowsOf) -> ScenePlan:
    for row in rows_of(maps.GROUND_HEIGHTS):
        levels = np.frombuffer(zlib.decompress(row["levels"]), _STORED_LEVEL).reshape(-1, row["width_px"])
        ground = Heightmap(levels, SceneConfig(row["height_scale"], row["height_offset"]))
        return plan._replace(ground=ground, is_ground_shaped=row["is_shaped"])
    return plan


def plan_from_rows(rows_of: RowsOf) -> ScenePlan:
    """The plan without its ground, which is large and seldom needed."""
    return ScenePlan(
        placements=_as_tuples(Placement, rows_of(maps.PLACEMENTS)),
        road_nodes=_as_tuples(RoadNode, rows_of(maps.ROAD_NODES)),
        road_links=_as_tuples(RoadLink, rows_of(maps.ROAD_LINKS)),
        water_level_m=next((row["level_m"] for row in rows_of(maps.WATER_LEVELS)), None),
    )


def _as_tuples(kind: type[_Tuple], rows: Rows) -> tuple[_Tuple, ...]:
    return tuple(kind._make(_frozen(row[name]) for name in kind._fields) for row in rows)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
