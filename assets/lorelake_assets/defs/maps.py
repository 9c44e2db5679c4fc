"""Maps: from an image's pixels to its objects, their placements, and counts of them."""

import dagster as dg

from lorelake_assets.defs.checks import check, table_checks
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.steps import pipeline
from lorelake_warehouse.tables.library import FILES
from lorelake_warehouse.tables.maps import (
    GENERATOR_RECORDS,
    INSTANCES,
    PLACEMENTS,
    SCENE_CLASSES,
    SCENE_PIXELS,
    SCENES,
    TERRAIN_BOXES,
)

GROUP = "maps"

CHECKS = [
    *table_checks(pipeline.SCENES_STEP),
    check(SCENE_CLASSES, "coverage_sums_to_image"),
    *table_checks(pipeline.PLACEMENTS_STEP),
    *table_checks(pipeline.SIDE_COUNTS_STEP),
    *table_checks(pipeline.GENERATOR_RECORDS_STEP),
    *table_checks(pipeline.QUESTIONS_STEP),
]


def map_assets(lake: Lake) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(**lake.declare(pipeline.SCENES_STEP, GROUP, deps=[FILES]))
    def scenes(context: Context) -> Outputs:
        """Repairs each map's colours, applies the user's corrections, and measures its classes and objects."""
        yield from lake.materialize(context, pipeline.SCENES_STEP)

    @dg.multi_asset(
        **lake.declare(
            pipeline.PLACEMENTS_STEP, GROUP, deps=[SCENE_PIXELS], deps_of={PLACEMENTS: [SCENE_PIXELS, INSTANCES]}
        )
    )
    def placements(context: Context) -> Outputs:
        """Works out what an engine puts where, with the road graph and the water level."""
        yield from lake.materialize(context, pipeline.PLACEMENTS_STEP)

    @dg.multi_asset(**lake.declare(pipeline.SIDE_COUNTS_STEP, GROUP, deps=[SCENE_CLASSES, TERRAIN_BOXES, INSTANCES]))
    def side_counts(context: Context) -> Outputs:
        """Counts the objects on each side of a map's river."""
        yield from lake.materialize(context, pipeline.SIDE_COUNTS_STEP)

    @dg.multi_asset(**lake.declare(pipeline.GENERATOR_RECORDS_STEP, GROUP, deps=[SCENES]))
    def generator_records(context: Context) -> Outputs:
        """Reads the question and answer that came with a generated map."""
        yield from lake.materialize(context, pipeline.GENERATOR_RECORDS_STEP)

    @dg.multi_asset(
        **lake.declare(
            pipeline.QUESTIONS_STEP, GROUP, deps=[GENERATOR_RECORDS, SCENE_CLASSES, TERRAIN_BOXES, INSTANCES]
        )
    )
    def questions(context: Context) -> Outputs:
        """Recounts each generated question from its map."""
        yield from lake.materialize(context, pipeline.QUESTIONS_STEP)

    return [scenes, placements, side_counts, generator_records, questions]
