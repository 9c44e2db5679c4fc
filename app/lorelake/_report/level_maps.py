"""The maps that stand beside a book's key: their pictures, their pins, and the levels that each one shows."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lorelake._level_maps import LevelMap, MapView, Pin, draw_maps
from lorelake._report.drawing import Drawing
from lorelake._report.page_pictures import page_picture
from lorelake._values import Row
from lorelake_assets.library.identity import LibraryFile

_SIDE_PX = 2400
_JPEG_QUALITY = 75

Level = tuple[str, int]  # a dungeon's id, and a level of it


class ShownMap(NamedTuple):
    map_id: str
    title: str
    page: int
    levels: list[Level]  # the one that it belongs to, and those whose keys it pins
    picture: str | None  # None if it could not be drawn
    width: float
    height: float
    pins: list[tuple[str, float, float]]  # an area's id, and how far across and down, from 0 to 1


def maps_by_book(rows: Iterable[Row]) -> dict[str, list[LevelMap]]:
    """Group the maps by source id. Their own resolution is left out, since a coarse one would blur labels in type."""
    maps: dict[str, list[LevelMap]] = {}
    for row in rows:
        place = (row["map_id"], row["dungeon_id"], row["level"], row["page"], tuple(row["box"]))
        pins = [Pin(**pin, box=None) for pin in row["pins"]]
        level_map = LevelMap(*place, grid_pt=None, grid_origin=None, pixels_per_pt=None, pins=pins)
        maps.setdefault(row["source_id"], []).append(level_map)
    return maps


def map_drawing(source_id: str, maps: list[LevelMap]) -> Drawing:
    return Drawing(source_id, draw_map_pictures, {_picture(source_id, one): one.view(_SIDE_PX) for one in maps})


def draw_map_pictures(file: LibraryFile, views: list[MapView]) -> Iterator[bytes]:
    for picture in draw_maps(file, views):
        encoded = io.BytesIO()
        picture.save(encoded, "JPEG", quality=_JPEG_QUALITY, optimize=True)
        yield encoded.getvalue()


def shown_maps(book: Row, maps: list[LevelMap], pages: list[Row], exists: Callable[[str], bool]) -> list[ShownMap]:
    """A book's maps in the order of its pages. A level's map page on which no drawing was found is shown whole."""
    level_of = {area["area_id"]: (area["dungeon_id"], area["level"]) for area in book["areas"]}
    shown = []
    for one in maps:
        view, picture = one.view(_SIDE_PX), _picture(book["source_id"], one)
        levels = sorted({(one.dungeon_id, one.level), *(level_of[pin.area_id] for pin in one.pins)})
        pins = [(pin.area_id, round(x, 4), round(y, 4)) for pin in one.pins for x, y in [view.fraction(pin)]]
        title = _title(book, levels)
        shown.append(ShownMap(one.map_id, title, one.page, levels, picture, view.width, view.height, pins))
    drawn = {(one.page, level) for one in shown for level in one.levels}
    for page in pages:
        number = page["page"]
        named = [(row["dungeon_id"], row["level"]) for row in book["levels"] if number in row["map_pages"]]
        if levels := [level for level in named if (number, level) not in drawn]:
            picture, title = page_picture(book["source_id"], number), _title(book, levels)
            shown.append(ShownMap(f"p{number}", title, number, levels, picture, page["width"], page["height"], []))
    shown.sort(key=lambda one: one.page)
    return [one if one.picture and exists(one.picture) else one._replace(picture=None) for one in shown]


def _title(book: Row, levels: list[Level]) -> str:
    """Name the levels, as in `The Mine, levels 1, 2`."""
    parts = []
    for dungeon in book["dungeons"]:
        if numbers := [str(level) for dungeon_id, level in levels if dungeon_id == dungeon["dungeon_id"]]:
            has_levels = sum(row["dungeon_id"] == dungeon["dungeon_id"] for row in book["levels"]) > 1
            which = f"Level{'s' if numbers[1:] else ''} {', '.join(numbers)}" if has_levels else ""
            name = "" if which and len(book["dungeons"]) == 1 else dungeon["name"]
            parts.append(f"{name}, {which.lower()}" if name and which else name or which)
    return "; ".join(filter(None, parts)) or "Map"


def _picture(source_id: str, level_map: LevelMap) -> str:
    return f"pictures/{source_id}/map-{level_map.map_id}.jpg"
