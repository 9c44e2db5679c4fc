"""Paints the meadow, territories, paths and river. Each is cut from a texture sheet that is made once."""

from collections.abc import Collection
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lorelake_core.maps.villages.art.canvas import TILE, Mask, Pixels, pixel_hash, shifted
from lorelake_core.maps.villages.art.palette import BANK, CEMETERY, GRASS, ORCHARD, PATH, PETAL, WATER
from lorelake_core.maps.villages.model import GRIDS, Tile, Village

_SLACK = 128  # how far, in pixels, a village's view of the texture sheets can be offset
_LEAST_SHEET_TILES = max(map(max, GRIDS))
_TERRITORY_GROUNDS = {"orchard": ORCHARD, "cemetery": CEMETERY}
_FULL = 16  # the sum of the blur weights along one axis

Window = tuple[slice, slice]


def draw_ground(village: Village) -> Pixels:
    left, top = village.seed % _SLACK, village.seed // _SLACK % _SLACK
    window = np.s_[top : top + village.rows * TILE, left : left + village.columns * TILE]
    pixels = _meadow(_sheet_px(village))[window].copy()
    for territory in village.territories:
        x0, y0, x1, y1 = territory.bounds.in_pixels(TILE, TILE // 2)
        plot = pixels[y0 : y1 + 2, x0:x1]
        plot[plot <= GRASS + 2] += _TERRITORY_GROUNDS[territory.kind] - GRASS
    _lay_paths(pixels, village, window)
    _lay_river(pixels, village, window)
    return pixels


def _sheet_px(village: Village) -> int:
    return max(village.columns, village.rows, _LEAST_SHEET_TILES) * TILE + _SLACK


def _lay_paths(pixels: Pixels, village: Village, window: Window) -> None:
    entered = [entity.footprint for entity in village.entities if entity.kind == "building"]
    entered = [box for box in entered if box.x1 - box.x0 > 2]  # a path would show beside a narrower one
    entered += [territory.bounds for territory in village.territories]
    tiles = set(village.paths)
    tiles.update((x, y) for x, y in (box.entrance for box in entered) if (x, y + 1) in village.paths)
    for entity in village.entities:
        if entity.kind == "bridge":
            x0, y0, x1, y1 = entity.footprint
            tiles.update((x, y) for x in range(x0, x1) for y in range(y0, y1))
    depth = _blurred_tiles(tiles, village, spread=1) + _roughness(_sheet_px(village))[window]
    np.copyto(pixels, np.uint8(PATH - 1), where=depth > 140)
    np.copyto(pixels, _gravel(_sheet_px(village))[window], where=depth > 184)


def _lay_river(pixels: Pixels, village: Village, window: Window) -> None:
    depth = _blurred_tiles(village.river.tiles, village, spread=2) + _roughness(_sheet_px(village))[window] // 2
    is_off_path = (pixels < PATH - 2) | (pixels > PATH + 2)
    for level, colour in ((104, BANK + 1), (124, BANK - 1)):
        np.copyto(pixels, np.uint8(colour), where=(depth > level) & is_off_path)
    for level, colour in ((140, WATER + 2), (156, WATER + 1)):
        np.copyto(pixels, np.uint8(colour), where=depth > level)
    np.copyto(pixels, _ripples(_sheet_px(village), village.river.orientation)[window], where=depth > 200)


def _blurred_tiles(tiles: Collection[Tile], village: Village, spread: int) -> NDArray[np.uint16]:
    """Blur tiles into a rounded pixel field: 0 outside them, 128 at their edge and 256 well inside."""
    grid = np.zeros((village.rows, village.columns), np.uint16)
    for x, y in tiles:
        grid[y, x] = 1
    return _blurred_down(_blurred_down(grid.T, spread).T, spread)


def _blurred_down(cells: NDArray[np.uint16], spread: int) -> NDArray[np.uint16]:
    before = np.clip(7 - np.arange(TILE) * 2 // spread, 0, None).astype(np.uint16)[:, None]
    after = before[::-1]
    padded = np.ascontiguousarray(np.concatenate((cells[:1], cells, cells[-1:])))[:, None]
    blurred = padded[:-2] * before + padded[1:-1] * (_FULL - before - after) + padded[2:] * after
    return np.asarray(blurred.reshape(-1, cells.shape[1]), np.uint16)


def _smooth_noise(sheet_px: int, size: int, salt: int) -> NDArray[np.int64]:
    """Smooth noise from 0 to 255, with features about `size` pixels across."""
    cell, part = np.divmod(np.arange(sheet_px), size)
    corners = np.arange(cell[-1] + 2)
    coarse = pixel_hash(corners[None, :], corners[:, None], salt)
    rows = coarse[:, cell] * (size - part) + coarse[:, cell + 1] * part
    return np.asarray((rows[cell] * (size - part)[:, None] + rows[cell + 1] * part[:, None]) // size**2)


def _spots(sheet_px: int, one_in: int, salt: int) -> Mask:
    """Scattered points, about one in `one_in` cells of 8 by 8 pixels."""
    y, x = np.indices((sheet_px // 8, sheet_px // 8))
    chosen = pixel_hash(x, y, salt) % one_in == 0
    spots = np.zeros((sheet_px, sheet_px), np.bool_)
    spots[(y * 8 + pixel_hash(x, y, salt + 1) % 6)[chosen], (x * 8 + pixel_hash(x, y, salt + 2) % 6)[chosen]] = True
    return spots


def _sprinkle(sheet: Pixels, spots: Mask, colour: int, *offsets: tuple[int, int]) -> None:
    for across, down in offsets:
        sheet[shifted(spots, across, down)] = colour


@cache
def _meadow(sheet_px: int) -> Pixels:
    sheet = (GRASS + (_smooth_noise(sheet_px, 36, 1) * 4 + _smooth_noise(sheet_px, 5, 2) > 660)).astype(np.uint8)
    _sprinkle(sheet, _spots(sheet_px, 9, 3), GRASS - 1, (0, 0), (1, 1), (3, 1), (3, 0), (4, -1))
    _sprinkle(sheet, _spots(sheet_px, 11, 6), GRASS + 2, (0, 0), (0, 1), (2, 1))
    blooms = _spots(sheet_px, 5, 9) & (_smooth_noise(sheet_px, 28, 12) > 185)
    _sprinkle(sheet, blooms, PETAL, (0, 0), (1, 0), (0, 1), (1, 1), (4, 3))
    _sprinkle(sheet, blooms, GRASS - 1, (0, 2), (4, 4))
    return sheet


@cache
def _gravel(sheet_px: int) -> Pixels:
    sheet = (PATH + (_smooth_noise(sheet_px, 6, 13) > 150)).astype(np.uint8)
    pebbles = _spots(sheet_px, 3, 14)
    _sprinkle(sheet, pebbles, PATH + 2, (0, 0), (1, 0))
    _sprinkle(sheet, pebbles, PATH - 1, (0, 1), (1, 1))
    return sheet


@cache
def _ripples(sheet_px: int, orientation: str) -> Pixels:
    sheet = (WATER - (_smooth_noise(sheet_px, 9, 17) > 165)).astype(np.uint8)
    _sprinkle(sheet, _spots(sheet_px, 3, 18), WATER + 1, (0, 0), (1, 0), (2, 0), (3, 1), (4, 1), (5, 1))
    _sprinkle(sheet, _spots(sheet_px, 9, 21), WATER + 2, (0, 0), (1, 0), (2, 0))
    return np.ascontiguousarray(sheet.T) if orientation == "vertical" else sheet


@cache
def _roughness(sheet_px: int) -> Pixels:
    return (_smooth_noise(sheet_px, 5, 24) // 6).astype(np.uint8)
