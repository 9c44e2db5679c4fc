"""The user's audits as asset checks on `sources`. One that returns rows is a warning, and fails no run."""

import re
from collections.abc import Iterator

import dagster as dg

from lorelake_assets.defs.checks import EXAMPLE_ROWS
from lorelake_assets.defs.lake import Lake
from lorelake_assets.incremental.run import Run
from lorelake_assets.library.identity import short_digest
from lorelake_assets.library.own_audits import OwnAudit, own_audits
from lorelake_warehouse.connection import connect, fetch
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.tables.audit import CHANGES
from lorelake_warehouse.tables.library import SOURCES


def build_own_checks(lake: Lake) -> list[dg.AssetChecksDefinition]:
    audits = {_check_name(name): audit for name, audit in own_audits(lake.store).items()}
    if not audits:
        return []
    specs = [
        dg.AssetCheckSpec(
            name,
            asset=lake.asset_key(SOURCES),
            description=audit.description,
            additional_deps=[lake.asset_key(CHANGES)],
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
    return not rows, {"offending_rows": len(rows), "examples": str(rows[:EXAMPLE_ROWS])}


def _check_name(audit_name: str) -> str:
    """A name in the ASCII letters, digits and underscores that Dagster allows."""
    plain = re.sub(r"\W", "_", audit_name, flags=re.ASCII)
    return f"audit_{plain}" if plain == audit_name else f"audit_{plain}_{short_digest(audit_name)[:6]}"
