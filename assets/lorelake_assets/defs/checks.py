"""Asset checks. Each runs a SQL file that returns the offending rows."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import dagster as dg

import lorelake_sql
from lorelake_assets.defs.names import Names
from lorelake_assets.incremental.run import Run
from lorelake_assets.incremental.unchecked import mark_checked, unchecked_part
from lorelake_assets.library.identity import short_digest
from lorelake_assets.steps.pipeline import STEPS
from lorelake_sql import Query
from lorelake_warehouse.connection import connect, fetch
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.claude import CLAUDE_CALLS, PAID_ANSWERS
from lorelake_warehouse.tables.indexes import AREAS
from lorelake_warehouse.tables.library import FILES, SOURCES
from lorelake_warehouse.tables.readings import SURVEY_ANSWERS
from lorelake_warehouse.tables.scenes import SCENE_CLASSES

EXAMPLE_ROWS = 5
# Beyond this DuckDB spills to disk, so that checking a large first run takes no more memory than reading it.
MEMORY_LIMIT = "256MB"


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
        offenders = _offending_rows(Snapshot(run.store), {key: checks[key] for key in checks if key in selected})
        for key, rows in offenders.items():
            yield dg.AssetCheckResult(
                asset_key=key.asset_key,
                check_name=key.name,
                passed=not rows,
                severity=checks[key].severity,
                metadata={"offending_rows": len(rows), "examples": str(rows[:EXAMPLE_ROWS])},
            )

    return run_checks


def _offending_rows(
    snapshot: Snapshot, checks: Mapping[dg.AssetCheckKey, Check]
) -> dict[dg.AssetCheckKey, list[dict[str, Any]]]:
    """Every check is about one source at a time, so only the sources that have changed since they passed are read."""
    version = short_digest([(check.query.text, check.parameters) for check in checks.values()])
    unchecked = unchecked_part(snapshot, version)
    with connect(snapshot.store, unchecked) as connection:
        connection.execute("set memory_limit = ?", [MEMORY_LIMIT])
        offenders = {
            key: fetch(connection, check.query.text, check.parameters).records()
            if unchecked.row_count(check.table.name)
            else []
            for key, check in checks.items()
        }
    if not any(rows for key, rows in offenders.items() if checks[key].severity == dg.AssetCheckSeverity.ERROR):
        mark_checked(snapshot, version)
    return offenders
