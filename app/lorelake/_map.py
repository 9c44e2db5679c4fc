"""Reads one map with its side files, as a run would, but with no lake."""

from dataclasses import replace
from pathlib import Path

from lorelake_core.errors import InputError
from lorelake_core.maps.outputs.scene_files import FinishedMap, SourceNames
from lorelake_core.maps.placements.plan import plan_scene
from lorelake_core.maps.placements.strategy_file import load_strategies
from lorelake_core.maps.scenes.catalog import load_catalog
from lorelake_core.maps.scenes.extract import measure_map
from lorelake_core.maps.scenes.heightmap import load_heightmap
from lorelake_core.maps.scenes.side_files import side_file_names
from lorelake_core.maps.scenes.world import DEFAULT_WORLD_SIZE, load_scene_config, stated_world_size, stretch_warnings
from lorelake_core.maps.side_warnings import side_file_warnings
from lorelake_core.text.display import display_name


def finish_map(
    image: Path,
    catalog: Path | None,
    heightmap: Path | None,
    strategies: Path | None,
    world_size: tuple[float, float] | None,
    seed: int | None,
    max_megapixels: int,
    shapes_ground: bool = False,
) -> tuple[FinishedMap, list[str]]:
    """Measure and plan a map, and return it with its side files' warnings. Inputs default to those beside it."""
    if not image.is_file():
        raise InputError(f"{image} {'is not a file' if image.exists() else 'does not exist'}. Give a map's image.")
    names = side_file_names(image.name, {p.name.casefold(): p.name for p in image.parent.iterdir() if p.is_file()})
    beside = {role: image.with_name(name) for role, name in names.items() if name}
    catalog, heightmap = catalog or beside.get("catalog"), heightmap or beside.get("heightmap")
    if catalog is None:
        raise InputError(
            f"{display_name(image)} has no {image.stem}.catalog.json or catalog.json beside it. "
            "Name one with --catalog, or draft one with `lorelake catalog`."
        )
    classes = load_catalog(catalog)
    strategies = strategies or beside.get("strategies")
    rules = load_strategies(strategies)
    if shapes_ground:
        rules = replace(rules, shapes_ground=True)
    config = load_scene_config(beside.get("scene_config"))
    world_size = stated_world_size(world_size, classes, beside.get("scene_config"), beside.get("scene"))
    ground = None if heightmap is None else load_heightmap(heightmap, config, max_megapixels)
    measured = measure_map(image, classes, ground, world_size or DEFAULT_WORLD_SIZE, max_megapixels)
    plan = plan_scene(measured, classes, rules, ground, config.seed if seed is None else seed)
    warnings = side_file_warnings(catalog, strategies, beside.get("scene_config"))
    if world_size is None:
        warnings += stretch_warnings(image, measured.scene.width_px, measured.scene.height_px)
    return FinishedMap(SourceNames.of(image, catalog, heightmap), measured, plan, config), warnings
