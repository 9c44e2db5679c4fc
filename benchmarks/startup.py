"""A trivial query against importing DuckDB alone."""

import sys
import tempfile

from measure import EXAMPLES, LORELAKE, median_wall_seconds, report, wall_seconds

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as lake:
        wall_seconds([*LORELAKE, "run", EXAMPLES, "--lake", lake])
        query, bare = median_wall_seconds(
            [*LORELAKE, "sql", "select 1", "--lake", lake], [sys.executable, "-c", "import duckdb"]
        )
    sys.exit(not report("sql 'select 1' against import duckdb, seconds", query, bare, limit=4))
