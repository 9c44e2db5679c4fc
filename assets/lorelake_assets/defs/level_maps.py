"""The maps that books print: what is drawn on their pages, which of it is maps, and the pins on those."""

import dagster as dg

from lorelake_assets.defs.checks import check, unique_keys
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.steps.pipeline import DRAWINGS_STEP, LEVEL_MAPS_STEP, MAP_MISMATCHES_STEP

CHECKS = [*unique_keys(DRAWINGS_STEP, LEVEL_MAPS_STEP, MAP_MISMATCHES_STEP), check("area_pins", "pins_lie_on_maps")]


def level_map_assets(lake: Lake) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(**lake.declare(DRAWINGS_STEP, "books", deps=["modules"]))
    def drawings(context: Context) -> Outputs:
        """Finds what is drawn in each book with a keyed site, with its grid and whatever may be a key on it."""
        yield from lake.materialize(context, DRAWINGS_STEP)

    @dg.multi_asset(**lake.declare(LEVEL_MAPS_STEP, "books", deps=["drawings", "indexed_levels", "areas", "map_edits"]))
    def level_maps(context: Context) -> Outputs:
        """Tells maps from other drawings by their keys, pins each area, and gives each level its map pages."""
        yield from lake.materialize(context, LEVEL_MAPS_STEP)

    @dg.multi_asset(**lake.declare(MAP_MISMATCHES_STEP, "books", deps=["area_pins", "map_labels"]))
    def map_mismatches(context: Context) -> Outputs:
        """Finds, in SQL, the keys on which a well-read map and its level's entries differ."""
        yield from lake.materialize(context, MAP_MISMATCHES_STEP)

    return [drawings, level_maps, map_mismatches]
