"""What every subject's assets share: their names in a deployment, and the way from a step to its outputs."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import dagster as dg
import polars as pl

from lorelake_assets.incremental.buckets import BUCKET, BUCKETS
from lorelake_assets.incremental.loop import stale_rows
from lorelake_assets.incremental.run import Run
from lorelake_assets.incremental.step import SourceStep, Step
from lorelake_assets.library.identity import short_digest
from lorelake_assets.steps.pipeline import PIPELINE
from lorelake_io.frames import as_frame
from lorelake_io.writer import Batches, Commit, StepRows
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store

BUCKET_PARTITIONS = dg.StaticPartitionsDefinition(BUCKETS)

Metadata = dict[str, int]
Context = dg.AssetExecutionContext
Outputs = Iterator[dg.MaterializeResult[StepRows]]


class Lake:
    """One lake in a Dagster deployment. Its names carry the prefix, so they never clash with a host's own."""

    def __init__(self, store: Store, key_prefix: str | Sequence[str] = ()) -> None:
        self.store = store
        self._prefix = [key_prefix] if isinstance(key_prefix, str) and key_prefix else list(key_prefix)
        self._stem = re.sub(r"\W", "_", "_".join(self._prefix), flags=re.ASCII) or "lorelake"
        self.run_resource = self.name("run")
        self.io_manager = self.name("io_manager")
        self.job = self.name("refresh")

    def name(self, name: str) -> str:
        return f"{self._stem}_{name}"

    def asset_key(self, table: str) -> dg.AssetKey:
        return dg.AssetKey([*self._prefix, table])

    def run(self, context: Context | dg.AssetCheckExecutionContext) -> Run:
        run: Run = getattr(context.resources, self.run_resource)
        return run

    def declare(self, step: Step, group: str, deps: Sequence[str], **own_deps: Sequence[str]) -> dict[str, Any]:
        """The arguments of `dg.multi_asset` for a step: an asset for each table, after `deps` or its `own_deps`."""
        specs = [
            dg.AssetSpec(
                self.asset_key(table.name),
                description=table.description,
                deps=map(self.asset_key, own_deps.get(table.name, deps)),
                group_name=self.name(group) if self._prefix else group,
                kinds={"parquet"},
                code_version=short_digest(step.code_versions) if isinstance(step, SourceStep) else None,
                metadata={"dagster/column_schema": _column_schema(table)},
                partitions_def=BUCKET_PARTITIONS if is_partitioned(step) else None,
            ).with_io_manager_key(self.io_manager)
            for table in step.tables
        ]
        return {
            "name": self.name(step.name),
            "specs": specs,
            "can_subset": True,
            "required_resource_keys": {self.run_resource},
            "backfill_policy": dg.BackfillPolicy.single_run(),
            # Steps keep the pipeline's order even when those between them are not selected.
            "op_tags": {"dagster/priority": -PIPELINE.index(step)},
        }

    def materialize(self, context: Context, step: Step) -> Outputs:
        """Yield the step's new rows for each selected asset. The IO manager draws on them, and stores them."""
        run = self.run(context)
        if is_partitioned(step) and (context.has_partition_key or context.has_partition_key_range):
            rows = stale_rows(step, replace(run, buckets=context.partition_keys))
            rows.batches = self._then_count_partitions(rows.batches, context, step)
        else:
            rows = stale_rows(step, run)
        for key in (self.asset_key(table.name) for table in step.tables):
            if key in context.selected_asset_keys:
                yield dg.MaterializeResult(asset_key=key, value=rows)

    def _then_count_partitions(self, batches: Batches, context: Context, step: Step) -> Batches:
        """An IO manager's metadata is the same for every partition of a range, so the asset adds these counts."""
        yield from batches
        yield Commit()
        for key, bucket, metadata in self.partition_counts(step, context.partition_keys):
            if key in context.selected_asset_keys:
                context.add_asset_metadata(metadata, key, bucket)

    def partition_counts(self, step: Step, buckets: Collection[str]) -> Iterator[tuple[dg.AssetKey, str, Metadata]]:
        """The row count of each of the step's tables in each of these buckets. An unknown count is left out."""
        ledger = as_frame(Snapshot(self.store).ledger(step.name))
        for position, table in enumerate(step.tables):
            rows = pl.col("row_counts").list.get(position, null_on_oob=True)  # null in an earlier version's entries
            counts = dict(ledger.group_by(BUCKET).agg(pl.when(rows.is_not_null().all()).then(rows.sum())).rows())
            for bucket in buckets:
                if (count := counts.get(bucket, 0)) is not None:
                    yield (
                        self.asset_key(table.name),
                        bucket,
                        {"dagster/row_count": count, "dagster/partition_row_count": count},
                    )


def is_partitioned(step: Step) -> bool:
    return isinstance(step, SourceStep) and step.is_partitioned


def _column_schema(table: Table) -> dg.TableSchema:
    return dg.TableSchema([dg.TableColumn(column.name, column.type, column.meaning) for column in table.columns])
