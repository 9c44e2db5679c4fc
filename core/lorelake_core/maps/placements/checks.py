"""Finds placements that an engine would show wrongly. A class gets at most one dispute of each kind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from lorelake_core.dispute import Dispute, Verdict
from lorelake_core.maps.placements.geometry import near_pairs
from lorelake_core.maps.placements.model import BOX, Placement
from lorelake_core.maps.scenes.model import SceneClass
from lorelake_core.maps.scenes.runs import Floats, Ints

MAX_OVERLAP_M = 0.5
MAX_OUTSIDE_M = 0.01
# These are not checked against their own class: edges meet at their ends, and a scatter sets its own spacing.
_MEET_BY_DESIGN = ("polygon_decompose", "skeleton_polyline", "enclose_around", "scatter_in_mask")


def placement_disputes(
    placements: Sequence[Placement], classes: Iterable[SceneClass], world_size: tuple[float, float]
) -> list[Dispute]:
    partners = overlap_partners(placements)
    east, south = (side / 2 + MAX_OUTSIDE_M for side in world_size)
    by_class = defaultdict(list)
    for placement in placements:
        by_class[placement.class_name].append(placement)
    disputes = list(_unplaced(classes, by_class))
    for own in by_class.values():
        if faulty := [p for p in own if p.placement_id in partners]:
            fault = f"overlap another by over {MAX_OVERLAP_M} m"
            advice = "Lower footprint_scale or canonical_size_meters, paint them apart, or enlarge the world"
            other = f", into {partners[faulty[0].placement_id]}"
            disputes.append(_dispute("placement_overlap", faulty, len(own), fault, advice, other))
        if faulty := [p for p in own if abs(p.x_m) > east or abs(p.z_m) > south]:
            fault = f"lie outside the {world_size[0]:g} by {world_size[1]:g} m world"
            advice = "Paint them, or what they enclose, farther from the map's edge, or lower enclose_padding_m"
            disputes.append(_dispute("placement_outside_world", faulty, len(own), fault, advice))
        if faulty := [p for p in own if p.is_on_own_pixels is False]:
            fault = "stand off the class's own pixels"
            advice = "Such a patch is bent or hollow: paint it as separate objects, or place it by polygon_decompose"
            disputes.append(_dispute("placement_off_pixels", faulty, len(own), fault, advice))
    return disputes


def catalog_dispute(
    kind: str,
    class_name: str | None,
    readings: tuple[str, str | None],
    message: str,
    verdict: Verdict = "undecided",
    instance_id: str | None = None,
) -> Dispute:
    return Dispute(
        kind=kind,
        checked_against="catalog",
        class_name=class_name,
        instance_id=instance_id,
        reading=readings[0],
        second_reading=readings[1] or "",
        message=message,
        verdict=verdict,
    )


def _dispute(kind: str, faulty: list[Placement], total: int, fault: str, advice: str, detail: str = "") -> Dispute:
    first, share = faulty[0], f"{len(faulty)} of {total}"
    place = f"{first.placement_id} at x {first.x_m:.1f} m, z {first.z_m:.1f} m{detail}"
    message = f"{first.class_name}: {share} placements {fault}, first {place}. {advice}."
    return catalog_dispute(kind, first.class_name, (share, "0"), message, instance_id=first.instance_id)


def _unplaced(classes: Iterable[SceneClass], placed: Iterable[str]) -> Iterator[Dispute]:
    for row in classes:
        if row.instance_count and row.class_name not in placed:
            finding = f"{row.class_name}: {row.instance_count} found in the map, but its strategy places none."
            advice = "Lower its min_area_px, or check that the class or anchor that it relies on is painted."
            readings = "0", str(row.instance_count)
            yield catalog_dispute("class_unplaced", row.class_name, readings, f"{finding} {advice}")


def overlap_partners(placements: Sequence[Placement]) -> dict[str, str]:
    """Map the id of each solid placement that overlaps others to the id of the first of them."""
    solid = [p for p in placements if p.collision != "none" and min(p.scale_m[0], p.scale_m[2]) > 0]
    if len(solid) < 2:
        return {}
    shapes = np.array(
        [(p.x_m, p.z_m, p.scale_m[0] / 2, p.scale_m[2] / 2, p.yaw_rad, p.primitive != BOX) for p in solid]
    )
    # The members of a group, such as the pieces of one patch, are not checked against each other.
    names = [
        f"class {p.class_name}" if p.method in _MEET_BY_DESIGN else p.instance_id or str(index)
        for index, p in enumerate(solid)
    ]
    _, group = np.unique(names, return_inverse=True)
    radii = np.hypot(shapes[:, 2], shapes[:, 3])
    partner: Ints = np.full(len(solid), len(solid))
    # Of two that overlap, the larger is within its own diameter of the other.
    for large, small in near_pairs(shapes[:, :2], np.maximum(2 * radii - MAX_OVERLAP_M, 0)):
        is_candidate = (radii[large] >= radii[small]) & (group[large] != group[small])
        large, small = large[is_candidate], small[is_candidate]
        overlaps = _depths_m(shapes[large], shapes[small]).round(2) > MAX_OVERLAP_M
        np.minimum.at(partner, large[overlaps], small[overlaps])
        np.minimum.at(partner, small[overlaps], large[overlaps])
    pairs = zip(solid, partner.tolist(), strict=True)
    return {p.placement_id: solid[other].placement_id for p, other in pairs if other < len(solid)}


def _depths_m(first: Floats, second: Floats) -> Floats:
    """Return how far each pair of shapes must move to come apart, along their axes or the line between them."""
    dx, dz = (second[:, :2] - first[:, :2]).T
    axes = np.array([first[:, 4], first[:, 4] + np.pi / 2, second[:, 4], second[:, 4] + np.pi / 2, np.arctan2(-dz, dx)])
    gaps = np.abs(dx * np.cos(axes) - dz * np.sin(axes))
    return np.asarray((_reach_m(first, axes) + _reach_m(second, axes) - gaps).min(axis=0))


def _reach_m(shapes: Floats, axes: Floats) -> Floats:
    _, _, half_width, half_depth, yaw, is_round = shapes.T
    along, across = np.abs(half_width * np.cos(axes - yaw)), np.abs(half_depth * np.sin(axes - yaw))
    return np.asarray(np.where(is_round, np.hypot(along, across), along + across))
