"""Placements and the road graph of a map. Field names are the columns of the placement tables.

World x runs east, z south and y up. A yaw turns anticlockwise seen from above, as in Godot.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from lorelake_core.maps.scenes.heightmap import Heightmap

Point = tuple[float, float]  # x and z in metres

BOX, CYLINDER, SPHERE = PRIMITIVES = ("prim_unit_box", "prim_unit_cylinder", "prim_unit_sphere")
# Where each side of an unturned model points, anticlockwise from east.
FRONT_ANGLES = {"+X": 0.0, "-Z": math.pi / 2, "-X": math.pi, "+Z": -math.pi / 2}
_SQUARE = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_CIRCLE = tuple((math.cos(step * math.pi / 8), math.sin(step * math.pi / 8)) for step in range(16))


class Placement(NamedTuple):
    placement_id: str
    class_name: str
    variant: str | None
    instance_id: str | None
    x_m: float
    y_m: float  # of its base
    z_m: float
    yaw_rad: float
    scale_m: tuple[float, float, float]  # along the model's own x, y and z
    is_canonical_scale: bool
    primitive: str
    front_axis: str
    method: str
    strategy_origin: str
    is_on_own_pixels: bool | None  # None unless the placement was made from patches of its class
    collision: str
    mesh: str | None
    albedo: str | None
    asset_source: str
    mesh_prompt: str | None
    mesh_reference_prompt: str | None
    has_flat_pad: bool

    @property
    def heading(self) -> Point:
        """The unit vector in which the placement's front points."""
        angle = self.yaw_rad + FRONT_ANGLES[self.front_axis]
        return math.cos(angle), -math.sin(angle)

    @property
    def footprint(self) -> list[Point]:
        """The corners of its box on the ground, in order."""
        return self._on_ground(_SQUARE)

    @property
    def outline(self) -> list[Point]:
        """The edge of its primitive on the ground."""
        return self._on_ground(_SQUARE if self.primitive == BOX else _CIRCLE)

    def _on_ground(self, shape: Sequence[Point]) -> list[Point]:
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        scaled = ((x * self.scale_m[0] / 2, z * self.scale_m[2] / 2) for x, z in shape)
        return [(self.x_m + x * cos + z * sin, self.z_m - x * sin + z * cos) for x, z in scaled]


class RoadNode(NamedTuple):
    node_id: int
    x_m: float
    y_m: float
    z_m: float
    degree: int


class RoadLink(NamedTuple):
    link_id: int
    from_node: int
    to_node: int
    length_m: float
    width_m: float
    points_m: tuple[Point, ...]


class ScenePlan(NamedTuple):
    placements: tuple[Placement, ...]
    road_nodes: tuple[RoadNode, ...]
    road_links: tuple[RoadLink, ...]
    water_level_m: float | None  # None if the map has no water
    ground: Heightmap | None = None  # what the placements stand on; None if it is flat
    is_ground_shaped: bool = False
