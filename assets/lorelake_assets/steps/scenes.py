"""The classes, terrain and objects of each map."""

from pathlib import Path

from lorelake_assets.engine.jobs import Job, Output
from lorelake_assets.engine.step import Step
from lorelake_assets.library.identity import optional_path
from lorelake_core.scenes.catalog import load_catalog
from lorelake_core.scenes.extract import extract_scene
from lorelake_core.scenes.world import resolve_world_size
from lorelake_warehouse.tables.scenes import INSTANCES, SCENE_CLASSES, SCENES, TERRAIN_BOXES


def measure_scene(job: Job) -> Output:
    files = job.file.exact
    catalog = load_catalog(Path(files["catalog"]))
    world_size = resolve_world_size(
        files["world_size"], catalog, optional_path(files["scene_config"]), optional_path(files["scene"])
    )
    scene = extract_scene(Path(files["path"]), catalog, optional_path(files["heightmap"]), world_size)
    return Output(
        {
            SCENES: [{name: getattr(scene, name) for name in SCENES.column_names if name != "source_id"}],
            SCENE_CLASSES: (row._asdict() for row in scene.classes),
            TERRAIN_BOXES: (row._asdict() for row in scene.terrain_boxes),
            INSTANCES: (row._asdict() for row in scene.instances),
        }
    )


STEP = Step(
    tables=(SCENES, SCENE_CLASSES, TERRAIN_BOXES, INSTANCES),
    kinds=("scene",),
    compute=measure_scene,
    code=("lorelake_core.scenes",),
    uses_workers=True,
    is_partitioned=True,
)
