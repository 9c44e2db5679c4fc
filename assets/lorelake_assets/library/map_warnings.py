"""What a scan warns of in the maps that are new or changed. Only a scan that finds one loads this."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.catalog import load_catalog
from lorelake_core.maps.scenes.images import image_size
from lorelake_core.maps.scenes.world import stated_world_size, stretch_warnings
from lorelake_core.maps.side_warnings import side_file_warnings

_MAX_STRETCHED_LISTED = 5


class MapWarnings:
    def __init__(self, world_size: tuple[float, float] | None) -> None:
        self._world_size = world_size
        self._is_unsized: dict[tuple[str | None, ...], bool] = {}  # by side files, which many maps may share
        self._stretched_count = 0

    def of(self, paths: Mapping[str, str]) -> Iterator[str]:
        """The warnings of the map with these files that no earlier map has given."""
        names = tuple(paths[role] for role in ("catalog", "strategies", "scene_config", "scene"))
        if names not in self._is_unsized:
            self._is_unsized[names] = False
            catalog, (strategies, config, scene) = Path(names[0]), (Path(name) if name else None for name in names[1:])
            with suppress(InputError):  # the step that reads the broken one records it
                yield from side_file_warnings(catalog, strategies, config)
                self._is_unsized[names] = not stated_world_size(self._world_size, load_catalog(catalog), config, scene)
        # A generated map is counted, and has no need of metres.
        if self._is_unsized[names] and not paths["record"] and self._stretched_count <= _MAX_STRETCHED_LISTED:
            yield from self._if_stretched(Path(paths["path"]))

    def _if_stretched(self, image: Path) -> Iterator[str]:
        for warning in stretch_warnings(image, *image_size(image) or (1, 1)):
            self._stretched_count += 1
            is_listed = self._stretched_count <= _MAX_STRETCHED_LISTED
            yield warning if is_listed else "More maps that are not square have no world size."
