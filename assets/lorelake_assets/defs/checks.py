"""Runs the asset checks that each subject lists. A check is a SQL file that returns the offending rows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import dagster as dg

import lorelake_sql
from lorelake_assets.defs.lake import Lake
from lorelake_assets.incremental.step import Step
from lorelake_assets.incremental.unchecked import mark_checked, unchecked_part
from lorelake_assets.steps.pipeline import PIPELINE
from lorelake_sql import Query
from lorelake_warehouse.connection import Connection, Rows, connect, plain_errors
from lorelake_warehouse.manifest import Manifest
from lorelake_warehouse.snapshot import Snapshot

EXAMPLE_ROWS = 5
# Beyond this DuckDB spills to disk, so that checking a large first run takes no more memory than reading it.
MEMORY_LIMIT = "256MB"


class Check(NamedTuple):
    table: str
    query: Query
    calls: Sequence[Mapping[str, Any]] = ({},)  # the query runs once with each set of parameters
    severity: dg.AssetCheckSeverity = dg.AssetCheckSeverity.ERROR


def check(table: str, name: str, /, **parameters: Any) -> Check:
    return Check(table, lorelake_sql.load("checks", name), [parameters])


def unique_keys(*steps: Step) -> list[Check]:
    """A check for each step, of the key of each of its tables. One for each table would cost three more events each."""
    query = lorelake_sql.load("checks", "unique_key")
    return [
        Check(step.name, query, [{"table": table.name, "key": list(table.key)} for table in step.tables])
        for step in steps
    ]


def build_checks(lake: Lake, listed: Sequence[Check]) -> dg.AssetChecksDefinition:
    """One op for all the checks, after `sources`: they share a connection, and each further op costs 65 ms."""
    checks = {dg.AssetCheckKey(lake.asset_key(check.table), check.query.name): check for check in listed}
    last = lake.asset_key("sources")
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
        name=lake.name("checks"), specs=specs, can_subset=True, required_resource_keys={lake.run_resource}
    )
    def run_checks(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        snapshot = Snapshot(lake.store)
        selected = {key: check for key, check in checks.items() if key in context.selected_asset_check_keys}
        offenders = dict(zip(selected, offending_rows(snapshot, list(selected.values())), strict=True))
        if not any(rows for key, rows in offenders.items() if checks[key].severity == dg.AssetCheckSeverity.ERROR):
            skipped = {check.table for key, check in checks.items() if key not in selected}
            mark_checked(
                snapshot, [step.name for step in PIPELINE if skipped.isdisjoint(table.name for table in step.tables)]
            )
        for key, rows in offenders.items():
            yield dg.AssetCheckResult(
                asset_key=key.asset_key,
                check_name=key.name,
                passed=not rows,
                severity=checks[key].severity,
                metadata=offender_metadata(rows),
            )

    return run_checks


def offender_metadata(rows: Sequence[Any]) -> dict[str, str | int]:
    return {"offending_rows": len(rows), "examples": str(rows[:EXAMPLE_ROWS])}


def offending_rows(snapshot: Snapshot, checks: Sequence[Check]) -> list[list[dict[str, Any]]]:
    """Run each check. All are about one source at a time, so they read only the sources that changed."""
    unchecked = unchecked_part(snapshot)
    with connect(snapshot.store, unchecked) as connection:
        connection.execute("set memory_limit = ?", [MEMORY_LIMIT])
        return [[row for call in check.calls for row in _run(connection, unchecked, check, call)] for check in checks]


def _run(connection: Connection, lake: Manifest, check: Check, parameters: Mapping[str, Any]) -> list[dict[str, Any]]:
    if not lake.row_count(parameters.get("table", check.table)):
        return []
    # Not `fetch`, whose relations bind each query twice. That would be most of a check's cost.
    with plain_errors():
        rows = connection.execute(check.query.text, parameters).fetchall()
    return Rows([column[0] for column in connection.description], rows).records()
