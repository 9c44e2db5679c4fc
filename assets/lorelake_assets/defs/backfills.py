"""Finds the buckets that a user chose for a Dagster run, for the steps that have no partitions of their own."""

from collections.abc import Mapping

import dagster as dg

from lorelake_assets.incremental.buckets import BUCKETS

BACKFILL_TAG = "dagster/backfill"
RANGE_TAGS = ("dagster/asset_partition_range_start", "dagster/asset_partition_range_end")
_PARTITION_TAG = "dagster/partition"


def chosen_buckets(tags: Mapping[str, str], instance: dg.DagsterInstance | None) -> tuple[str, ...]:
    """The buckets of the run with these tags; none if it was not limited to any."""
    buckets = _tagged_buckets(tags)
    if not buckets and instance and BACKFILL_TAG in tags:
        # A backfill of assets gives those without partitions a run of their own, after the runs of its buckets.
        runs = instance.get_runs(dg.RunsFilter(tags={BACKFILL_TAG: tags[BACKFILL_TAG]}))
        buckets = {bucket for run in runs for bucket in _tagged_buckets(run.tags)}
    return tuple(sorted(buckets))


def _tagged_buckets(tags: Mapping[str, str]) -> set[str]:
    first, last = (tags.get(name, tags.get(_PARTITION_TAG)) for name in RANGE_TAGS)
    return (
        set(BUCKETS[BUCKETS.index(first) : BUCKETS.index(last) + 1]) if first in BUCKETS and last in BUCKETS else set()
    )
