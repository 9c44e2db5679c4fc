"""Whether `export --to trace` keeps its memory as a lake grows from 1,000 questions to 10,000.

python benchmarks/trace_export.py [SMALL_LAKE LARGE_LAKE]
"""

import sys
import tempfile
from pathlib import Path

from measure import LORELAKE, report, usage, wall_seconds


def build_lake(scratch: Path, count: int) -> Path:
    villages, lake = scratch / "villages", scratch / f"lake-{count}"
    wall_seconds([*LORELAKE, "generate", "--count", count, "--task", "all", "--out", villages])
    wall_seconds([*LORELAKE, "run", villages, "--lake", lake])
    return lake


def main() -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        lakes = sys.argv[1:] or [build_lake(Path(scratch), count) for count in (1_000, 10_000)]
        small, large = (
            usage([*LORELAKE, "export", "--to", "trace", "--lake", lake, "--out", Path(scratch, f"out-{number}")])
            for number, lake in enumerate(lakes)
        )
    print(f"CPU seconds: {small.cpu_seconds:.1f} for the small lake, {large.cpu_seconds:.1f} for the large")
    return report("Peak MB, large lake over small", large.peak_mb, small.peak_mb, limit=2)


if __name__ == "__main__":
    sys.exit(not main())
