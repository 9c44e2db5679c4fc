"""Claude: the paid reader, which is sent nothing unless a run asks for it."""

import dagster as dg

from lorelake_assets.defs.checks import table_checks
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.steps import pipeline
from lorelake_warehouse.tables.books import CLAUDE_CALLS, LAYOUT_ANSWERS, PAID_ANSWERS

GROUP = "claude"

CHECKS = [*table_checks(pipeline.CLAUDE_CALLS_STEP), *table_checks(pipeline.CLAUDE_ANSWERS_STEP)]


def claude_assets(lake: Lake) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(**lake.declare(pipeline.CLAUDE_CALLS_STEP, GROUP, deps=[LAYOUT_ANSWERS]))
    def claude_calls(context: Context) -> Outputs:
        """Sends the chosen books under a cap, and keeps every call and answer for good."""
        yield from lake.materialize(context, pipeline.CLAUDE_CALLS_STEP)

    @dg.multi_asset(**lake.declare(pipeline.CLAUDE_ANSWERS_STEP, GROUP, deps=[CLAUDE_CALLS, PAID_ANSWERS]))
    def claude_answers(context: Context) -> Outputs:
        """Picks the paid answers that are in force for each book."""
        yield from lake.materialize(context, pipeline.CLAUDE_ANSWERS_STEP)

    return [claude_calls, claude_answers]
