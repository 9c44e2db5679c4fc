"""How large a map's world is, in metres."""

from collections.abc import Sequence
from pathlib import Path

from lorelake_core.errors import InputError
from lorelake_core.scenes.catalog import Catalog
from lorelake_core.scenes.files import display_name, parse_world_size, read_json

DEFAULT_WORLD_SIZE = (80.0, 80.0)


def resolve_world_size(
    flag: tuple[float, float] | None, catalog: Catalog, scene_config: Path | None, scene: Path | None
) -> tuple[float, float]:
    """Width and depth from the first argument that states them. Files after that one are not opened."""
    if flag is not None:
        return parse_world_size(flag, "The world size")
    return (
        catalog.world_size_meters
        or _read_size(scene_config, keys=("world", "size_m"))
        or _read_size(scene, keys=("ground", "mesh", "size"))
        or DEFAULT_WORLD_SIZE
    )


def _read_size(path: Path | None, keys: Sequence[str]) -> tuple[float, float] | None:
    if path is None:
        return None
    value = read_json(path)
    if not isinstance(value, dict):
        raise InputError(f"{display_name(path)} does not hold a JSON object. Check that it is the right file.")
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return None if value is None else parse_world_size(value, f"{display_name(path)}: {'.'.join(keys)}")
