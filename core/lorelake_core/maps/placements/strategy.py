"""One class's strategy: how its pixels become placements. Field names and defaults are those of Yume's files."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from lorelake_core.errors import InputError
from lorelake_core.maps.placements.model import BOX, FRONT_ANGLES, PRIMITIVES
from lorelake_core.maps.scenes.json_files import as_number, quote
from lorelake_core.text.display import clean_line

# Each method, with its smallest patch in pixels where the strategy states none.
MIN_AREA_BY_METHOD = {
    "single_instance": 4,
    "instance_per_component": 20,
    "cluster_extract": 20,
    "require_adjacent": 10,
    "snap_to_anchor": 20,
    "scatter_in_mask": 20,
    "polygon_decompose": 20,
    "skeleton_polyline": 1,
}
ROTATION_RULES = (
    "no_rotation",
    "random_seeded",
    "face_anchor",
    "face_nearest_road",
    "perpendicular_to_water",
    "along_tangent",
    "edge_aligned",
)
Y_ANCHORS = ("heightmap_sample", "constant", "water_level", "anchor_floor", "banks")
ANCHOR_SOURCES = ("focal_anchor", "wall_ring_corners", "road_intersections")
LARGEST_NUMBER = 1e9


@dataclass(frozen=True, slots=True, kw_only=True)
class Strategy:
    extraction_method: str = "single_instance"
    rotation_rule: str = "no_rotation"
    y_anchor: str = "heightmap_sample"
    y_value_meters: float = 0
    anchor_source: str = "focal_anchor"
    min_area_px: float | None = None
    cluster_within_meters: float = 2
    must_touch_class: str = "water_surface"
    mask_source_class: str = "grass"
    own_mask_fallback: bool = False
    scatter_density_per_m2: float = 0.02
    scatter_max_factor: float = 1.5
    min_distance_between_meters: float = 1.5
    simplify_tolerance_meters: float = 0.6
    simplify_tolerance_px: float = 4
    min_skeleton_len_px: float = 6
    enclose_around: tuple[str, ...] = ()
    enclose_padding_m: float = 2

    canonical_size_meters: tuple[float, float, float] | None = None
    use_canonical_scale: bool = False
    pca_oriented: bool = False
    min_elongation_for_pca: float = 1.5
    footprint_scale: float = 1
    min_box_fill: float = 0
    max_height_ratio: float | None = None
    scale_min: float = 1
    scale_max: float = 1

    primitive: str = BOX
    canonical_front_axis: str | None = None
    collision: str = "solid"
    mesh: str | None = None
    albedo: str | None = None
    asset_source: str | None = None
    mesh_prompt: str | None = None
    mesh_reference_prompt: str | None = None
    flatten_pad: bool = False

    # A variant bucket is a copy of its class's strategy with its own name, maximum area and appearance.
    variant_buckets: tuple["Strategy", ...] = ()
    variant: str | None = None
    max_area_px: float = 999_999

    @property
    def is_fitted(self) -> bool:
        return self.pca_oriented and self.extraction_method in ("instance_per_component", "require_adjacent")

    @property
    def size_m(self) -> tuple[float, float, float]:
        return self.canonical_size_meters or (1.0, 3.0 if self.is_fitted else 1.0, 1.0)

    @property
    def front_axis(self) -> str:
        is_linear = self.extraction_method in ("polygon_decompose", "skeleton_polyline")
        return self.canonical_front_axis or ("+X" if self.is_fitted or is_linear else "-Z")


class _BadValueError(Exception):
    """A value cannot be used. The argument says what to give instead."""


def _one_of(choices: Collection[str]) -> Callable[[object], str]:
    def read(value: object) -> str:
        typed = str(value).strip().casefold()
        for choice in choices:
            if choice.casefold() in (typed, typed.replace(" ", "_").replace("-", "_")):
                return choice
        raise _BadValueError(f"one of {', '.join(choices)}")

    return read


def _number(least: float) -> Callable[[object], float]:
    def read(value: object) -> float:
        number = as_number(value)
        if number is None or not least <= number <= LARGEST_NUMBER:
            raise _BadValueError("a number" if least < 0 else f"a number from {least:g} to a billion")
        return number

    return read


def _flag(value: object) -> bool:
    typed = str(value).strip().casefold()
    if typed not in ("true", "false", "1", "0"):
        raise _BadValueError("true or false")
    return typed in ("true", "1")


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise _BadValueError("text in quotes")
    return clean_line(" ".join(value.split()))


def _names(value: object) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, list | tuple) else [value]))


def _size(value: object) -> tuple[float, ...]:
    sides = tuple(as_number(side) or 0 for side in value) if isinstance(value, list | tuple) else ()
    if len(sides) != 3 or not all(0 < side <= LARGEST_NUMBER for side in sides):
        raise _BadValueError("a width, height and depth above 0, such as [3, 4, 3]")
    return sides


Readers = Mapping[str, Callable[[object], Any]]

_amount, _factor = _number(0), _number(0.001)
_APPEARANCE: Readers = {
    "canonical_size_meters": _size,
    "primitive": _one_of(PRIMITIVES),
    "asset_source": lambda value: _text(value).casefold(),
    "collision": _one_of(("solid", "none")),
    **dict.fromkeys(("mesh", "albedo", "mesh_prompt", "mesh_reference_prompt"), _text),
}
_BUCKET: Readers = {**_APPEARANCE, "def": _text, "max_area_px": _amount}
_STRATEGY: Readers = {
    **_APPEARANCE,
    "extraction_method": _one_of(MIN_AREA_BY_METHOD),
    "rotation_rule": _one_of(ROTATION_RULES),
    "y_anchor": _one_of(Y_ANCHORS),
    "anchor_source": _one_of(ANCHOR_SOURCES),
    "canonical_front_axis": _one_of(FRONT_ANGLES),
    "y_value_meters": _number(-LARGEST_NUMBER),
    "enclose_around": _names,
    **dict.fromkeys(("must_touch_class", "mask_source_class"), _text),
    **dict.fromkeys(("own_mask_fallback", "use_canonical_scale", "pca_oriented", "_flatten_pad"), _flag),
    **dict.fromkeys(("footprint_scale", "max_height_ratio", "scale_min", "scale_max"), _factor),
    **dict.fromkeys(("min_area_px", "min_skeleton_len_px", "min_elongation_for_pca", "enclose_padding_m"), _amount),
    **dict.fromkeys(("scatter_density_per_m2", "scatter_max_factor", "min_distance_between_meters"), _amount),
    **dict.fromkeys(("cluster_within_meters", "simplify_tolerance_meters", "simplify_tolerance_px"), _amount),
    "min_box_fill": _amount,
}
STRATEGY_KEYS = (*_STRATEGY, "variant_buckets")
_FIELD_NAMES = {"def": "variant", "_flatten_pad": "flatten_pad"}


def parse_strategy(entry: object, where: str, base: Strategy | None = None) -> Strategy:
    """Checks a strategy's JSON; what it leaves out comes from `base`. Keys that lorelake does not use are ignored."""
    if not isinstance(entry, Mapping):
        raise InputError(f'{where} is {quote(entry)}. Give an object, such as {{"extraction_method": "..."}}.')
    fields, buckets = _read_fields(entry, _STRATEGY, where), entry.get("variant_buckets")
    if buckets or "canonical_size_meters" in fields:  # a height that is stated is not capped by the base's ratio
        fields.setdefault("max_height_ratio", None)
    strategy = replace(base or Strategy(), **fields)
    if buckets is None:
        return strategy
    if not isinstance(buckets, list | tuple) or not all(isinstance(b, Mapping) and b.get("def") for b in buckets):
        raise InputError(f'{where} has variant_buckets {quote(buckets)}. Give a list of objects, each with a "def".')
    plain = replace(strategy, variant_buckets=())
    looks = (_read_fields(bucket, _BUCKET, f"{where}, bucket {quote(bucket['def'])},") for bucket in buckets)
    return replace(strategy, variant_buckets=tuple(replace(plain, **look) for look in looks))


def _read_fields(entry: Mapping[str, Any], readers: Readers, where: str) -> dict[str, Any]:
    fields = {}
    for key, value in entry.items():
        if key in readers and value not in (None, ""):
            try:
                fields[_FIELD_NAMES.get(key, key)] = readers[key](value)
            except _BadValueError as wanted:
                raise InputError(f"{where} has {key} {quote(value)}. Give {wanted}.") from None
    return fields
