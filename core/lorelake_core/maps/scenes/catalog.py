"""The catalog: which colour of a map means which class."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache
from pathlib import Path
from typing import Any

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.close_colours import close_colours
from lorelake_core.maps.scenes.json_files import as_number, misspellings, parse_world_size, quote, read_json
from lorelake_core.text.display import clean_line, display_name

TERRAIN = "terrain_shader"
OBJECT = "object_placement"
DISPLACEMENT = "terrain_displacement"
INTENT_TYPES = (TERRAIN, OBJECT, DISPLACEMENT)
MAX_CLASSES = 10_000
MIN_AREA_PX = 20

_NAMES_BY_ROLE = {
    "river": ("river", "water", "water_surface"),
    "path": ("path", "road", "dirt_path", "stone_road", "cobblestone", "gravel"),
    "territory": ("territory", "cemetery", "orchard"),
}
_NO_ROLE = "none"
_BILLION = 10**9
_TOP_KEYS = ("classes", "world_size_meters", "heightmap_hints")
_ELEVATION_KEY = "elevation_range_estimate_meters"
_UNUSED_KEYS = ("description", "design_origin", "lib_origin", "expected_size_pct")
_HEX_COLOUR = re.compile(r"#?([0-9a-f]{6})|#([0-9a-f]{3})")


@dataclass(frozen=True, slots=True)
class CatalogClass:
    name: str
    intent_type: str
    hex: str | None  # "#rrggbb"; None for a displacement class
    role: str | None
    expected_coverage_pct: float | None
    expected_count: int | None
    min_area_px: int = MIN_AREA_PX
    connectivity: int = 4  # 8 joins pixels that touch at a corner
    tolerance: int | None = None  # largest difference from `hex` in any channel
    family: str | None = None
    min_count: int | None = None
    split_elongated: bool = False
    has_own_min_area: bool = False
    strategy: object = None  # as written; it is checked when the class is placed


@dataclass(frozen=True, slots=True)
class Catalog:
    """A parsed catalog. Coloured classes come first, in the file's order, so a pixel's label indexes `classes`."""

    classes: tuple[CatalogClass, ...]
    world_size_meters: tuple[float, float] | None = None
    elevation_range_m: tuple[float, float] | None = None
    warnings: tuple[str, ...] = field(default=(), compare=False)

    @property
    def colours(self) -> list[str]:
        return [entry.hex for entry in self.classes if entry.hex is not None]


def load_catalog(path: str | Path) -> Catalog:
    path = Path(path)
    return _parse_once(json.dumps(read_json(path)), display_name(path))


@lru_cache(maxsize=4)
def _parse_once(text: str, origin: str) -> Catalog:
    """Parse a catalog's text, with a cache because thousands of maps may share one."""
    return parse_catalog(json.loads(text), origin)


def parse_catalog(document: object, origin: str = "The catalog") -> Catalog:
    """Checks a catalog's JSON. `origin` names it in messages. Keys that lorelake does not use are ignored."""
    if not isinstance(document, Mapping) or not isinstance(document.get("classes"), list | tuple):
        fault = f'{origin} has no "classes" list. Write it as {{"classes": [...]}}.'
        raise InputError(next(misspellings(document, ["classes"], origin), fault))
    if len(document["classes"]) > MAX_CLASSES:
        raise InputError(f"{origin} has more than {MAX_CLASSES:,} classes. Merge some of them.")
    entries = {number: entry for number, entry in enumerate(document["classes"], start=1) if not _is_comment(entry)}
    classes = [_parse_class(entry, number, origin) for number, entry in entries.items()]
    if not any(entry.hex for entry in classes):
        raise InputError(f"{origin} has no class with a colour. Add a {TERRAIN} or {OBJECT} class.")
    _reject_repeats(classes, origin)
    _check_families(classes, origin)
    world_size = document.get("world_size_meters")
    close = close_colours({entry.name: entry.hex for entry in classes if entry.hex})
    return Catalog(
        classes=tuple(sorted(classes, key=lambda entry: entry.hex is None)),
        world_size_meters=None if world_size is None else parse_world_size(world_size, f"{origin}: world_size_meters"),
        elevation_range_m=_elevation_range(document.get("heightmap_hints")),
        warnings=(*(f"{origin}: {pair.message}" for pair in close), *_misspellings(document, entries.values(), origin)),
    )


def _is_comment(entry: object) -> bool:
    return isinstance(entry, Mapping) and bool(entry) and all(str(key).startswith("_comment") for key in entry)


def _elevation_range(hints: object) -> tuple[float, float] | None:
    """Read the elevation range from heightmap hints. They are often prose, so only two numbers count."""
    stated = hints.get(_ELEVATION_KEY) if isinstance(hints, Mapping) else None
    low, high = map(as_number, stated) if isinstance(stated, list | tuple) and len(stated) == 2 else (None, None)
    return None if low is None or high is None else (min(low, high), max(low, high))


def _misspellings(document: Mapping[str, Any], entries: Iterable[Mapping[str, Any]], origin: str) -> Iterator[str]:
    yield from misspellings(document, _TOP_KEYS, origin)
    yield from misspellings(document.get("heightmap_hints"), [_ELEVATION_KEY], f"{origin}: heightmap_hints")
    known = [each.name for each in fields(CatalogClass) if each.name != "has_own_min_area"]
    for entry in entries:
        yield from misspellings(entry, known, f"{origin}: class {quote(entry['name'])}", _UNUSED_KEYS)


def _parse_class(entry: object, number: int, origin: str) -> CatalogClass:
    if not isinstance(entry, Mapping):
        raise InputError(f"{origin}: class {number} is {quote(entry)}. Give an object with name, hex and intent_type.")
    name = _parse_name(entry, "name", f"{origin}: class {number}")
    where = f"{origin}: class {quote(name)}"
    intent_type = _keyword(entry.get("intent_type"))
    if intent_type not in INTENT_TYPES:
        raise _wrong_field(where, entry, "intent_type", f"one of {', '.join(INTENT_TYPES)}")
    min_area_px = _parse_whole(entry, "min_area_px", where)
    return CatalogClass(
        name=name,
        intent_type=intent_type,
        hex=None if intent_type == DISPLACEMENT else _parse_hex(entry, where),
        role=_parse_role(entry, name, where),
        expected_coverage_pct=_parse_expected_coverage(entry, where),
        expected_count=_parse_whole(entry, "expected_count", where),
        min_area_px=MIN_AREA_PX if min_area_px is None else max(min_area_px, 1),
        connectivity=_parse_connectivity(entry, where),
        tolerance=_parse_whole(entry, "tolerance", where, most=255),
        family=None if _is_blank(entry.get("family")) else _parse_name(entry, "family", where),
        min_count=_parse_whole(entry, "min_count", where),
        split_elongated=_parse_switch(entry, "split_elongated", where),
        has_own_min_area=min_area_px is not None,
        strategy=entry.get("strategy"),
    )


def _parse_name(entry: Mapping[str, Any], key: str, where: str) -> str:
    name: str = entry[key].strip() if isinstance(entry.get(key), str) else ""
    if not name or name != clean_line(name):
        raise _wrong_field(where, entry, key, 'one line of text, such as "house"')
    return name


def _parse_hex(entry: Mapping[str, Any], where: str) -> str:
    match = _HEX_COLOUR.fullmatch(_keyword(entry.get("hex")))
    if match is None:
        raise _wrong_field(where, entry, "hex", 'six hex digits in quotes, such as "#a04020"')
    full, shorthand = match.groups()
    return "#" + (full or "".join(digit * 2 for digit in shorthand))


def _parse_role(entry: Mapping[str, Any], name: str, where: str) -> str | None:
    if _is_blank(entry.get("role")):
        return next((role for role, names in _NAMES_BY_ROLE.items() if _keyword(name) in names), None)
    role = _keyword(entry["role"])
    if role == _NO_ROLE:
        return None
    if role not in _NAMES_BY_ROLE:
        raise _wrong_field(where, entry, "role", f"one of {', '.join(_NAMES_BY_ROLE)}, {_NO_ROLE}")
    return role


def _parse_expected_coverage(entry: Mapping[str, Any], where: str) -> float | None:
    value = entry.get("expected_coverage_pct")
    if _is_blank(value):
        return None
    coverage = as_number(str(value).strip().removesuffix("%"))
    if coverage is None or not 0 <= coverage <= 100:
        raise _wrong_field(where, entry, "expected_coverage_pct", "a number from 0 to 100")
    return coverage


def _parse_whole(entry: Mapping[str, Any], key: str, where: str, most: int = _BILLION) -> int | None:
    if _is_blank(entry.get(key)):
        return None
    number = as_number(entry[key])
    if number is None or not number.is_integer() or not 0 <= number <= most:
        raise _wrong_field(where, entry, key, f"a whole number from 0 to {most:,}")
    return int(number)


def _parse_connectivity(entry: Mapping[str, Any], where: str) -> int:
    neighbours = 4 if _is_blank(entry.get("connectivity")) else as_number(entry["connectivity"])
    if neighbours not in (4, 8):
        raise _wrong_field(where, entry, "connectivity", "4, or 8 to join pixels that touch at a corner")
    return 8 if neighbours == 8 else 4


def _parse_switch(entry: Mapping[str, Any], key: str, where: str) -> bool:
    word = "false" if _is_blank(entry.get(key)) else _keyword(str(entry[key]))
    if word not in ("true", "false"):
        raise _wrong_field(where, entry, key, "true or false")
    return word == "true"


def _check_families(classes: list[CatalogClass], origin: str) -> None:
    family_by_name = {entry.name: entry.family for entry in classes}
    for entry in classes:
        if entry.family is None:
            continue
        where = f"{origin}: class {quote(entry.name)} has family {quote(entry.family)}"
        if entry.intent_type != OBJECT:
            raise InputError(f"{where}, but only {OBJECT} classes have families. Remove it.")
        if family_by_name.get(entry.family, entry.family) != entry.family:
            raise InputError(f"{where}, which names a class outside it. Rename it, or give that class the family too.")


def _reject_repeats(classes: list[CatalogClass], origin: str) -> None:
    names: set[str] = set()
    name_by_colour: dict[str, str] = {}
    for entry in classes:
        where = f"{origin}: class {quote(entry.name)}"
        if entry.name in names:
            raise InputError(f"{where} is listed twice. Remove or rename one.")
        if entry.hex in name_by_colour:
            other = quote(name_by_colour[entry.hex])
            raise InputError(f"{where} has the colour of {other}, {entry.hex}. Give each class its own.")
        names.add(entry.name)
        if entry.hex is not None:
            name_by_colour[entry.hex] = entry.name


def _wrong_field(where: str, entry: Mapping[str, Any], key: str, wanted: str) -> InputError:
    fault = f"no {key}" if entry.get(key) is None else f"{key} {quote(entry[key])}"
    return InputError(f"{where} has {fault}. Give {wanted}.")


def _is_blank(value: object) -> bool:
    return value is None or value == ""


def _keyword(value: object) -> str:
    """Convert text to lower snake case, so that "Water Surface" reads as water_surface; "" if it is not text."""
    return re.sub(r"[\s-]+", "_", value.strip().casefold()) if isinstance(value, str) else ""
