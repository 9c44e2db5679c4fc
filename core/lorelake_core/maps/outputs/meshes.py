"""The triangles of a scene: its terrain, its water, and the unit shapes that stand in for models."""

from typing import NamedTuple

import numpy as np

from lorelake_core.maps.placements.geometry import Frame
from lorelake_core.maps.placements.model import BOX, CYLINDER, FRONT_ANGLES
from lorelake_core.maps.placements.patches import Bools
from lorelake_core.maps.scenes.runs import Floats, Ints, covering_rectangles, run_starts, runs_from_starts

MAX_TERRAIN_POINTS = 513  # along each side
_ROUND_SIDES = 16
_FRONT_SHADE = 0.45
_QUAD = np.array([[0, 1, 2], [0, 2, 3]])


class Mesh(NamedTuple):
    """Triangles run anticlockwise seen from outside."""

    points: Floats
    normals: Floats
    triangles: Ints
    texture_points: Floats | None = None
    shades: Floats | None = None  # a factor on the colour at each point


def terrain_mesh(frame: Frame) -> Mesh:
    rows, columns = np.clip(frame.ground.levels.shape, 2, MAX_TERRAIN_POINTS) if frame.ground else (2, 2)
    y = frame.ground.grid_m(rows, columns) if frame.ground else np.zeros((rows, columns))
    shares = np.dstack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)))
    x, z = ((shares - 0.5) * frame.size_m).transpose(2, 0, 1)
    southward, eastward = np.gradient(y, z[:, 0], x[0])
    normals = _unit(np.dstack([-eastward, np.ones_like(y), -southward]).reshape(-1, 3))
    # A position stands for the middle of its pixel.
    texture_points = (shares + 0.5 / frame.size_px).reshape(-1, 2)
    return Mesh(np.dstack([x, y, z]).reshape(-1, 3), normals, _grid_triangles(rows, columns), texture_points)


def water_mesh(is_water: Bools, frame: Frame) -> Mesh:
    """A sheet at height 0 over the set cells of a picture that covers the world."""
    starts, (height, width) = run_starts(is_water.view(np.uint8)), is_water.shape
    runs = runs_from_starts(starts, is_water.ravel()[starts].astype(np.int64), width, height)
    _, boxes = covering_rectangles(runs.with_labels([1]))
    corners = boxes[:, [0, 1, 0, 3, 2, 3, 2, 1]].reshape(-1, 2) / (width, height) * frame.size_px - 0.5
    x, z = frame.to_m(corners.clip(min=0)).T
    return _quads(np.column_stack([x, np.zeros_like(x), z]), np.tile([0.0, 1, 0], (len(boxes), 1)))


def unit_mesh(primitive: str, front_axis: str) -> Mesh:
    """A shape of 1 m in each direction, with the middle of its base at the origin."""
    if primitive == BOX:
        return _box(FRONT_ANGLES[front_axis])
    if primitive == CYLINDER:
        outline = [(0, 1, 0, 1), (0.5, 1, 0, 1), (0.5, 1, 1, 0), (0.5, 0, 1, 0), (0.5, 0, 0, -1), (0, 0, 0, -1)]
        return _turned(np.array(outline))
    from_top = np.linspace(0, np.pi, _ROUND_SIDES // 2 + 1)
    outward, upward = np.sin(from_top).round(9), np.cos(from_top)
    return _turned(np.column_stack([outward / 2, (upward + 1) / 2, outward, upward]))


def _box(front_angle: float) -> Mesh:
    """Its front is darker, to show which way it faces."""
    normals = np.vstack([np.eye(3), -np.eye(3)])
    right = np.roll(normals, 1, axis=1)
    up = np.cross(normals, right)
    corners = np.stack([normals - right - up, normals + right - up, normals + right + up, normals - right + up], axis=1)
    is_front = normals @ (np.cos(front_angle), 0, -np.sin(front_angle)) > 0.5
    shades = np.where(is_front, _FRONT_SHADE, 1.0).repeat(4)
    return _quads(corners.reshape(-1, 3) / 2 + (0, 0.5, 0), normals)._replace(shades=shades)


def _turned(outline: Floats) -> Mesh:
    """Turn an outline round the upright axis. From the top down, its rows hold a radius, a height and a normal."""
    angles = np.linspace(0, 2 * np.pi, _ROUND_SIDES + 1)
    points, normals = (
        np.dstack([outward * np.cos(angles), upward + 0 * angles, -outward * np.sin(angles)]).reshape(-1, 3)
        for outward, upward in (outline.T[:2, :, None], outline.T[2:, :, None])
    )
    triangles = _grid_triangles(len(outline), len(angles))
    first, second, third = points[triangles.T]
    return Mesh(points, normals, triangles[np.abs(np.cross(second - first, third - first)).sum(axis=1) > 1e-9])


def _quads(corners: Floats, normals: Floats) -> Mesh:
    return Mesh(corners, normals.repeat(4, axis=0), (4 * np.arange(len(normals))[:, None, None] + _QUAD).reshape(-1, 3))


def _grid_triangles(rows: int, columns: int) -> Ints:
    top_left = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1, 1)
    return np.asarray(top_left + np.array([0, columns, columns + 1, 1])[_QUAD]).reshape(-1, 3)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
