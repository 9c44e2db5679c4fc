"""How many objects of each class lie on each side of a map's river."""

import lorelake_sql
from lorelake_assets.engine.step import Step
from lorelake_warehouse.tables.scenes import INSTANCES, SCENE_CLASSES, SCENES, SIDE_COUNTS

STEP = Step(
    tables=(SIDE_COUNTS,),
    kinds=("scene",),
    reads=(SCENES, SCENE_CLASSES, INSTANCES),
    compute=lorelake_sql.load("counts", "side_counts"),
)
