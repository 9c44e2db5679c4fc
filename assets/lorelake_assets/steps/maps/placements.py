"""What an engine puts where on each map, with its roads and its water level."""

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.library.identity import optional_path
from lorelake_assets.steps.maps.map_rows import measured_map_from_rows, plan_rows
from lorelake_assets.steps.maps.scenes import load_ground
from lorelake_core.maps.placements.model import ScenePlan
from lorelake_core.maps.placements.plan import plan_scene
from lorelake_core.maps.placements.strategy_file import load_strategies
from lorelake_core.maps.scenes.catalog import load_catalog
from lorelake_core.maps.scenes.model import MeasuredMap
from lorelake_core.maps.scenes.world import load_scene_config


def place_objects(job: Job) -> Output:
    return Output(plan_rows(plan_map(job, measured_map_from_rows(job.rows))) if is_placed(job) else {})


def is_placed(job: Job) -> bool:
    """Whether the map gets placements. A generated one needs a strategy file, as placing would be most of its run."""
    files = job.file.exact
    return bool(files["strategies"] or not files.get("record"))


def plan_map(job: Job, measured: MeasuredMap) -> ScenePlan:
    files = job.file.exact
    catalog, strategies = load_catalog(files["catalog"]), load_strategies(files["strategies"])
    seed = load_scene_config(optional_path(files["scene_config"])).seed
    return plan_scene(measured, catalog, strategies, load_ground(job), seed)
