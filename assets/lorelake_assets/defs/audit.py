"""The audit: where readings disagree, how far each source has been read, and what the last run changed."""

import dagster as dg

import lorelake_sql
from lorelake_assets.defs.checks import Check, check, table_checks
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.steps import pipeline
from lorelake_warehouse.tables.audit import CORRECTION_OUTCOMES, CORRECTIONS, DISPUTES
from lorelake_warehouse.tables.books import MODULES, SEARCH_ENTRIES
from lorelake_warehouse.tables.library import SOURCES
from lorelake_warehouse.tables.maps import OFF_PALETTE_COLOURS, PLACEMENTS, QUESTIONS, SIDE_COUNTS

GROUP = "audit"

CHECKS = [
    *table_checks(pipeline.DISPUTES_STEP),
    check(SOURCES, "unique_key", table=SOURCES.name, key=list(SOURCES.key)),
    Check(SOURCES, lorelake_sql.load("audits", "failures"), {}, dg.AssetCheckSeverity.WARN),
]


def audit_assets(lake: Lake) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(
        **lake.declare(pipeline.DISPUTES_STEP, GROUP, deps=[MODULES, OFF_PALETTE_COLOURS, PLACEMENTS, QUESTIONS])
    )
    def disputes(context: Context) -> Outputs:
        """Checks each reading against a second one, and marks the disputes that corrections settle."""
        yield from lake.materialize(context, pipeline.DISPUTES_STEP)

    @dg.multi_asset(
        **lake.declare(
            pipeline.SOURCES_STEP,
            GROUP,
            deps=[SEARCH_ENTRIES, SIDE_COUNTS, DISPUTES],
            deps_of={CORRECTIONS: [CORRECTION_OUTCOMES]},
        )
    )
    def sources(context: Context) -> Outputs:
        """Gives each book, map and correction its status."""
        yield from lake.materialize(context, pipeline.SOURCES_STEP)

    @dg.multi_asset(**lake.declare(pipeline.CHANGES_STEP, GROUP, deps=[SOURCES]))
    def changes(context: Context) -> Outputs:
        """Lists what has changed since the run before."""
        yield from lake.materialize(context, pipeline.CHANGES_STEP)

    return [disputes, sources, changes]
