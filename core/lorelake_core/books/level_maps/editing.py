"""Makes the user's corrections of pins and maps. Each always applies: where no map was found, it makes one."""

from collections.abc import Sequence
from typing import NamedTuple

from lorelake_core.books.documents.model import Box
from lorelake_core.books.level_maps.boxes import area, centre, common, gap, grown, holds, hull
from lorelake_core.books.level_maps.model import Drawing, Grid, Level, LevelMap, Pin, Point

PIN_MARGIN_PT = 12  # kept round a pin that a map's box has to grow for


class MapEdit(NamedTuple):
    """A row of `map_edits`."""

    action: str
    area_id: str | None
    page: int | None
    page_box: Box | None
    point: Point | None
    box: Box | None
    grid_pt: float | None
    grid_origin: Point | None


def edited_maps(
    maps: Sequence[LevelMap], drawings: Sequence[Drawing], levels: Sequence[Level], edits: Sequence[MapEdit]
) -> list[LevelMap]:
    edited = list(maps)
    for edit in edits:
        if edit.action != "set-map":
            edited = [_without_pin(one, edit) if edit.page in (None, one.drawing.page) else one for one in edited]
        if edit.action != "drop-pin":
            target = _meant_map(edited, edit) or _new_map(edited, drawings, levels, edit)
            changed = _with_pin(target, edit) if edit.action == "place-pin" else _with_settings(target, levels, edit)
            edited = [*(one for one in edited if one is not target), changed]
    return sorted(edited, key=lambda one: (one.drawing.page, one.map_id)) if edits else edited


def _without_pin(one: LevelMap, edit: MapEdit) -> LevelMap:
    return one._replace(pins=tuple(pin for pin in one.pins if pin.area_id != edit.area_id))


def _spot(edit: MapEdit) -> Box | None:
    """Where on its page the edit points, if it says."""
    return (*edit.point, *edit.point) if edit.point else edit.box


def _meant_map(maps: Sequence[LevelMap], edit: MapEdit) -> LevelMap | None:
    """The page's map at the edit's point or in its box; else, but for a box that is a new map's, the nearest."""
    on_page, spot = [one for one in maps if one.drawing.page == edit.page], _spot(edit)
    if spot is None:
        return max(on_page, key=lambda one: area(one.drawing.box), default=None)
    nearest = min(
        on_page, key=lambda one: (-area(common(one.drawing.box, spot)), gap(one.drawing.box, spot)), default=None
    )
    return None if nearest and not edit.point and gap(nearest.drawing.box, spot) > 0 else nearest


def _new_map(maps: Sequence[LevelMap], drawings: Sequence[Drawing], levels: Sequence[Level], edit: MapEdit) -> LevelMap:
    page, spot = edit.page or 1, _spot(edit)
    under = (one for one in drawings if one.page == page and (spot is None or gap(one.box, spot) <= 0))
    whole_page = Drawing(page, "vector", edit.page_box or (0, 0, 0, 0))
    number = 1 + sum(one.drawing.page == page for one in maps)
    return LevelMap(
        f"p{page}-{number}", _level(levels, edit).id, max(under, key=lambda one: area(one.box), default=whole_page)
    )


def _level(levels: Sequence[Level], edit: MapEdit) -> Level:
    """The level of the edit's area, else the one whose entries are nearest to its page."""

    def distance(level: Level) -> int:
        if any(one.area_id == edit.area_id for one in level.areas):
            return -1
        return min((abs(page - (edit.page or 1)) for one in level.areas for page in one.pages), default=10**6)

    return min(levels, key=distance)


def _with_pin(one: LevelMap, edit: MapEdit) -> LevelMap:
    point, box = edit.point or (0, 0), one.drawing.box
    if not holds(box, point):
        box = common(hull([box, grown((*point, *point), PIN_MARGIN_PT)]), edit.page_box or box)
    pin = Pin(edit.area_id or "", point, "correction", None)
    return one._replace(drawing=one.drawing._replace(box=box), pins=(*one.pins, pin))


def _with_settings(one: LevelMap, levels: Sequence[Level], edit: MapEdit) -> LevelMap:
    box, grid = edit.box or one.drawing.box, one.drawing.grid
    side = (grid.side if grid else 0) if edit.grid_pt is None else edit.grid_pt
    origin = edit.grid_origin or (grid.origin if grid else box[:2])
    return one._replace(
        level=_level(levels, edit).id if edit.area_id else one.level,
        drawing=one.drawing._replace(box=box, grid=Grid(side, origin) if side else None),
        pins=tuple(pin for pin in one.pins if holds(box, pin.point)),
        labels=tuple(label for label in one.labels if holds(box, centre(label.box))),
    )
