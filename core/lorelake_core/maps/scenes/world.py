"""Reads a map's world size, height scale and random seed from its side files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.catalog import Catalog
from lorelake_core.maps.scenes.json_files import as_number, misspellings, parse_world_size, quote, read_json, value_at
from lorelake_core.text.display import display_name

DEFAULT_WORLD_SIZE = (80.0, 80.0)
DEFAULT_SEED = 42
_MAX_UNNOTICED_STRETCH = 1.01
_CONFIG_KEYS = {"terrain": ("height_scale", "height_offset"), "world": ("size_m", "rng_seed")}


class SceneConfig(NamedTuple):
    """A map's scene_config.json. Height in metres is (brightness from 0 to 1 + height_offset) * height_scale."""

    height_scale: float = 3.0
    height_offset: float = -0.5
    seed: int = DEFAULT_SEED


DEFAULT_CONFIG = SceneConfig()


def load_scene_config(path: Path | None) -> SceneConfig:
    """Read scene_config.json. Every key is optional, and so is the file."""
    if path is None:
        return DEFAULT_CONFIG
    document = _read_object(path)

    def number(keys: Sequence[str], default: float, is_whole: bool = False) -> float:
        value = value_at(document, keys)
        found = default if value is None else as_number(value)
        if found is None or (is_whole and found % 1):
            wanted = "a whole number" if is_whole else "a number"
            setting = f"{display_name(path)}: {'.'.join(keys)}"
            raise InputError(f"{setting} is {quote(value)}. Give {wanted}, such as {default:g}.")
        return found

    return SceneConfig(
        height_scale=number(("terrain", "height_scale"), DEFAULT_CONFIG.height_scale),
        height_offset=number(("terrain", "height_offset"), DEFAULT_CONFIG.height_offset),
        seed=int(number(("world", "rng_seed"), DEFAULT_SEED, is_whole=True)),
    )


def scene_config_warnings(path: Path) -> Iterator[str]:
    document, origin = _read_object(path), display_name(path)
    yield from misspellings(document, _CONFIG_KEYS, origin)
    for section, keys in _CONFIG_KEYS.items():
        yield from misspellings(document.get(section), keys, f"{origin}: {section}")


def resolve_world_size(
    flag: tuple[float, float] | None, catalog: Catalog, scene_config: Path | None, scene: Path | None
) -> tuple[float, float]:
    return stated_world_size(flag, catalog, scene_config, scene) or DEFAULT_WORLD_SIZE


def stated_world_size(
    flag: tuple[float, float] | None, catalog: Catalog, scene_config: Path | None, scene: Path | None
) -> tuple[float, float] | None:
    """Return the width and depth from the first argument that states them. Later files are not opened."""
    if flag is not None:
        return parse_world_size(flag, "The world size")
    return (
        catalog.world_size_meters
        or _read_size(scene_config, keys=("world", "size_m"))
        or _read_size(scene, keys=("ground", "mesh", "size"))
    )


def stretch_warnings(image: Path, width_px: int, height_px: int) -> list[str]:
    """A warning if the default world, which is square, would stretch a map of this size."""
    if max(width_px, height_px) <= _MAX_UNNOTICED_STRETCH * min(width_px, height_px):
        return []
    side = DEFAULT_WORLD_SIZE[0]
    width, depth = (f"{side * size / max(width_px, height_px):.4g}" for size in (width_px, height_px))
    return [
        f"{display_name(image)} is {width_px} by {height_px} px, and has no world size, so it is stretched to "
        f"{side:g} by {side:g} m. To keep its shape, give --world-size {width}x{depth}, or put "
        f'"world_size_meters": [{width}, {depth}] in its catalog.'
    ]


def _read_size(path: Path | None, keys: Sequence[str]) -> tuple[float, float] | None:
    if path is None:
        return None
    value = value_at(_read_object(path), keys)
    return None if value is None else parse_world_size(value, f"{display_name(path)}: {'.'.join(keys)}")


def _read_object(path: Path) -> dict[str, Any]:
    document = read_json(path)
    if not isinstance(document, dict):
        raise InputError(f"{display_name(path)} does not hold a JSON object. Check that it is the right file.")
    return document
