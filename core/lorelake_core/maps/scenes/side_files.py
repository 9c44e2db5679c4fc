"""Finds the files beside an image that belong to it. Only names are used, so a large library scans quickly."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

# Lossless formats come first: of two heightmaps with one name, the earlier suffix is taken.
IMAGE_SUFFIXES = (".png", ".tif", ".tiff", ".bmp", ".webp", ".jpg", ".jpeg")
MAX_MEGAPIXELS = 300  # admits 16,384 px square; kept here so that naming it does not load Pillow


class SideFiles(NamedTuple):
    """The real names of an image's side files, all in the image's folder."""

    catalog: str
    heightmap: str | None
    strategies: str | None
    scene_config: str | None
    scene: str | None
    record: str | None


def find_side_files(image_name: str, names_in_folder: Mapping[str, str]) -> SideFiles | None:
    """The image's side files, or None if it has no catalog. `names_in_folder` maps casefolded names to real ones."""
    names = side_file_names(image_name, names_in_folder)
    return None if names["catalog"] is None else SideFiles._make(names.values())


def side_file_names(image_name: str, names_in_folder: Mapping[str, str]) -> dict[str, str | None]:
    """Map each field of SideFiles to the name of that side file, or to None."""
    stem = _folded_stem(image_name)
    candidates: dict[str, Iterable[str]] = {
        "catalog": (f"{stem}.catalog.json", "catalog.json", "_class_catalog.json"),
        "heightmap": (name + suffix for name in (f"{stem}.heightmap", "heightmap") for suffix in IMAGE_SUFFIXES),
        "strategies": (f"{stem}.strategies.json", "strategies.json"),
        "scene_config": ("scene_config.json",),
        "scene": ("scene.json",),
        "record": (f"{stem}.question.json",),
    }
    return {
        role: next((names_in_folder[name] for name in names if name in names_in_folder), None)
        for role, names in candidates.items()
    }


def is_mask(image_name: str, names_in_folder: Mapping[str, str]) -> bool:
    """Whether an image is a terrain mask beside its extracted.json, as Yume leaves them next to the map."""
    stem = _folded_stem(image_name)
    is_named_so = stem.startswith("biome_") and "extracted.json" in names_in_folder
    return is_named_so and f"{stem}.catalog.json" not in names_in_folder


def is_heightmap(image_name: str) -> bool:
    stem = _folded_stem(image_name)
    return stem == "heightmap" or stem.endswith(".heightmap")


def _folded_stem(file_name: str) -> str:
    return file_name.casefold().rsplit(".", maxsplit=1)[0]
