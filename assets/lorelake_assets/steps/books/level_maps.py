"""The `level_maps` step: which drawings are maps, the pins on them, and each level's map pages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from lorelake_assets.incremental.jobs import Job, Output, Row
from lorelake_assets.steps.books.drawing_rows import load_drawings, place_columns
from lorelake_core.books.level_maps.boxes import centre
from lorelake_core.books.level_maps.editing import MapEdit, edited_maps
from lorelake_core.books.level_maps.matching import map_pages, match_maps
from lorelake_core.books.level_maps.model import Area, Level, LevelMap, Point
from lorelake_core.books.survey.slugs import canonical_slug
from lorelake_warehouse.tables.books import AREAS, INDEXED_LEVELS, LEVELS, MODULES
from lorelake_warehouse.tables.level_maps import AREA_PINS, LEVEL_MAPS, MAP_EDITS, MAP_LABELS


def pin_maps(job: Job) -> Output:
    [module] = job.rows(MODULES)
    levels, saw_pages = load_levels(job), module["reader"] == "claude"
    drawings = load_drawings(job)
    maps = match_maps(drawings, levels, module["page_count"], saw_pages) if drawings else []
    maps = edited_maps(maps, drawings, levels, list(map(_edit, job.rows(MAP_EDITS)))) if levels else maps
    return Output(
        {
            LEVEL_MAPS: map(_map_row, maps),
            AREA_PINS: _pin_rows(maps),
            MAP_LABELS: _label_rows(maps),
            LEVELS: [
                {"dungeon_id": dungeon_id, "level": number, "map_pages": pages}
                for (dungeon_id, number), pages in map_pages(levels, maps, saw_pages).items()
            ],
        }
    )


def load_levels(job: Job) -> list[Level]:
    areas = defaultdict(list)
    for row in job.data(AREAS).drop_columns("text").to_pylist():
        label, heading = row["source_label"] or row["key"], row["box"] and tuple(row["box"])
        areas[row["dungeon_id"], row["level"]].append(Area(row["area_id"], label, tuple(row["source_pages"]), heading))
    named = {(row["dungeon_id"], row["level"]): row["map_pages"] for row in job.rows(INDEXED_LEVELS)}
    return [Level(level_id, tuple(areas[level_id]), tuple(pages)) for level_id, pages in named.items()]


def _edit(row: Row) -> MapEdit:
    values: list[Any] = [row[name] for name in MapEdit._fields]
    return MapEdit._make(tuple(value) if isinstance(value, list) else value for value in values)


def _map_row(one: LevelMap) -> Row:
    return {"map_id": one.map_id, "dungeon_id": one.level[0], "level": one.level[1], **place_columns(one.drawing)}


def _pin_rows(maps: Sequence[LevelMap]) -> Iterator[Row]:
    for one in maps:
        for pin in one.pins:
            yield {"area_id": pin.area_id, "origin": pin.origin, "box": pin.box, **_spot(one, pin.point)}


def _label_rows(maps: Sequence[LevelMap]) -> Iterator[Row]:
    for one in maps:
        for label in one.labels:
            yield {"label": canonical_slug(label.text), "origin": label.origin, **_spot(one, centre(label.box))}


def _spot(one: LevelMap, point: Point) -> Row:
    return {"map_id": one.map_id, "page": one.drawing.page, "x_pt": round(point[0], 3), "y_pt": round(point[1], 3)}
