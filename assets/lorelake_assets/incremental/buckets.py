"""The 16 buckets that sources are spread over, by the first digit of their ids."""

import re
from collections.abc import Collection
from itertools import groupby

import polars as pl

from lorelake_core.errors import InputError

BUCKETS = tuple("0123456789abcdef")
BUCKET = pl.col("source_id").str.head(1)

_RANGE = re.compile(r"([0-9a-f])(?:\s*(?:-|\.{2,3})\s*([0-9a-f]))?")


def parse_buckets(text: str) -> set[str]:
    buckets: set[str] = set()
    for part in text.lower().split(","):
        match = _RANGE.fullmatch(part.strip())
        if not match or match[1] > (last := match[2] or match[1]):
            raise InputError(f"--buckets cannot be {text!r}. Give digits from 0 to f, or rising ranges, such as 0-3,a.")
        buckets.update(bucket for bucket in BUCKETS if match[1] <= bucket <= last)
    return buckets


def unbroken_ranges(buckets: Collection[str]) -> list[tuple[str, ...]]:
    return [tuple(members) for is_chosen, members in groupby(BUCKETS, lambda each: each in buckets) if is_chosen]
