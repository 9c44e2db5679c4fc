"""Which files beside an image belong to it. Works on names alone, so that a scan of a large library stays cheap."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

# Lossless formats come first: of two heightmaps with one name, the earlier suffix is taken.
IMAGE_SUFFIXES = (".png", ".tif", ".tiff", ".bmp", ".webp", ".jpg", ".jpeg")


class SideFiles(NamedTuple):
    """The real names of an image's side files, all in the image's folder."""

    catalog: str
    heightmap: str | None
    strategies: str | None
    scene_config: str | None
    scene: str | None


def find_side_files(image_name: str, names_in_folder: Mapping[str, str]) -> SideFiles | None:
    """The image's side files, or None if it has no catalog. `names_in_folder` maps casefolded names to real ones."""

    def first_present(candidates: Iterable[str]) -> str | None:
        return next((names_in_folder[name] for name in candidates if name in names_in_folder), None)

    stem = _folded_stem(image_name)
    catalog = first_present([f"{stem}.catalog.json", "catalog.json", "_class_catalog.json"])
    if catalog is None:
        return None
    heightmaps = (name + suffix for name in (f"{stem}.heightmap", "heightmap") for suffix in IMAGE_SUFFIXES)
    return SideFiles(
        catalog=catalog,
        heightmap=first_present(heightmaps),
        strategies=first_present([f"{stem}.strategies.json", "strategies.json"]),
        scene_config=names_in_folder.get("scene_config.json"),
        scene=names_in_folder.get("scene.json"),
    )


def is_heightmap(image_name: str) -> bool:
    stem = _folded_stem(image_name)
    return stem == "heightmap" or stem.endswith(".heightmap")


def _folded_stem(file_name: str) -> str:
    return file_name.casefold().rsplit(".", maxsplit=1)[0]
