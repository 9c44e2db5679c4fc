"""Claude: the paid reader, which is sent nothing unless a run asks for it."""

from collections.abc import Iterator

import dagster as dg

from lorelake_assets.defs.checks import unique_keys
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.steps.pipeline import CLAUDE_ANSWERS_STEP, CLAUDE_CALLS_STEP, PIPELINE

CHECKS = unique_keys(CLAUDE_CALLS_STEP, CLAUDE_ANSWERS_STEP)
STOPPED_TAG = "lorelake/claude_stopped"  # why the run's buying stopped early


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


def build_stop_check(lake: Lake) -> dg.AssetChecksDefinition:
    """A check that fails the run. If the asset failed instead, no book would get through the steps after it."""

    @dg.multi_asset_check(
        name=lake.name("claude_not_stopped"),
        specs=[
            dg.AssetCheckSpec(
                "not_stopped",
                asset=lake.asset_key(CLAUDE_CALLS_STEP.name),
                description="No fault of the account, the service or the network stopped the buying.",
            )
        ],
        op_tags={"dagster/priority": -len(PIPELINE)},
    )
    def not_stopped(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        run = context.instance.get_run_by_id(context.run.run_id)
        cause = run and run.tags.get(STOPPED_TAG)
        yield dg.AssetCheckResult(passed=not cause, description=cause)
        if cause:
            raise dg.Failure(cause, allow_retries=False)

    return not_stopped
