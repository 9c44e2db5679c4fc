"""What is suspect in a map's side files, though they can be read."""

from pathlib import Path

from lorelake_core.maps.placements.strategy_file import load_strategies
from lorelake_core.maps.scenes.catalog import load_catalog
from lorelake_core.maps.scenes.world import scene_config_warnings


def side_file_warnings(catalog: Path, strategies: Path | None, scene_config: Path | None) -> list[str]:
    """Raises InputError if one of them cannot be read."""
    return [
        *load_catalog(catalog).warnings,
        *(load_strategies(strategies).warnings if strategies else ()),
        *(scene_config_warnings(scene_config) if scene_config else ()),
    ]
