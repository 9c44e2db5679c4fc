"""Asset checks. Each runs a SQL file that returns the offending rows."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import dagster as dg

import lorelake_sql
from lorelake_assets.engine.run import Run
from lorelake_assets.names import Names
from lorelake_assets.pipeline import STEPS
from lorelake_sql import Query
from lorelake_warehouse.connection import connect, fetch
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.tables.claude import CLAUDE_CALLS, PAID_ANSWERS
from lorelake_warehouse.tables.indexes import AREAS
from lorelake_warehouse.tables.library import FILES, SOURCES
from lorelake_warehouse.tables.readings import SURVEY_ANSWERS
from lorelake_warehouse.tables.scenes import SCENE_CLASSES

EXAMPLE_ROWS = 5


class Check(NamedTuple):
    table: Table
    query: Query
    parameters: Mapping[str, Any] | None = None
    severity: dg.AssetCheckSeverity = dg.AssetCheckSeverity.ERROR


def _checks() -> Iterator[Check]:
    queries = lorelake_sql.load_all("checks")
    step_tables = [table for step in STEPS for table in step.tables]
    for table in (FILES, CLAUDE_CALLS, PAID_ANSWERS, *step_tables, SOURCES):
        yield Check(table, queries["unique_key"], {"table": table.name, "key": list(table.key)})
    for table in step_tables:
        yield Check(table, queries["no_orphan_rows"], {"table": table.name})
    yield Check(AREAS, queries["areas_have_levels"])
    yield Check(SURVEY_ANSWERS, queries["pages_in_one_window"])
    yield Check(SCENE_CLASSES, queries["coverage_sums_to_image"])
    yield Check(SOURCES, lorelake_sql.load("audits", "failures"), severity=dg.AssetCheckSeverity.WARN)


def build_checks(names: Names) -> dg.AssetChecksDefinition:
    """One op for all of them, after `sources`: they share a connection, and each further op costs 65 ms."""
    checks = {dg.AssetCheckKey(names.asset_key(check.table), check.query.name): check for check in _checks()}
    last = names.asset_key(SOURCES)
    specs = [
        dg.AssetCheckSpec(
            key.name,
            asset=key.asset_key,
            description=check.query.description,
            additional_deps=[] if key.asset_key == last else [last],
        )
        for key, check in checks.items()
    ]

    @dg.multi_asset_check(
        name=names.of("checks"), specs=specs, can_subset=True, required_resource_keys={names.run_resource}
    )
    def run_checks(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        run: Run = getattr(context.resources, names.run_resource)
        selected = context.selected_asset_check_keys
        with connect(run.store) as connection:
            for key, check in checks.items():
                if key in selected:
                    offenders = fetch(connection, check.query.text, check.parameters).records()
                    yield dg.AssetCheckResult(
                        asset_key=key.asset_key,
                        check_name=key.name,
                        passed=not offenders,
                        severity=check.severity,
                        metadata={"offending_rows": len(offenders), "examples": str(offenders[:EXAMPLE_ROWS])},
                    )

    return run_checks
