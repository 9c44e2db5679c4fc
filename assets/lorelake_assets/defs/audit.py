"""The audit: where readings disagree, how far each source has been read, and what the last run changed."""

import re
from collections.abc import Iterator

import dagster as dg

import lorelake_sql
from lorelake_assets.defs.checks import Check, check, offender_metadata, unique_keys
from lorelake_assets.defs.lake import Context, Lake, Outputs
from lorelake_assets.incremental.run import Run
from lorelake_assets.library.identity import short_digest
from lorelake_assets.library.own_audits import OwnAudit, own_audits
from lorelake_assets.steps.pipeline import CHANGES_STEP, DISPUTES_STEP, SOURCE_STEPS, SOURCES_STEP
from lorelake_warehouse.connection import connect, fetch
from lorelake_warehouse.errors import LakeError

CHECKS = [
    *unique_keys(DISPUTES_STEP),
    check("sources", "unique_key", table="sources", key=["source_id"]),
    check("sources", "no_orphan_rows", tables=[table.name for step in SOURCE_STEPS for table in step.tables]),
    Check("sources", lorelake_sql.load("audits", "failures"), severity=dg.AssetCheckSeverity.WARN),
]


def audit_assets(lake: Lake) -> list[dg.AssetsDefinition]:
    @dg.multi_asset(
        **lake.declare(
            DISPUTES_STEP,
            "audit",
            deps=["map_mismatches", "off_palette_colours", "placements", "questions"],
            correction_outcomes=["disputes"],
        )
    )
    def disputes(context: Context) -> Outputs:
        """Checks each reading against a second one, and marks the disputes that corrections settle."""
        yield from lake.materialize(context, DISPUTES_STEP)

    @dg.multi_asset(
        **lake.declare(
            SOURCES_STEP,
            "audit",
            deps=["search_entries", "side_counts", "disputes"],
            corrections=["correction_outcomes"],
        )
    )
    def sources(context: Context) -> Outputs:
        """Gives each book, map and correction its status."""
        yield from lake.materialize(context, SOURCES_STEP)

    @dg.multi_asset(**lake.declare(CHANGES_STEP, "audit", deps=["sources"]))
    def changes(context: Context) -> Outputs:
        """Lists what has changed since the run before."""
        yield from lake.materialize(context, CHANGES_STEP)

    return [disputes, sources, changes]


def build_own_checks(lake: Lake) -> list[dg.AssetChecksDefinition]:
    """The user's audits as checks on `sources`. One that returns rows is a warning, and fails no run."""
    audits = {_check_name(name): audit for name, audit in own_audits(lake.store).items()}
    if not audits:
        return []
    specs = [
        dg.AssetCheckSpec(
            name,
            asset=lake.asset_key("sources"),
            description=audit.description,
            additional_deps=[lake.asset_key("changes")],
        )
        for name, audit in audits.items()
    ]

    @dg.multi_asset_check(
        name=lake.name("audits"), specs=specs, can_subset=True, required_resource_keys={lake.run_resource}
    )
    def run_audits(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        for spec in specs:
            if spec.key in context.selected_asset_check_keys:
                is_passed, metadata = _judge(audits[spec.name], lake.run(context))
                yield dg.AssetCheckResult(
                    asset_key=spec.asset_key,
                    check_name=spec.name,
                    passed=is_passed,
                    severity=dg.AssetCheckSeverity.WARN,
                    metadata=metadata,
                )

    return [run_audits]


def _judge(audit: OwnAudit, run: Run) -> tuple[bool, dict[str, str | int]]:
    try:
        # A connection each, so that what one file creates or drops cannot sway the next.
        with connect(run.store) as connection, audit.running() as query:
            rows = fetch(connection, query).records()
    except LakeError as error:
        run.progress.notice(f"warning: {error}")
        return False, {"error": str(error)}
    if rows:
        run.progress.notice(f"warning: Your audit {audit.name!r} finds rows. `lorelake audit` shows them.")
    return not rows, offender_metadata(rows)


def _check_name(audit_name: str) -> str:
    """A name in the ASCII letters, digits and underscores that Dagster allows."""
    plain = re.sub(r"\W", "_", audit_name, flags=re.ASCII)
    return f"audit_{plain}" if plain == audit_name else f"audit_{plain}_{short_digest(audit_name)[:6]}"
