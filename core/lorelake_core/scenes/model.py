"""What is measured in a map. Field names are the columns of the scene tables; pixel boxes are half-open."""

from dataclasses import dataclass, field
from typing import NamedTuple


class SceneClass(NamedTuple):
    """A catalog class as found in one map. The box is round all its pixels, and None if it has none."""

    class_name: str
    position: int  # from 0: coloured classes in catalog order, then displacement classes
    intent_type: str
    role: str | None
    hex: str | None
    area_px: int
    coverage_pct: float
    expected_coverage_pct: float | None
    instance_count: int | None  # None unless the class places objects
    expected_count: int | None
    x0: int | None
    y0: int | None
    x1: int | None
    y1: int | None


class TerrainBox(NamedTuple):
    """One of the disjoint rectangles that exactly cover a class with a role."""

    class_name: str
    x0: int
    y0: int
    x1: int
    y1: int


class Instance(NamedTuple):
    """One object. World x runs east and z south from the map's centre, and y is the ground's height."""

    instance_id: str
    class_name: str
    x0: int
    y0: int
    x1: int
    y1: int
    area_px: int
    x_px: float
    y_px: float
    x_m: float
    y_m: float
    z_m: float
    rotation_deg: float  # the long axis, clockwise from image-up, in [-90, 90)
    rotation_confidence: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Scene:
    width_px: int
    height_px: int
    width_m: float
    depth_m: float
    coverage_pct: float  # pixels that have a class
    unassigned_pct: float  # transparent pixels
    off_palette_pct: float  # pixels whose class is only the least distant; they count towards coverage too
    classes: tuple[SceneClass, ...] = field(repr=False)
    terrain_boxes: tuple[TerrainBox, ...] = field(repr=False)
    instances: tuple[Instance, ...] = field(repr=False)
