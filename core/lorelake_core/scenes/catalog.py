"""The catalog: which colour of a map means which class."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lorelake_core.errors import InputError
from lorelake_core.scenes.files import as_number, display_name, parse_world_size, printable, quote, read_json

TERRAIN = "terrain_shader"
OBJECT = "object_placement"
DISPLACEMENT = "terrain_displacement"
INTENT_TYPES = (TERRAIN, OBJECT, DISPLACEMENT)
MAX_CLASSES = 10_000

_NAMES_BY_ROLE = {
    "river": ("river", "water", "water_surface"),
    "path": ("path", "road", "dirt_path", "stone_road", "cobblestone", "gravel"),
    "territory": ("territory", "cemetery", "orchard"),
}
_NO_ROLE = "none"
_HEX_COLOUR = re.compile(r"#?([0-9a-f]{6})|#([0-9a-f]{3})")


@dataclass(frozen=True, slots=True)
class CatalogClass:
    name: str
    intent_type: str
    hex: str | None  # "#rrggbb"; None for a displacement class
    role: str | None
    expected_coverage_pct: float | None
    expected_count: int | None


@dataclass(frozen=True, slots=True)
class Catalog:
    """Coloured classes come first, in the file's order, so a pixel's label is an index into `classes`."""

    classes: tuple[CatalogClass, ...]
    world_size_meters: tuple[float, float] | None = None

    @property
    def colours(self) -> list[str]:
        return [entry.hex for entry in self.classes if entry.hex is not None]


def load_catalog(path: str | Path) -> Catalog:
    path = Path(path)
    return parse_catalog(read_json(path), origin=display_name(path))


def parse_catalog(document: object, origin: str = "The catalog") -> Catalog:
    """Checks a catalog's JSON. `origin` names it in messages. Keys that lorelake does not use are ignored."""
    if not isinstance(document, Mapping) or not isinstance(document.get("classes"), list | tuple):
        raise InputError(f'{origin} has no "classes" list. Write it as {{"classes": [...]}}.')
    if len(document["classes"]) > MAX_CLASSES:
        raise InputError(f"{origin} has more than {MAX_CLASSES:,} classes. Merge some of them.")
    classes = [_parse_class(entry, number, origin) for number, entry in enumerate(document["classes"], start=1)]
    if not any(entry.hex for entry in classes):
        raise InputError(f"{origin} has no class with a colour. Add a {TERRAIN} or {OBJECT} class.")
    _reject_repeats(classes, origin)
    world_size = document.get("world_size_meters")
    return Catalog(
        classes=tuple(sorted(classes, key=lambda entry: entry.hex is None)),
        world_size_meters=None if world_size is None else parse_world_size(world_size, f"{origin}: world_size_meters"),
    )


def _parse_class(entry: object, number: int, origin: str) -> CatalogClass:
    if not isinstance(entry, Mapping):
        raise InputError(f"{origin}: class {number} is {quote(entry)}. Give an object with name, hex and intent_type.")
    name = entry["name"].strip() if isinstance(entry.get("name"), str) else ""
    if not name or name != printable(name):
        raise _wrong_field(f"{origin}: class {number}", entry, "name", 'one line of text, such as "house"')
    where = f"{origin}: class {quote(name)}"
    intent_type = _keyword(entry.get("intent_type"))
    if intent_type not in INTENT_TYPES:
        raise _wrong_field(where, entry, "intent_type", f"one of {', '.join(INTENT_TYPES)}")
    return CatalogClass(
        name=name,
        intent_type=intent_type,
        hex=None if intent_type == DISPLACEMENT else _parse_hex(entry, where),
        role=_parse_role(entry, name, where),
        expected_coverage_pct=_parse_expected_coverage(entry, where),
        expected_count=_parse_expected_count(entry, where),
    )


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


def _parse_expected_count(entry: Mapping[str, Any], where: str) -> int | None:
    value = entry.get("expected_count")
    if _is_blank(value):
        return None
    count = as_number(value)
    if count is None or not count.is_integer() or not 0 <= count <= 1e9:
        raise _wrong_field(where, entry, "expected_count", "a whole number from 0 to a billion")
    return int(count)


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


def _wrong_field(where: str, entry: Mapping[str, Any], field: str, wanted: str) -> InputError:
    fault = f"no {field}" if entry.get(field) is None else f"{field} {quote(entry[field])}"
    return InputError(f"{where} has {fault}. Give {wanted}.")


def _is_blank(value: object) -> bool:
    return value is None or value == ""


def _keyword(value: object) -> str:
    """Text in lower snake case, so that "Water Surface" reads as water_surface; "" if the value is not text."""
    return re.sub(r"[\s-]+", "_", value.strip().casefold()) if isinstance(value, str) else ""
