"""Claude on the live API, with your own key and money: its bill against the estimate, and its agreement with layout.

python benchmarks/live_claude.py --live-claude --max-usd 1 [FOLDER]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import EXAMPLES, LORELAKE, report, wall_seconds

import lorelake


def keyed_areas(lake: Path, reader: str) -> set[tuple[object, ...]]:
    areas = lorelake.open(lake).sql(
        "select source_id, reader, key, source_pages[1] from areas join modules using (source_id)"
    )
    return {(source_id, key, page) for source_id, read_by, key, page in areas.rows() if read_by == reader}


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=EXAMPLES / "adventures")
    parser.add_argument("--live-claude", action="store_true", required=True, help="agree to send the books")
    parser.add_argument("--max-usd", type=float, required=True)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lake = Path(scratch, "lake")
        wall_seconds([*LORELAKE, "run", arguments.folder, "--lake", lake])
        by_layout = keyed_areas(lake, "layout")
        estimates = subprocess.check_output([*LORELAKE, "estimate", "--lake", str(lake), "--format", "json"])
        with_claude = ["--reader", "claude", "--max-usd", str(arguments.max_usd)]
        if subprocess.run([*LORELAKE, "run", "--lake", str(lake), *with_claude], check=False).returncode:
            return False
        by_claude, unread = keyed_areas(lake, "claude"), keyed_areas(lake, "layout")
        spent_usd = float(lorelake.open(lake).audit("cost")["cost_usd"].sum())
    print(
        f"keys on a page: {len(by_claude)} by Claude, {len(by_layout)} by layout, {len(by_claude & by_layout)} by both"
    )
    if unread:
        print("Some books kept their layout index, so these figures are partial.")
    is_near = report("bill / estimate", spent_usd, json.loads(estimates)[-1]["usd"], limit=2)
    return report("bill / cap", spent_usd, arguments.max_usd, limit=1) and is_near and not unread


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
