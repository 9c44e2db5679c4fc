"""Claude: the paid reader, which is sent nothing unless a run asks for it."""

import dagster as dg

from lorelake_assets.defs.checks import unique_keys
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.steps.pipeline import CLAUDE_ANSWERS_STEP, CLAUDE_CALLS_STEP

CHECKS = unique_keys(CLAUDE_CALLS_STEP, CLAUDE_ANSWERS_STEP)


def claude_assets(lake: Lake) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(**lake.declare(CLAUDE_CALLS_STEP, "claude", deps=["layout_answers"]))
    def claude_calls(context: Context) -> Outputs:
        """Sends the chosen books under a cap, and keeps every call and answer for good."""
        yield from lake.materialize(context, CLAUDE_CALLS_STEP)

    @dg.multi_asset(**lake.declare(CLAUDE_ANSWERS_STEP, "claude", deps=["claude_calls", "paid_answers"]))
    def claude_answers(context: Context) -> Outputs:
        """Picks the paid answers that are in force for each book."""
        yield from lake.materialize(context, CLAUDE_ANSWERS_STEP)

    return [claude_calls, claude_answers]
