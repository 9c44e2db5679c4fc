"""A strategy file: which strategy each class takes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from lorelake_core.errors import InputError
from lorelake_core.maps.placements.strategy import STRATEGY_KEYS, Strategy, parse_strategy
from lorelake_core.maps.scenes.catalog import CatalogClass
from lorelake_core.maps.scenes.json_files import misspellings, quote, read_json
from lorelake_core.text.display import display_name, unreadable

DEFAULT_FILE = Path(__file__).with_name("default.strategies.json")
_TOP_KEYS = ("classes", "class_aliases", "default_strategy", "shape_ground")


@dataclass(frozen=True, slots=True)
class Strategies:
    classes: Mapping[str, Strategy]
    aliases: Mapping[str, str]  # each names a key of `classes`
    default: Strategy
    shapes_ground: bool = False
    warnings: tuple[str, ...] = ()

    def of(self, entry: CatalogClass) -> tuple[Strategy, str]:
        """Return a class's strategy, and its `strategy_origin` as Yume names it."""
        strategy, origin = self._look_up(entry)
        inline = {"extraction_method": entry.strategy} if isinstance(entry.strategy, str) else entry.strategy
        if not entry.strategy:
            return strategy, origin
        stands_alone = isinstance(inline, Mapping) and "extraction_method" in inline
        where = f"The catalog: the strategy of class {quote(entry.name)}"
        return parse_strategy(inline, where, base=None if stands_alone else strategy), "inline"

    def _look_up(self, entry: CatalogClass) -> tuple[Strategy, str]:
        if name_key(entry.name) in self.classes:
            return self.classes[name_key(entry.name)], "lib_exact_match"
        for name in map(name_key, filter(None, (entry.name, entry.family))):
            target = name if name in self.classes else self.aliases.get(name) or self._by_ending(name)
            if target is not None:
                return self.classes[target], f"lib_alias_match:{target}"
        return self.default, "default_with_override"

    def _by_ending(self, name: str) -> str | None:
        """The class of the first alias, such as `*_bridge`, whose ending the name has."""
        endings = ((alias[1:], target) for alias, target in self.aliases.items() if alias.startswith("*"))
        return next((target for ending, target in endings if name.endswith(ending)), None)


def name_key(name: str) -> str:
    """Normalize a class name, so that "Stone Wall" in one file matches stone_wall in another."""
    return "_".join(name.casefold().replace("-", " ").split())


def load_strategies(path: str | Path | None = None) -> Strategies:
    """Load a strategy file, or lorelake's default one if no path is given."""
    path = DEFAULT_FILE if path is None else Path(path)
    try:
        return _load(path, path.read_bytes())
    except OSError as error:
        raise unreadable(path, error) from error


@lru_cache(maxsize=8)
def _load(path: Path, content: bytes) -> Strategies:
    """Parse a strategy file once for all the maps that share it. `content` makes an edit miss the cache."""
    return parse_strategies(read_json(path), origin=display_name(path))


def parse_strategies(document: object, origin: str = "The strategy file") -> Strategies:
    if not isinstance(document, Mapping) or not {"classes", "default_strategy", "shape_ground"} & document.keys():
        fault = f'{origin} has no "classes" or "default_strategy". Write it as {{"classes": {{...}}}}.'
        raise InputError(next(misspellings(document, _TOP_KEYS, origin), fault))
    shapes_ground, warnings = document.get("shape_ground", False), tuple(_misspellings(document, origin))
    if not isinstance(shapes_ground, bool):
        raise InputError(f"{origin}: shape_ground is {quote(shapes_ground)}. Give true or false, without quotes.")
    if not {"classes", "default_strategy"} & document.keys():
        return replace(load_strategies(), shapes_ground=shapes_ground, warnings=warnings)
    classes = {
        name_key(name): parse_strategy(entry, f"{origin}: class {quote(name)}")
        for name, entry in _section(document, "classes", origin).items()
    }
    aliases = {}
    for name, target in _section(document, "class_aliases", origin).items():
        if not isinstance(target, str):
            raise InputError(f"{origin}: alias {quote(name)} is {quote(target)}. Give a class's name in quotes.")
        if name_key(target) in classes:  # one hop only; an alias that leads nowhere leaves the default
            aliases[name_key(name)] = name_key(target)
    written = document.get("default_strategy")
    default = parse_strategy(written, f"{origin}: default_strategy") if written else load_strategies().default
    return Strategies(classes, aliases, default, shapes_ground, warnings)


def _misspellings(document: Mapping[str, Any], origin: str) -> Iterator[str]:
    yield from misspellings(document, _TOP_KEYS, origin)
    yield from misspellings(document.get("default_strategy"), STRATEGY_KEYS, f"{origin}: default_strategy")
    for name, entry in _section(document, "classes", origin).items():
        yield from misspellings(entry, STRATEGY_KEYS, f"{origin}: class {quote(name)}")


def _section(document: Mapping[str, Any], key: str, origin: str) -> dict[str, Any]:
    """Return a section's entries by class name, without the comment keys that start with an underscore."""
    section = document.get(key) or {}
    if not isinstance(section, Mapping):
        raise InputError(f"{origin}: {key} is {quote(section)}. Give an object with a key for each class.")
    return {name: entry for name, entry in section.items() if not name.startswith("_")}
