"""A measured map, rebuilt from its rows so that no later step decodes or repairs the image again."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.model import Instance, MeasuredMap, OffPaletteColour, Scene, SceneClass, TerrainBox
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.tables.maps import (
    INSTANCES,
    OFF_PALETTE_COLOURS,
    SCENE_CLASSES,
    SCENE_PIXELS,
    SCENES,
    TERRAIN_BOXES,
)

MEASURED_COLUMNS = [name for name in SCENES.column_names if name not in ("source_id", "fingerprint")]

RowsOf = Callable[[Table], Iterable[Mapping[str, Any]]]  # one map's rows of a table, in the order written
_Row = TypeVar("_Row", SceneClass, TerrainBox, Instance, OffPaletteColour)


def measured_map_from_rows(rows_of: RowsOf) -> MeasuredMap:
    return MeasuredMap(scene_from_rows(rows_of), _class_map_from_rows(rows_of))


def scene_from_rows(rows_of: RowsOf) -> Scene:
    (row,) = rows_of(SCENES)
    return Scene(
        **{name: row[name] for name in MEASURED_COLUMNS},
        classes=_as_tuples(SceneClass, rows_of(SCENE_CLASSES)),
        terrain_boxes=_as_tuples(TerrainBox, rows_of(TERRAIN_BOXES)),
        instances=_as_tuples(Instance, rows_of(INSTANCES)),
        off_palette_colours=_as_tuples(OffPaletteColour, rows_of(OFF_PALETTE_COLOURS)),
    )


def _class_map_from_rows(rows_of: RowsOf) -> ClassMap:
    (scene,), (pixels,) = rows_of(SCENES), rows_of(SCENE_PIXELS)
    return ClassMap.from_bytes(pixels["runs"], scene["width_px"], scene["height_px"], pixels["class_names"])


def _as_tuples(kind: type[_Row], rows: Iterable[Mapping[str, Any]]) -> tuple[_Row, ...]:
    return tuple(kind._make(row[name] for name in kind._fields) for row in rows)
