"""The rotation rules."""

import numpy as np

from lorelake_core.maps.placements.geometry import angle_of, axis_angle
from lorelake_core.maps.placements.map_features import Site
from lorelake_core.maps.placements.model import FRONT_ANGLES
from lorelake_core.maps.placements.neighbours import nearest
from lorelake_core.maps.placements.seeded_random import chance_at
from lorelake_core.maps.placements.strategy import Strategy
from lorelake_core.maps.scenes.runs import Floats

ALONG_RULES = ("along_tangent", "edge_aligned")


def ruled_yaws(points: Floats, strategy: Strategy, class_name: str, site: Site) -> Floats:
    """Return the yaw that the rotation rule gives each point; NaN if there is no rule or nothing to aim at."""
    rule, front = strategy.rotation_rule, FRONT_ANGLES[strategy.front_axis]
    if rule == "random_seeded":
        return chance_at(*site.frame.pixels_under(points), site.seed, class_name, "yaw") * 2 * np.pi
    if rule == "face_anchor" and len(anchors := site.anchors(strategy.anchor_source)):
        towards = anchors[nearest(points, anchors)] - points
        return np.where(np.hypot(*towards.T) > 1e-6, angle_of(towards) - front, np.nan)
    if rule == "face_nearest_road" and site.roadside:
        return site.roadside.bearings(points) - front
    if rule == "perpendicular_to_water" and site.shore:
        return site.shore.normals(points) - front
    if rule in ALONG_RULES and site.roadside:
        return axis_angle(site.roadside.normals(points) + np.pi / 2)
    return np.full(len(points), np.nan)


def nearest_turn(yaws: Floats, wanted: Floats, step: float) -> Floats:
    """Turn each yaw by whole multiples of `step`, to come as near as it can to the wanted one."""
    return np.asarray(yaws + np.nan_to_num(np.round((wanted - yaws) / step)) * step)
