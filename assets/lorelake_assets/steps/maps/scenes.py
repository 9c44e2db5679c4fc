"""The classes, terrain and objects of each map."""

from pathlib import Path

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.library.identity import optional_path
from lorelake_assets.steps.maps.map_rows import scene_rows
from lorelake_core.maps.corrections import correct_map
from lorelake_core.maps.scenes.catalog import load_catalog
from lorelake_core.maps.scenes.extract import measure_map, remeasure
from lorelake_core.maps.scenes.fingerprint import map_fingerprint
from lorelake_core.maps.scenes.heightmap import Heightmap, load_heightmap
from lorelake_core.maps.scenes.world import load_scene_config, resolve_world_size
from lorelake_warehouse.tables.maps import (
    SCENE_PIXELS,
)


def load_ground(job: Job) -> Heightmap | None:
    files = job.file.exact
    config = load_scene_config(optional_path(files["scene_config"]))
    return load_heightmap(Path(files["heightmap"]), config, job.settings.max_megapixels) if files["heightmap"] else None


def measure_scene(job: Job) -> Output:
    files = job.file.exact
    catalog = load_catalog(Path(files["catalog"]))
    world_size = resolve_world_size(
        files["world_size"], catalog, optional_path(files["scene_config"]), optional_path(files["scene"])
    )
    heightmap = load_ground(job)
    scene, as_read = measure_map(Path(files["path"]), catalog, heightmap, world_size, job.settings.max_megapixels)
    pixels, _ = correct_map(as_read, catalog, job.attached or {})
    runs = {"runs": pixels.to_bytes(), "runs_as_read": None if pixels is as_read else as_read.to_bytes()}
    if pixels is not as_read:
        scene = remeasure(scene, pixels, catalog, heightmap).scene
    rows = scene_rows(scene, map_fingerprint(as_read, catalog.colours))
    return Output(rows | {SCENE_PIXELS: [{"class_names": pixels.names, **runs}]})
