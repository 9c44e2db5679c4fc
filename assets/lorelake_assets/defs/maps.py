"""Maps: from an image's pixels to its objects, their placements, and counts of them."""

import dagster as dg

from lorelake_assets.defs.checks import check, unique_keys
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.steps import pipeline

CHECKS = [
    *unique_keys(pipeline.SCENES_STEP, pipeline.PLACEMENTS_STEP, pipeline.SIDE_COUNTS_STEP),
    *unique_keys(pipeline.GENERATOR_RECORDS_STEP, pipeline.QUESTIONS_STEP),
    check("scene_classes", "coverage_sums_to_image"),
]


def map_assets(lake: Lake) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(**lake.declare(pipeline.SCENES_STEP, "maps", deps=["files"]))
    def scenes(context: Context) -> Outputs:
        """Repairs each map's colours, applies the user's corrections, and measures its classes and objects."""
        yield from lake.materialize(context, pipeline.SCENES_STEP)

    @dg.multi_asset(
        **lake.declare(
            pipeline.PLACEMENTS_STEP, "maps", deps=["scene_pixels"], placements=["scene_pixels", "instances"]
        )
    )
    def placements(context: Context) -> Outputs:
        """Works out what an engine puts where, with the road graph and the water level."""
        yield from lake.materialize(context, pipeline.PLACEMENTS_STEP)

    @dg.multi_asset(
        **lake.declare(pipeline.SIDE_COUNTS_STEP, "maps", deps=["scene_classes", "terrain_boxes", "instances"])
    )
    def side_counts(context: Context) -> Outputs:
        """Counts the objects on each side of a map's river."""
        yield from lake.materialize(context, pipeline.SIDE_COUNTS_STEP)

    @dg.multi_asset(**lake.declare(pipeline.GENERATOR_RECORDS_STEP, "maps", deps=["scenes"]))
    def generator_records(context: Context) -> Outputs:
        """Reads the question and answer that came with a generated map."""
        yield from lake.materialize(context, pipeline.GENERATOR_RECORDS_STEP)

    @dg.multi_asset(
        **lake.declare(
            pipeline.QUESTIONS_STEP, "maps", deps=["generator_records", "scene_classes", "terrain_boxes", "instances"]
        )
    )
    def questions(context: Context) -> Outputs:
        """Recounts each generated question from its map."""
        yield from lake.materialize(context, pipeline.QUESTIONS_STEP)

    return [scenes, placements, side_counts, generator_records, questions]
