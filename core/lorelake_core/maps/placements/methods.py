"""The eight extraction methods, which find where a class's placements stand, and the rules that turn them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lorelake_core.errors import InputError
from lorelake_core.maps.placements.edges import outlines
from lorelake_core.maps.placements.geometry import angle_of, axis_angle, near_pairs, nearest
from lorelake_core.maps.placements.map_features import MapFeatures
from lorelake_core.maps.placements.model import FRONT_ANGLES
from lorelake_core.maps.placements.patches import Bools, Patches, Region
from lorelake_core.maps.placements.seeded_random import random_at, scatter
from lorelake_core.maps.placements.skeleton import centre_lines, simplified
from lorelake_core.maps.placements.strategy import Strategy
from lorelake_core.maps.scenes.catalog import CatalogClass
from lorelake_core.maps.scenes.components import join
from lorelake_core.maps.scenes.json_files import quote
from lorelake_core.maps.scenes.runs import Floats, Ints

MIN_FITTED_SIDES_M = (0.3, 0.15)
MIN_EDGE_M = 0.3
MIN_CLEAR_ELONGATION = 1.15  # below this, a few pixels swing the long axis, so the sides are followed
MAX_HALVINGS, MIN_PIECE_PX = 12, 20
MIN_SLACK_SHARE = 0.02  # of the whole patch; a piece whose box has less empty ground than this is not cut again
MAX_MADE_PLACEMENTS = 200_000  # per class, where a setting rather than the map decides the number

ALONG_RULES = ("along_tangent", "edge_aligned")


class ClassToPlace(NamedTuple):
    """One catalog class with its strategy, its patches and the map that it is placed in."""

    entry: CatalogClass
    strategy: Strategy
    origin: str
    patches: Patches  # only the patches that reach the minimum area
    features: MapFeatures


class Spots(NamedTuple):
    """Where a class's placements stand, as parallel arrays with one item for each placement."""

    points: Floats
    yaws: Floats
    sides: Floats | None = None  # width and depth, where the map decides them
    patches: Patches | None = None  # the patch behind each spot, where the method uses patches
    is_on_own_pixels: Bools | None = None
    cut_from: Ints | None = None  # where `patches` holds pieces, the index of each one's patch among the class's


def find_spots(subject: ClassToPlace) -> Spots:
    return _METHODS[subject.strategy.extraction_method](subject)


def spots_along(lines: Sequence[Floats], subject: ClassToPlace, min_edge_m: float = MIN_EDGE_M) -> Spots:
    """Put a spot on each edge of the lines, with +X along it. A facing rule picks which way round."""
    edges = np.concatenate([np.hstack([line[:-1], line[1:]]) for line in lines] or [np.empty((0, 4))])
    edges = edges[np.hypot(*(edges[:, 2:] - edges[:, :2]).T) >= min_edge_m]
    points, steps = (edges[:, :2] + edges[:, 2:]) / 2, edges[:, 2:] - edges[:, :2]
    yaws = axis_angle(angle_of(steps))
    if subject.strategy.rotation_rule not in ALONG_RULES:
        yaws = nearest_turn(yaws, _ruled_yaws(points, subject), np.pi)
    return Spots(points, yaws, np.column_stack([np.hypot(*steps.T), np.full(len(steps), subject.strategy.size_m[2])]))


def refuse_too_many(count: float, subject: ClassToPlace, remedy: str) -> None:
    if count > MAX_MADE_PLACEMENTS:
        raise InputError(
            f"The strategy of class {quote(subject.entry.name)} asks for {count:,.0f} placements, "
            f"and the limit is {MAX_MADE_PLACEMENTS:,}. {remedy}."
        )


def _require_adjacent(subject: ClassToPlace) -> Spots:
    return _on_patches(subject.patches.touching(subject.features.region(subject.strategy.must_touch_class)), subject)


def _instance_per_component(subject: ClassToPlace) -> Spots:
    patches, cut_from = _without_sprawl(subject)
    return _on_patches(patches, subject)._replace(cut_from=cut_from)


def _cluster_extract(subject: ClassToPlace) -> Spots:
    patches = subject.patches
    centres, areas = patches.centres_m, patches.measures.area
    first: Ints = np.arange(len(patches))  # the first patch of each patch's cluster
    for left, right in near_pairs(centres, np.full(len(patches), subject.strategy.cluster_within_meters + 1e-9)):
        first = join(len(patches), first[left], first[right])[first]
    _, cluster, members = np.unique(first, return_inverse=True, return_counts=True)
    if len(members) == len(patches):
        return _on_patches(patches, subject)
    sums = np.column_stack([np.bincount(cluster, weights=column * areas) for column in centres.T])
    points = sums / np.bincount(cluster, weights=areas)[:, None]
    own_axes = _own_axes(patches, subject)[np.unique(first)]
    yaws = np.where((members == 1) & ~np.isnan(own_axes), own_axes, _ruled_yaws(points, subject))
    # A cluster's centre is expected to fall between its patches, so it is not reported as off them.
    return Spots(points, np.nan_to_num(yaws), is_on_own_pixels=_is_on_patches(patches, points) | (members > 1))


def _scatter_in_mask(subject: ClassToPlace) -> Spots:
    entry, strategy, features = subject.entry, subject.strategy, subject.features
    region = features.region(strategy.mask_source_class)
    if region is None or (strategy.own_mask_fallback and not region):
        region = features.region(entry.name)
    if not region or not strategy.scatter_density_per_m2:
        return _spots_at(np.empty((0, 2)), subject)
    area_m2 = region.area_px * float(features.frame.pixel_m.prod())
    wanted = min(area_m2 * strategy.scatter_density_per_m2, region.area_px)
    if entry.expected_count is not None:
        wanted = min(wanted, entry.expected_count * strategy.scatter_max_factor)
    refuse_too_many(wanted, subject, "Lower its scatter_density_per_m2, or give it an expected_count")
    count = max(1, round(wanted))
    points = scatter(region, features.frame, count, strategy.min_distance_between_meters, features.seed, entry.name)
    return _spots_at(points, subject)


def _polygon_decompose(subject: ClassToPlace) -> Spots:
    return spots_along(outlines(subject.patches, subject.strategy.simplify_tolerance_meters), subject)


def _skeleton_polyline(subject: ClassToPlace) -> Spots:
    strategy, frame = subject.strategy, subject.features.frame
    # A thin slanting line holds together only by its corners.
    strokes = Patches.of(subject.patches.runs, frame, across_corners=True)
    region = Region(strokes.where(strokes.measures.area >= (strategy.min_area_px or 0)).runs)
    traced = centre_lines(region, np.ones(2), strategy.min_skeleton_len_px, min_alone=strategy.min_skeleton_len_px - 1)
    lines = [frame.to_m(simplified(line.points, strategy.simplify_tolerance_px)) for line in traced]
    return spots_along(lines, subject, min_edge_m=1e-3)


_METHODS: dict[str, Callable[[ClassToPlace], Spots]] = {
    "single_instance": lambda subject: _on_patches(subject.patches.largest(), subject),
    "instance_per_component": _instance_per_component,
    "cluster_extract": _cluster_extract,
    "require_adjacent": _require_adjacent,
    "snap_to_anchor": lambda subject: _spots_at(subject.features.anchors(subject.strategy.anchor_source), subject),
    "scatter_in_mask": _scatter_in_mask,
    "polygon_decompose": _polygon_decompose,
    "skeleton_polyline": _skeleton_polyline,
}


def _spots_at(points: Floats, subject: ClassToPlace) -> Spots:
    return Spots(points, np.nan_to_num(_ruled_yaws(points, subject)))


def _on_patches(patches: Patches, subject: ClassToPlace) -> Spots:
    strategy, points, sides = subject.strategy, patches.centres_m, None
    yaws, own_axes = _ruled_yaws(points, subject), _own_axes(patches, subject)
    if strategy.rotation_rule not in ALONG_RULES:
        # A patch's shape sets the line of its walls, and the rule picks which of them is the front.
        own_axes = nearest_turn(own_axes, yaws, np.pi if strategy.use_canonical_scale else np.pi / 2)
    yaws = np.nan_to_num(np.where(np.isnan(own_axes), yaws, own_axes))
    if strategy.is_fitted and not strategy.use_canonical_scale:
        points, sides = patches.boxes_m(yaws)
        sides = np.maximum(sides, MIN_FITTED_SIDES_M) * strategy.footprint_scale
    return Spots(points, yaws, sides, patches, _is_on_patches(patches, points))


def _without_sprawl(subject: ClassToPlace) -> tuple[Patches, Ints]:
    """Cut each patch whose box would be too empty, and cover another, into pieces that fill theirs.

    Returns the pieces and the uncut patches, with the index of the patch that each comes from.
    """
    patches, least_fill = subject.patches, subject.strategy.min_box_fill
    cut_from = np.arange(len(patches))
    if not least_fill or not subject.strategy.is_fitted:
        return patches, cut_from
    is_sprawling = None
    for _ in range(MAX_HALVINGS):
        yaws = np.nan_to_num(_own_axes(patches, subject))
        centres, sides = patches.boxes_m(yaws)
        area_px, box_px = patches.measures.area, sides.prod(axis=1) / patches.frame.pixel_m.prod()
        is_cut = area_px < least_fill * box_px
        if is_sprawling is None:
            points = patches.centres_m
            for index in np.flatnonzero(is_cut):
                offsets = (points - centres[index]) @ (1, -1j) * np.exp(-1j * yaws[index])
                is_covered = (abs(offsets.real) < sides[index, 0] / 2) & (abs(offsets.imag) < sides[index, 1] / 2)
                is_cut[index] = np.delete(is_covered, index).any()
            is_sprawling = is_cut
        # Half of a wedge is a wedge again, so the fill alone would grind it to shards.
        has_slack = box_px - area_px >= MIN_SLACK_SHARE * subject.patches.measures.area[cut_from]
        is_cut = is_cut & is_sprawling[cut_from] & has_slack & (area_px >= 4 * MIN_PIECE_PX)
        if not is_cut.any():
            break
        patches, origins = patches.halved(is_cut)
        is_kept = ~is_cut[origins] | (patches.measures.area >= MIN_PIECE_PX)
        patches, cut_from = patches.where(is_kept), cut_from[origins][is_kept]
    return patches, cut_from


def _own_axes(patches: Patches, subject: ClassToPlace) -> Floats:
    """Return the yaw of each patch's long axis; NaN if it is too round, or the strategy ignores shapes."""
    strategy = subject.strategy
    if not strategy.is_fitted and strategy.rotation_rule not in ALONG_RULES:
        return np.full(len(patches), np.nan)
    elongation, yaws = patches.long_axes()
    if strategy.min_elongation_for_pca < MIN_CLEAR_ELONGATION:
        sides = patches.square_axes()
        sides = np.where(elongation < 1.02, sides, axis_angle(nearest_turn(sides, yaws, np.pi / 2)))
        # A stubby patch's long axis swings with a few pixels, or lies on its diagonal, and then gives the looser box.
        by_sides, by_axis = (patches.boxes_m(np.nan_to_num(each))[1].prod(axis=1) for each in (sides, yaws))
        yaws = np.where((elongation < MIN_CLEAR_ELONGATION) | (~np.isnan(sides) & (by_sides < by_axis)), sides, yaws)
    return np.where(elongation.round(6) >= strategy.min_elongation_for_pca, yaws, np.nan)


def _is_on_patches(patches: Patches, points: Floats) -> Bools:
    x, y = patches.frame.pixels_under(points)
    return Region(patches.runs).count(y, x, x + 1) > 0


def _ruled_yaws(points: Floats, subject: ClassToPlace) -> Floats:
    """Return the yaw that the rotation rule gives each point; NaN if there is no rule or nothing to aim at."""
    if not len(points):
        return np.empty(0)
    strategy, features = subject.strategy, subject.features
    rule, front = strategy.rotation_rule, FRONT_ANGLES[strategy.front_axis]
    if rule == "random_seeded":
        return random_at(*features.frame.pixels_under(points), features.seed, subject.entry.name, "yaw") * 2 * np.pi
    if rule == "face_anchor" and len(anchors := features.anchors(strategy.anchor_source)):
        towards = anchors[nearest(points, anchors)] - points
        return np.where(np.hypot(*towards.T) > 1e-6, angle_of(towards) - front, np.nan)
    if rule == "face_nearest_road" and features.roadside:
        return features.roadside.bearings(points) - front
    if rule == "perpendicular_to_water" and features.shore:
        return features.shore.normals(points) - front
    if rule in ALONG_RULES and features.roadside:
        return axis_angle(features.roadside.normals(points) + np.pi / 2)
    return np.full(len(points), np.nan)


def nearest_turn(yaws: Floats, wanted: Floats, step: float) -> Floats:
    """Turn each yaw by whole multiples of `step`, to come as near as it can to the wanted one."""
    return np.asarray(yaws + np.nan_to_num(np.round((wanted - yaws) / step)) * step)
