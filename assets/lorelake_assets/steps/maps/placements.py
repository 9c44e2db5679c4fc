"""What an engine puts where on each map, with its roads and its water level."""

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.incremental.step import Step
from lorelake_assets.library.identity import optional_path
from lorelake_assets.steps.maps.placement_rows import PLAN_TABLES, is_placed, plan_rows
from lorelake_assets.steps.maps.scene_rows import SCENE_TABLES, load_measured_map
from lorelake_assets.steps.maps.scenes import load_ground
from lorelake_core.maps.placements.model import ScenePlan
from lorelake_core.maps.placements.plan import plan_scene
from lorelake_core.maps.placements.strategy_file import load_strategies
from lorelake_core.maps.scenes.catalog import load_catalog
from lorelake_core.maps.scenes.model import MeasuredMap
from lorelake_core.maps.scenes.world import load_scene_config


def place_objects(job: Job) -> Output:
    return Output(plan_rows(plan_map(job, load_measured_map(job))) if is_placed(job) else {})


def plan_map(job: Job, measured: MeasuredMap) -> ScenePlan:
    files = job.file.exact
    catalog, strategies = load_catalog(files["catalog"]), load_strategies(files["strategies"])
    seed = load_scene_config(optional_path(files["scene_config"])).seed
    return plan_scene(measured, catalog, strategies, load_ground(job), seed)


STEP = Step(
    tables=PLAN_TABLES,
    kinds=("scene",),
    reads=SCENE_TABLES,
    compute=place_objects,
    code=(
        "lorelake_assets.steps.maps.placement_rows",
        "lorelake_assets.steps.maps.scene_rows",
        "lorelake_assets.steps.maps.scenes",
        "lorelake_core.maps.placements",
        "lorelake_core.maps.scenes",
        "lorelake_core.text.decoding",
        "lorelake_core.text.display",
    ),
    uses_workers=True,
)
