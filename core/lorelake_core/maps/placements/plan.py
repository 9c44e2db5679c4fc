"""Plans a map: its placements, its road graph and its water level."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lorelake_core.maps.placements.edges import fence_around
from lorelake_core.maps.placements.geometry import Frame, ground_points, nearest, rounded
from lorelake_core.maps.placements.map_features import MapFeatures
from lorelake_core.maps.placements.methods import ClassToPlace, Spots, find_spots, refuse_too_many, spots_along
from lorelake_core.maps.placements.model import Placement, ScenePlan
from lorelake_core.maps.placements.patches import Patches
from lorelake_core.maps.placements.seeded_random import random_at
from lorelake_core.maps.placements.shaping import shaped_ground
from lorelake_core.maps.placements.strategy import MIN_AREA_BY_METHOD, Strategy
from lorelake_core.maps.placements.strategy_file import Strategies, name_key
from lorelake_core.maps.placements.terrain import bare_terrain
from lorelake_core.maps.scenes.catalog import OBJECT, Catalog, CatalogClass
from lorelake_core.maps.scenes.class_map import ClassMap
from lorelake_core.maps.scenes.heightmap import Heightmap
from lorelake_core.maps.scenes.instances import object_patches
from lorelake_core.maps.scenes.model import MeasuredMap, Scene
from lorelake_core.maps.scenes.runs import Floats, Ints
from lorelake_core.maps.scenes.world import DEFAULT_SEED


def plan_scene(
    measured: MeasuredMap,
    catalog: Catalog,
    strategies: Strategies,
    ground: Heightmap | None = None,
    seed: int = DEFAULT_SEED,
) -> ScenePlan:
    """Plan a map. Placements come in catalog order, followed by the enclosures round them."""
    features = MapFeatures(measured.pixels, catalog, Frame(measured.scene, ground), seed)
    subjects = _classes_to_place(measured.pixels, catalog, strategies, features)
    placer = _Placer(measured.scene)
    groups = [(subject, [*placer.place(subject, find_spots(subject))]) for subject in subjects]
    placed = [placement for _, placements in groups for placement in placements]
    for subject in subjects:
        if subject.strategy.enclose_around:
            groups.append((subject, [*placer.place(subject, _enclosures(subject, placed, catalog), is_enclosure=True)]))
    (nodes, links), water_level_m, frame = features.road_graph, features.water_level_m, features.frame
    if strategies.shapes_ground:
        on_ground = (p for subject, own in groups if subject.strategy.y_anchor == "heightmap_sample" for p in own)
        padded = [placement for placement in on_ground if placement.has_flat_pad]
        frame = Frame(measured.scene, shaped_ground(frame, bare_terrain(measured), water_level_m, padded))
        heights = rounded(frame.heights_m(ground_points(nodes))).tolist()
        nodes = tuple(node._replace(y_m=y_m) for node, y_m in zip(nodes, heights, strict=True))
    placements = tuple(one for subject, own in groups for one in _settled(own, subject, frame))
    return ScenePlan(placements, nodes, links, water_level_m, frame.ground, strategies.shapes_ground)


def _classes_to_place(
    pixels: ClassMap, catalog: Catalog, strategies: Strategies, features: MapFeatures
) -> list[ClassToPlace]:
    chosen = {label: strategies.of(entry) for label, entry in enumerate(catalog.classes) if entry.intent_type == OBJECT}
    classes = list(catalog.classes)
    for label, (strategy, _) in chosen.items():
        classes[label] = replace(classes[label], min_area_px=_min_area_px(classes[label], strategy))
    patches = Patches(*object_patches(pixels, replace(catalog, classes=tuple(classes))), features.frame)
    return [
        ClassToPlace(catalog.classes[label], strategy, origin, patches.where(patches.measures.label == label), features)
        for label, (strategy, origin) in chosen.items()
    ]


def _min_area_px(entry: CatalogClass, strategy: Strategy) -> int:
    """Return the greater of the catalog's and the strategy's minimum areas, or else the method's default."""
    stated = [entry.min_area_px] if entry.has_own_min_area else []
    # skeleton_polyline applies the strategy's minimum itself, after joining strokes across corners.
    if strategy.min_area_px is not None and strategy.extraction_method != "skeleton_polyline":
        stated.append(int(np.ceil(strategy.min_area_px)))
    return max(stated, default=MIN_AREA_BY_METHOD[strategy.extraction_method])


def _enclosures(subject: ClassToPlace, placed: Sequence[Placement], catalog: Catalog) -> Spots:
    strategy = subject.strategy
    families = {entry.name: entry.family for entry in catalog.classes}
    wanted = set(map(name_key, strategy.enclose_around))

    def is_enclosed(target: Placement) -> bool:
        names = target.class_name, target.variant, families[target.class_name]
        return any(name and name_key(name) in wanted for name in names)

    footprints = [np.array(target.footprint) for target in placed if is_enclosed(target)]
    padding_m, panel_m = strategy.enclose_padding_m, strategy.size_m[0]
    length_m = sum(2 * np.ptp(corners, axis=0).sum() + 8 * padding_m for corners in footprints)
    refuse_too_many(length_m / panel_m, subject, "Widen its canonical_size_meters, or lower its enclose_padding_m")
    return spots_along([fence_around(corners, padding_m, panel_m) for corners in footprints], subject, min_edge_m=0)


class _Placer:
    """Turns spots into placements by adding heights, sizes, appearance and ids."""

    def __init__(self, scene: Scene) -> None:
        self._counts: Counter[str] = Counter()
        self._instance_ids = {
            (i.class_name, (i.x0, i.y0, i.x1, i.y1, i.area_px)): i.instance_id for i in scene.instances
        }

    def place(self, subject: ClassToPlace, spots: Spots, is_enclosure: bool = False) -> Iterator[Placement]:
        entry, strategy, features, count = subject.entry, subject.strategy, subject.features, len(spots.points)
        if not count:
            return
        buckets, bucket_of_spot = _choose_buckets(strategy, spots)
        scales = np.array([bucket.size_m for bucket in buckets], dtype=np.float64)[bucket_of_spot]
        if spots.sides is not None:
            scales[:, ::2] = spots.sides
            if strategy.max_height_ratio:
                scales[:, 1] = np.minimum(scales[:, 1], strategy.max_height_ratio * np.sqrt(spots.sides.prod(axis=1)))
        is_unmeasured = spots.sides is None
        is_varied = is_unmeasured and (strategy.scale_min, strategy.scale_max) != (1, 1)
        if is_varied:
            draw = random_at(*features.frame.pixels_under(spots.points), features.seed, entry.name, "scale")
            scales *= (strategy.scale_min + draw * (strategy.scale_max - strategy.scale_min))[:, None]
        is_canonical = is_unmeasured and not is_varied and bool(strategy.use_canonical_scale or buckets[0].variant)
        front_axis = (strategy.canonical_front_axis or "+X") if is_enclosure else strategy.front_axis
        method = "enclose_around" if is_enclosure else strategy.extraction_method
        yaws = np.pi - (np.pi - spots.yaws + 1e-6) % (2 * np.pi) + 1e-6  # into (-pi, pi]

        for bucket, instance_id, (x_m, z_m), y_m, yaw_rad, scale_m, is_on_own_pixels in zip(
            (buckets[index] for index in bucket_of_spot.tolist()),
            self._instances(subject, spots),
            rounded(spots.points).tolist(),
            rounded(_heights_m(spots.points, subject, features.frame)).tolist(),
            rounded(yaws, 4).tolist(),
            rounded(scales).tolist(),
            [None] * count if spots.is_on_own_pixels is None else spots.is_on_own_pixels.tolist(),
            strict=True,
        ):
            prefix = bucket.variant or entry.name
            self._counts[prefix] += 1
            needs_model = (bucket.mesh_prompt or bucket.mesh_reference_prompt) and not bucket.mesh
            yield Placement(
                placement_id=f"{prefix}_{self._counts[prefix]:03}",
                class_name=entry.name,
                variant=bucket.variant,
                instance_id=instance_id,
                x_m=x_m,
                y_m=y_m,
                z_m=z_m,
                yaw_rad=yaw_rad,
                scale_m=tuple(scale_m),
                is_canonical_scale=is_canonical,
                primitive=bucket.primitive,
                front_axis=front_axis,
                method=method,
                strategy_origin=subject.origin,
                is_on_own_pixels=is_on_own_pixels,
                collision=bucket.collision,
                mesh=bucket.mesh,
                albedo=bucket.albedo or entry.hex,
                asset_source=bucket.asset_source or ("tripo" if needs_model else "kit"),
                mesh_prompt=bucket.mesh_prompt,
                mesh_reference_prompt=bucket.mesh_reference_prompt,
                has_flat_pad=strategy.flatten_pad,
            )

    def _instances(self, subject: ClassToPlace, spots: Spots) -> list[str | None]:
        if spots.patches is None:
            return [None] * len(spots.points)
        wholes = (spots.patches if spots.cut_from is None else subject.patches).measures
        shapes = np.column_stack([wholes.box, wholes.area]).tolist()
        ids = [self._instance_ids.get((subject.entry.name, tuple(shape))) for shape in shapes]
        return ids if spots.cut_from is None else [ids[index] for index in spots.cut_from.tolist()]


def _choose_buckets(strategy: Strategy, spots: Spots) -> tuple[Sequence[Strategy], Ints]:
    """Return the variant buckets, and each spot's index into them: the first large enough, else the last."""
    buckets = strategy.variant_buckets
    if not buckets or spots.patches is None or strategy.extraction_method == "cluster_extract":
        return [strategy], np.zeros(len(spots.points), dtype=np.int64)
    limits = np.array([*(bucket.max_area_px for bucket in buckets[:-1]), np.inf])
    return buckets, (spots.patches.measures.area[:, None] <= limits).argmax(axis=1)


def _settled(placements: list[Placement], subject: ClassToPlace, frame: Frame) -> list[Placement]:
    """The placements with new heights, if they span banks or the ground has been shaped since they were made."""
    if placements and subject.strategy.y_anchor == "banks":
        heights = _spanning_heights_m(placements, frame, subject.features.water_level_m)
    elif placements and frame is not subject.features.frame:
        heights = _heights_m(ground_points(placements), subject, frame)
    else:
        return placements
    return [one._replace(y_m=y_m) for one, y_m in zip(placements, rounded(heights).tolist(), strict=True)]


def _heights_m(points: Floats, subject: ClassToPlace, frame: Frame) -> Floats:
    """Return the height of each base by the strategy's `y_anchor`, or the ground's if the map lacks that anchor."""
    strategy, features = subject.strategy, subject.features
    if strategy.y_anchor == "constant":
        return np.full(len(points), float(strategy.y_value_meters))
    if strategy.y_anchor == "water_level" and features.water_level_m is not None:
        return np.full(len(points), features.water_level_m)
    if strategy.y_anchor == "anchor_floor" and len(anchors := features.anchors(strategy.anchor_source)):
        points = anchors[nearest(points, anchors)]
    return frame.heights_m(points)


def _spanning_heights_m(placements: Sequence[Placement], frame: Frame, water_level_m: float | None) -> Floats:
    """Each lies half sunk in the highest ground at its corners, so that it can be stepped on, and above water."""
    corners = np.array([placement.footprint for placement in placements])
    highest = frame.heights_m(corners.reshape(-1, 2)).reshape(-1, 4).max(axis=1)
    bases = highest - np.array([placement.scale_m[1] for placement in placements]) / 2
    return np.asarray(bases if water_level_m is None else np.maximum(bases, water_level_m))
