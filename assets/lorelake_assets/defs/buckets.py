"""Chooses among the 16 buckets, and says so in the tags of a Dagster run."""

import re
from collections.abc import Collection
from itertools import groupby

from lorelake_assets.incremental.loop import BUCKETS
from lorelake_core.errors import InputError

_RANGE = re.compile(r"([0-9a-f])(?:\s*(?:-|\.{2,3})\s*([0-9a-f]))?")


def parse_buckets(text: str) -> set[str]:
    buckets: set[str] = set()
    for part in text.lower().split(","):
        match = _RANGE.fullmatch(part.strip())
        if not match or match[1] > (last := match[2] or match[1]):
            raise InputError(f"--buckets cannot be {text!r}. Give digits from 0 to f, or rising ranges, such as 0-3,a.")
        buckets.update(bucket for bucket in BUCKETS if match[1] <= bucket <= last)
    return buckets


def range_tags(buckets: Collection[str]) -> list[dict[str, str]]:
    """A Dagster run covers one unbroken range."""
    ranges = [list(members) for is_chosen, members in groupby(BUCKETS, lambda each: each in buckets) if is_chosen]
    return [
        {"dagster/asset_partition_range_start": members[0], "dagster/asset_partition_range_end": members[-1]}
        for members in ranges
    ]
