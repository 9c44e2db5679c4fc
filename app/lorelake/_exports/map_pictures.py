"""Pictures of a book's maps for a virtual tabletop: named, and cut to whole squares of their grids."""

import io
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from PIL import Image

from lorelake._exports.sources import BookRows
from lorelake._level_maps import LevelMap, MapView, draw_maps, largest_scale
from lorelake_assets.library.identity import LibraryFile
from lorelake_core.books.documents.model import Box
from lorelake_core.errors import InputError

_JPEG_QUALITY = 90
_SLIVER = 0.2  # of a square. Less than this beyond a line of the grid is cut off, and more is made up to a square.
_USUAL_LABEL_PT = 10


class Battlemap(NamedTuple):
    name: str  # the book's words, and not yet safe for anything
    level_map: LevelMap
    view: MapView
    squares: tuple[int, int] | None  # columns and rows; None if it has no grid


def battlemaps(book: BookRows, maps: Sequence[LevelMap]) -> list[Battlemap]:
    """Each map under its level's name, with its page where the level has several."""
    names = [book.level_name(one.dungeon_id, one.level) for one in maps]
    uses = Counter(names)
    return [
        Battlemap(name if uses[name] == 1 else f"{name}, {one.map_id}", one, *cut_to_grid(one))
        for name, one in zip(names, maps, strict=True)
    ]


def cut_to_grid(level_map: LevelMap) -> tuple[MapView, tuple[int, int] | None]:
    """A view that starts at a corner of the grid, and has a whole number of pixels to a square."""
    whole, side, origin = level_map.view(), level_map.grid_pt, level_map.grid_origin
    if not side or not origin:
        return whole, None
    left, columns = _whole_squares(whole.box[0], whole.box[2], origin[0], side)
    top, rows = _whole_squares(whole.box[1], whole.box[3], origin[1], side)
    own_px = side * whole.width / (whole.box[2] - whole.box[0])
    square_px = min(round(own_px), math.floor(largest_scale(columns, rows)))
    if square_px < 1:
        return whole, None
    box = (left, top, left + columns * side, top + rows * side)
    return MapView(whole.page, box, columns * square_px, rows * square_px), (columns, rows)


def _whole_squares(start: float, end: float, origin: float, side: float) -> tuple[float, int]:
    """The first line of the grid, and how many squares from there cover the stretch."""
    first, last = math.floor((start - origin) / side + _SLIVER), math.ceil((end - origin) / side - _SLIVER)
    return origin + first * side, max(last - first, 1)


def draw_battlemaps(file: LibraryFile | None, maps: Sequence[Battlemap]) -> Iterator[tuple[Battlemap, Image.Image]]:
    """Yield each map with its picture. Raises InputError if there are any, and the book cannot be opened."""
    if maps:
        for battlemap, picture in zip(maps, draw_maps(file, [one.view for one in maps]), strict=True):
            yield battlemap, _without_surroundings(picture, battlemap)


def _without_surroundings(picture: Image.Image, battlemap: Battlemap) -> Image.Image:
    """Give the colour of the map's edge to what lies outside its box, where the page may have text."""
    box, view = battlemap.level_map.box, battlemap.view
    (left, top), (right, bottom) = view.pixel(*box[:2]), view.pixel(*box[2:])
    inner = (max(round(left), 0), max(round(top), 0), min(round(right), view.width), min(round(bottom), view.height))
    if inner == (0, 0, *picture.size) or inner[0] >= inner[2] or inner[1] >= inner[3]:
        return picture
    own = picture.crop(inner)
    pixels = np.asarray(own)
    edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    padded = Image.new("RGB", picture.size, tuple(map(int, np.median(edge, axis=0))))
    padded.paste(own, inner[:2])
    return padded


def label_boxes(level_map: LevelMap, view: MapView) -> list[Box]:
    """The box of each pin's label, in pixels. One that a correction placed is a square as high as the others."""
    heights = [pin.box[3] - pin.box[1] for pin in level_map.pins if pin.box]
    half = (median(heights) if heights else _USUAL_LABEL_PT) * 0.6
    boxes = (pin.box or (pin.x_pt - half, pin.y_pt - half, pin.x_pt + half, pin.y_pt + half) for pin in level_map.pins)
    return [(*view.pixel(*box[:2]), *view.pixel(*box[2:])) for box in boxes]


def jpeg(picture: Image.Image) -> bytes:
    encoded = io.BytesIO()
    picture.save(encoded, "JPEG", quality=_JPEG_QUALITY)
    return encoded.getvalue()


def undrawn_line(book: BookRows, error: InputError) -> str:
    return f"the maps of {book.source.path}: {str(error).rstrip('.')}."
