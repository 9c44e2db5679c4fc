"""What is measured in a map. Field names are the columns of the scene tables; pixel boxes are half-open."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lorelake_core.maps.scenes.class_map import ClassMap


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
    painted_hex: str | None = None  # the colour as the map has it, which may have drifted from `hex`
    speck_count: int | None = None  # patches too small to be instances; None unless the class places objects
    speck_px: int | None = None
    family: str | None = None
    min_area_px: int | None = None
    min_count: int | None = None
    warning: str | None = None  # set if there are fewer instances than `min_count`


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
    family: str | None = None
    family_member: str | None = None  # the class's name, if it belongs to a family


class OffPaletteColour(NamedTuple):
    """A colour far from every class, with its near shades. `x_px` and `y_px` point into its largest patch."""

    hex: str
    area_px: int
    coverage_pct: float
    x_px: int
    y_px: int
    nearest_class: str


class Damage(NamedTuple):
    """How a map's pixels differ from its catalog's colours."""

    painted_colours: tuple[str, ...]  # by label
    repaired_px: int = 0
    off_palette_px: int = 0
    off_palette_colours: tuple[OffPaletteColour, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Scene:
    width_px: int
    height_px: int
    width_m: float
    depth_m: float
    elevation_low_m: float | None  # the catalog's estimate of the ground's range
    elevation_high_m: float | None
    coverage_pct: float  # pixels that have a class
    unassigned_pct: float  # pixels that are transparent, or outside their class's tolerance
    off_palette_pct: float  # pixels whose class is only the least distant; they count towards coverage too
    repaired_pct: float  # pixels whose class is not that of the nearest catalog colour
    classes: tuple[SceneClass, ...] = field(repr=False)
    terrain_boxes: tuple[TerrainBox, ...] = field(repr=False)
    instances: tuple[Instance, ...] = field(repr=False)
    off_palette_colours: tuple[OffPaletteColour, ...] = field(repr=False)


class MeasuredMap(NamedTuple):
    scene: Scene
    pixels: ClassMap


def percent(pixels: int, total_px: int) -> float:
    return round(100 * pixels / total_px, 3)
